package dev.mullion.engine.value;

import com.google.common.collect.Streams;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * Casts to arrays, rows and maps. Each part is cast as its text would be.
 *
 * @param zone that of an instant written with no offset
 */
public record NestedCasts(ZoneId zone) {
    private static final Pattern BOUNDS = Pattern.compile("^(?:\\[-?\\d+:-?\\d+])+=");

    /** From JSON, or from PostgreSQL's <code>{a,b}</code> for an array and {@code (a,b)} for a row. */
    Json parse(String text, RelDataType type) {
        String bare = BOUNDS.matcher(text.strip()).replaceFirst("");
        Kind kind = Kind.of(type);
        boolean array = kind == Kind.ARRAY && bare.startsWith("{") && bare.endsWith("}");
        if (!array && !(kind == Kind.ROW && bare.startsWith("(") && bare.endsWith(")"))) {
            if (!JsonText.isValid(bare)) {
                throw TextValues.unreadable(text, type);
            }
            return convert(JsonText.parse(bare), Types.JSON, type);
        }
        List<@Nullable String> items =
                items(bare.substring(1, bare.length() - 1), array).orElseThrow(() -> TextValues.unreadable(text, type));
        if (!array && items.size() != Types.parts(type).size()) {
            throw TextValues.unreadable(text, type);
        }
        List<Json> parts = Each.index(
                items.size(), index -> part(items.get(index), Types.parts(type).get(array ? 0 : index)));
        return array ? new Json.Items(parts) : row(type, parts);
    }

    /** A row's fields are matched by their places if it has as many, and else, as an object's are, by name. */
    public Json convert(Json value, RelDataType from, RelDataType to) {
        Kind kind = Kind.of(to);
        if (value.isNull() || kind == Kind.JSON) {
            return value;
        }
        if (!kind.isNested()) {
            return Kind.of(from) == Kind.BINARY && kind == Kind.BINARY ? value : part(value.text(), to);
        }
        IntFunction<RelDataType> source =
                index -> Kind.of(from) == kind ? Types.parts(from).get(index) : Types.JSON;
        if (kind == Kind.ARRAY && value instanceof Json.Items array) {
            return new Json.Items(Each.map(array.items(), item -> convert(item, source.apply(0), Types.element(to))));
        }
        if (kind == Kind.ARRAY || !(value instanceof Json.Members object)) {
            throw TextValues.unreadable(value.text(), to);
        }
        if (kind == Kind.MAP) {
            Map<String, Json> entries = new LinkedHashMap<>();
            object.members()
                    .forEach((key, entry) -> entries.put(
                            part(key, Types.parts(to).get(0)).text(),
                            convert(entry, source.apply(1), Types.parts(to).get(1))));
            return new Json.Members(entries);
        }
        boolean byPlace = Kind.of(from) == Kind.ROW
                && Types.names(from).size() == Types.names(to).size();
        List<String> names = Types.names(byPlace ? from : to);
        return row(
                to,
                Each.index(
                        names.size(),
                        field -> convert(
                                object.members().getOrDefault(names.get(field), Json.Leaf.NULL),
                                byPlace ? source.apply(field) : Types.JSON,
                                Types.parts(to).get(field))));
    }

    public static Json row(RelDataType type, List<Json> fields) {
        Map<String, Json> members = new LinkedHashMap<>();
        Streams.forEachPair(Types.names(type).stream(), fields.stream(), members::put);
        return new Json.Members(members);
    }

    /** A part from its text. That of bytes is their hex. */
    public Json part(@Nullable String text, RelDataType type) {
        if (text == null) {
            return Json.Leaf.NULL;
        }
        return NestedElements.write(
                Kind.of(type) == Kind.BINARY
                        ? NestedElements.fitting(Json.Leaf.string(text), type)
                                .orElseThrow(() -> TextValues.unreadable(text, type))
                        : TextValues.parse(text, type, zone),
                type);
    }

    /** The texts between the commas, without their quotes; empty if the list is malformed. An inner array stays as it is written. */
    private static Optional<List<@Nullable String>> items(String list, boolean array) {
        List<@Nullable String> items = new ArrayList<>();
        boolean quoted = false;
        int depth = 0;
        int start = 0;
        for (int at = 0; at < list.length(); at++) {
            char sign = list.charAt(at);
            if (sign == '\\') {
                at++;
            } else if (sign == '"') {
                quoted = !quoted;
            } else if (!quoted && array && (sign == '{' || sign == '}')) {
                depth += sign == '{' ? 1 : -1;
            } else if (!quoted && depth == 0 && sign == ',') {
                items.add(item(list.substring(start, at), array));
                start = at + 1;
            }
        }
        if (!array || !list.isBlank()) {
            items.add(item(list.substring(start), array));
        }
        return quoted || depth != 0 ? Optional.empty() : Optional.of(items);
    }

    private static @Nullable String item(String written, boolean array) {
        String item = array ? written.strip() : written;
        if (array ? item.equalsIgnoreCase("NULL") : item.isEmpty()) {
            return null;
        }
        if (array && item.startsWith("{")) {
            return item;
        }
        String inner = item.length() > 1 && item.startsWith("\"") && item.endsWith("\"")
                ? item.substring(1, item.length() - 1)
                : item;
        return inner.replaceAll("(?s)\\\\(.)|\"(\")", "$1$2");
    }
}
