package dev.mullion.connectors.jdbc.driver;

import dev.mullion.engine.source.Declarations;
import dev.mullion.plan.Each;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Asks a database for all its keys and all its comments, in one query each. JDBC's metadata would take several for each table.
 *
 * @param keys gives a row for each column of a key, in the key's order: schema, table, what tells the key from the table's others,
 *     its name or NULL, P, U or F, the column, and for a foreign key the other schema, table and column and the actions on update
 *     and on delete
 * @param comments gives schema, table, column or NULL, and text; empty for a database that has no comments
 */
public record DeclarationQueries(String keys, String comments) {
    public Declarations read(Connection connection) throws SQLException {
        Map<List<String>, List<List<String>>> byKey = rows(connection, keys).stream()
                .collect(Collectors.groupingBy(row -> row.subList(0, 3), LinkedHashMap::new, Collectors.toList()));
        return new Declarations(
                Each.map(byKey.values(), DeclarationQueries::key),
                comments.isEmpty()
                        ? List.of()
                        : Each.map(
                                rows(connection, comments),
                                row -> new Declarations.Comment(row.get(0), row.get(1), row.get(2), row.get(3))));
    }

    private static Declarations.Key key(List<List<String>> columns) {
        List<String> first = columns.get(0);
        Declarations.Sort sort = Each.first(
                        List.of(Declarations.Sort.values()), each -> each.name().startsWith(first.get(4)))
                .orElseThrow();
        return new Declarations.Key(
                sort,
                first.get(3),
                new Declarations.Columns(first.get(0), first.get(1), Each.map(columns, row -> row.get(5))),
                sort != Declarations.Sort.FOREIGN
                        ? Optional.empty()
                        : Optional.of(new Declarations.Target(
                                new Declarations.Columns(
                                        first.get(6), first.get(7), Each.map(columns, row -> row.get(8))),
                                first.get(9),
                                first.get(10))));
    }

    private static List<List<String>> rows(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet found = statement.executeQuery(query)) {
            List<List<String>> rows = new ArrayList<>();
            int width = found.getMetaData().getColumnCount();
            while (found.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= width; column++) {
                    row.add(Objects.requireNonNullElse(found.getString(column), ""));
                }
                rows.add(row);
            }
            return rows;
        }
    }
}
