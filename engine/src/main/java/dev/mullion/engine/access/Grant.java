package dev.mullion.engine.access;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Leave to read a source, a schema or a table. Its names match as they do in a query. Of two names, the second is a
 * schema if the source has one of that name, and else a table of the default schema.
 */
public record Grant(List<Name> path) {
    private static final Pattern PART = Pattern.compile("(?:\"((?:[^\"]|\"\")++)\"|([^.\"]++))(?:\\.(?!\\z)|\\z)");

    public Grant {
        path = List.copyOf(path);
    }

    /** Reads {@code source[.schema][.table]}, where a name that holds a dot or a quote is in double quotes. */
    public static Grant parse(String text) {
        List<Name> path = path(text);
        if (path.isEmpty() || path.size() > 3) {
            throw ErrorCode.CONFIG.error("a grant is source, source.schema, source.table or source.schema.table");
        }
        return new Grant(path);
    }

    /** The names between the dots; none if the text is malformed. */
    static List<Name> path(String text) {
        List<Name> path = new ArrayList<>();
        Matcher part = PART.matcher(text);
        int end = 0;
        while (part.region(end, text.length()).lookingAt()) {
            String quoted = part.group(1);
            path.add(quoted == null ? new Name(part.group(2), false) : new Name(quoted.replace("\"\"", "\""), true));
            end = part.end();
        }
        return end < text.length() ? List.of() : path;
    }

    /** Whether this is about the source of that name. No two sources' names differ only in case. */
    public boolean names(String source) {
        return path.get(0).text().equalsIgnoreCase(source);
    }

    @Override
    public String toString() {
        return path.stream().map(Name::text).collect(Collectors.joining("."));
    }
}
