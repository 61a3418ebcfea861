package dev.mullion.plan.type;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;

/** Reads the names of types that have parts, as Mullion and the databases spell them: T[], ARRAY(T), ROW(a T), STRUCT(a T), MAP(K, V) and ENUM('a'). */
public final class NestedNames {
    private static final Pattern ARRAY_SUFFIX = Pattern.compile("(?i)(?:\\[\\d*]|\\sARRAY)$");
    private static final Pattern LISTED = Pattern.compile("(?is)(ARRAY|ROW|STRUCT|MAP|ENUM)\\s*\\((.*)\\)");
    private static final Pattern FIELD = Pattern.compile("(?s)(?:\"((?:[^\"]++|\"\")*+)\"|([^\\s\"(]+))\\s+(.+)");
    private static final int DEEPEST = 128;

    private final Function<String, Optional<RelDataType>> leaf;

    /** The function reads the name of a type with no parts. */
    public NestedNames(Function<String, Optional<RelDataType>> leaf) {
        this.leaf = leaf;
    }

    /** Empty if the name, or that of a part, is not known. */
    public Optional<RelDataType> parse(String name) {
        return parse(name.strip(), 0);
    }

    private Optional<RelDataType> parse(String name, int depth) {
        if (depth > DEEPEST) {
            return Optional.empty();
        }
        Matcher suffix = ARRAY_SUFFIX.matcher(name);
        if (suffix.find()) {
            return parse(name.substring(0, suffix.start()).strip(), depth + 1).map(Types::array);
        }
        Matcher listed = LISTED.matcher(name);
        if (!listed.matches()) {
            return leaf.apply(name);
        }
        List<String> items = items(listed.group(2));
        return switch (listed.group(1).toUpperCase(Locale.ROOT)) {
            case "ENUM" -> enumeration(items);
            case "ARRAY" ->
                all(items, depth).filter(parts -> parts.size() == 1).map(parts -> Types.array(parts.get(0)));
            case "MAP" ->
                all(items, depth)
                        .filter(parts -> parts.size() == 2)
                        .map(parts -> Types.map(parts.get(0), parts.get(1)));

            default -> row(items, depth).or(() -> leaf.apply(name));
        };
    }

    private static Optional<RelDataType> enumeration(List<String> items) {
        List<String> labels = items.stream()
                .filter(item -> item.matches("(?s)'.*'"))
                .map(item -> item.substring(1, item.length() - 1).replace("''", "'"))
                .distinct()
                .toList();
        return labels.size() == items.size() ? Optional.of(Types.enumeration(labels)) : Optional.empty();
    }

    private Optional<RelDataType> row(List<String> items, int depth) {
        List<Matcher> fields =
                items.stream().map(FIELD::matcher).filter(Matcher::matches).toList();
        List<String> names = fields.stream()
                .map(field ->
                        field.group(1) == null ? field.group(2) : field.group(1).replace("\"\"", "\""))
                .distinct()
                .toList();
        return names.size() < items.size()
                ? Optional.empty()
                : all(Lists.transform(fields, field -> field.group(3)), depth).map(types -> Types.row(names, types));
    }

    private Optional<List<RelDataType>> all(List<String> names, int depth) {
        List<RelDataType> types =
                names.stream().flatMap(name -> parse(name, depth + 1).stream()).toList();
        return types.size() == names.size() ? Optional.of(types) : Optional.empty();
    }

    /** What stands between the commas that are outside quotes and brackets. */
    private static List<String> items(String list) {
        List<String> items = new ArrayList<>();
        char quote = 0;
        int depth = 0;
        int start = 0;
        for (int at = 0; at < list.length(); at++) {
            char sign = list.charAt(at);
            if (quote != 0) {
                quote = sign == quote ? 0 : quote;
            } else if (sign == '\'' || sign == '"') {
                quote = sign;
            } else if (sign == '(' || sign == ')') {
                depth += sign == '(' ? 1 : -1;
            } else if (sign == ',' && depth == 0) {
                items.add(list.substring(start, at).strip());
                start = at + 1;
            }
        }
        if (!list.isBlank()) {
            items.add(list.substring(start).strip());
        }
        return items;
    }
}
