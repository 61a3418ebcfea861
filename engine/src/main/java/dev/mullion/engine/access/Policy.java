package dev.mullion.engine.access;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.Name;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One limit that a role puts on a table that it grants. An unquoted name matches in any case, so a policy may hold
 * for more tables or columns than a query's name would find, never for fewer.
 *
 * @param table {@code source.table} or {@code source.schema.table}
 * @param column absent for a row filter
 * @param expression the SQL of a row filter or a mask; empty for a hidden column
 */
public record Policy(List<Name> table, Optional<Name> column, String expression) {
    public Policy {
        table = List.copyOf(table);
    }

    public static Policy rows(String table, String condition) {
        List<Name> path = Grant.path(table);
        if (path.size() < 2 || path.size() > 3) {
            throw ErrorCode.CONFIG.error("a row filter is for source.table or source.schema.table");
        }
        return new Policy(path, Optional.empty(), condition);
    }

    public static Policy mask(String column, String expression) {
        List<Name> path = Grant.path(column);
        if (path.size() < 3 || path.size() > 4) {
            throw ErrorCode.CONFIG.error("a column is source.table.column or source.schema.table.column");
        }
        return new Policy(path.subList(0, path.size() - 1), Optional.of(path.get(path.size() - 1)), expression);
    }

    public static Policy hidden(String column) {
        return mask(column, "");
    }

    public boolean isMask() {
        return column.isPresent() && !expression.isEmpty();
    }

    /** The key of the config under which it stands. */
    public String kind() {
        return column.isEmpty() ? "rows" : isMask() ? "masks" : "hide";
    }

    public boolean isIn(String source) {
        return table.get(0).text().equalsIgnoreCase(source);
    }

    /** Whether it is for that table of its source. */
    public boolean isFor(String schema, String name, String defaultSchema) {
        return matches(table.get(table.size() - 1), name)
                && (table.size() == 2 ? schema.equals(defaultSchema) : matches(table.get(1), schema));
    }

    public boolean isForColumn(String name) {
        return column.filter(own -> matches(own, name)).isPresent();
    }

    /** The table or the column. */
    public String target() {
        return Stream.concat(table.stream(), column.stream()).map(Name::text).collect(Collectors.joining("."));
    }

    private static boolean matches(Name written, String name) {
        return written.among(List.of(name)).isPresent();
    }
}
