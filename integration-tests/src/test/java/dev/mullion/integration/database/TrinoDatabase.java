package dev.mullion.integration.database;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A schema in Trino, whose INSERT converts no text to a time or a number by itself. */
record TrinoDatabase(String url) implements TestDatabase {
    @Override
    public String name() {
        return "trino";
    }

    /** Each row is converted by itself, since one column of a VALUES cannot hold both 1 and 'NaN'. */
    @Override
    public void createTable(String table, String columns, String rows) {
        TestDatabase.super.createTable(table, columns, "");
        if (!rows.isEmpty()) {
            insertValues(table, List.of(rows.split("(?<=\\)),\\s*(?=\\()", -1)));
        }
    }

    @Override
    public void insertValues(String table, List<String> lists) {
        if (lists.isEmpty()) {
            return;
        }
        List<String> types = types(table);
        List<String> names =
                IntStream.range(0, types.size()).mapToObj(index -> "c" + index).toList();
        String casts = IntStream.range(0, types.size())
                .mapToObj(index -> "CAST(" + names.get(index) + " AS " + types.get(index) + ")")
                .collect(Collectors.joining(", "));
        execute(lists.stream()
                .map(rows -> "SELECT " + casts + " FROM (VALUES " + rows + ") v (" + String.join(", ", names) + ")")
                .collect(Collectors.joining(" UNION ALL ", "INSERT INTO " + table + " ", "")));
    }

    @Override
    public String toString() {
        return name();
    }

    private List<String> types(String table) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("DESCRIBE " + table)) {
            List<String> types = new ArrayList<>();
            while (rows.next()) {
                types.add(rows.getString("Type"));
            }
            return types;
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
