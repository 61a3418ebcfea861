package dev.mullion.connectors.jdbc.sqlite;

import dev.mullion.connectors.jdbc.driver.JdbcCatalog;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.sqlite.Sqlite;
import dev.mullion.plan.Each;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.sqlite.core.CoreStatement;

/** SQLite's catalog, from its pragmas: the driver's own metadata guesses at types and loses their declared text. */
final class SqliteMetadata extends JdbcCatalog {
    private static final String SCHEMA = "main";
    private static final int SAMPLE_ROWS = 1000;
    private static final Sqlite DIALECT = new Sqlite();

    /** Name, type, NOT NULL and {@link Sqlite.Trait}s. A primary key with no index of its own is the row id. */
    private static final String COLUMNS = """
            SELECT name, type, "notnull" OR row_id, concat_ws(' ',
              (SELECT 'UTF8' FROM pragma_encoding WHERE encoding = 'UTF-8'),
              CASE WHEN row_id OR strict AND hidden = 0 THEN 'ENFORCED' END,
              (SELECT upper(k.coll) FROM pragma_index_list(?2, ?1) i, pragma_index_xinfo(i.name, ?1) k
                WHERE k.cid = c.cid AND k.seqno = 0 AND upper(k.coll) IN ('NOCASE', 'RTRIM')))
            FROM (SELECT x.*, t.strict, t.type = 'table' AND x.pk = 1 AND NOT t.wr
                AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?2, ?1) WHERE origin = 'pk') AS row_id
              FROM pragma_table_list(?2) t, pragma_table_xinfo(?2, ?1) x WHERE t.schema = ?1) c
            WHERE hidden <> 1 ORDER BY cid""";

    private static final String ALL_COLUMNS = """
            WITH t AS MATERIALIZED (SELECT name, wr FROM pragma_table_list WHERE schema = ?1 AND type = 'table')
            SELECT t.name, x.name, x.type, x."notnull" OR x.pk = 1 AND NOT t.wr
                AND NOT EXISTS (SELECT 1 FROM pragma_index_list(t.name, ?1) WHERE origin = 'pk')
            FROM t, pragma_table_xinfo(t.name, ?1) x ORDER BY t.name, x.cid""";

    @Override
    public String defaultSchema(Connection connection) {
        return SCHEMA;
    }

    @Override
    public List<String> schemas(Connection connection) {
        return List.of(SCHEMA);
    }

    @Override
    public List<String> tables(Connection connection, String schema) throws SQLException {
        return listed(connection, schema, "type <> 'shadow'");
    }

    @Override
    public List<String> views(Connection connection, String schema) throws SQLException {
        return listed(connection, schema, "type = 'view'");
    }

    /** Only plain tables, since a broken view or virtual table would fail the request, and only those with no sampled type. */
    @Override
    public Map<String, List<NativeColumn>> allColumns(
            Connection connection, String schema, UnaryOperator<String> labels) throws SQLException {
        Map<String, List<NativeColumn>> tables = new HashMap<>();
        try (PreparedStatement statement = connection.prepareStatement(ALL_COLUMNS)) {
            statement.setString(1, schema);
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    String table = rows.getString(1);
                    tables.computeIfAbsent(table, _table -> new ArrayList<>())
                            .add(column(
                                    labels.apply(table),
                                    rows.getString(2),
                                    rows.getString(3),
                                    !rows.getBoolean(4),
                                    ""));
                }
            }
        }
        tables.values().removeIf(columns -> columns.stream().anyMatch(SqliteMetadata::isUntyped));
        return tables;
    }

    private static List<String> listed(Connection connection, String schema, String condition) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(
                "SELECT name FROM pragma_table_list WHERE schema = ? AND name NOT GLOB 'sqlite_*' AND " + condition)) {
            statement.setString(1, schema);
            try (ResultSet rows = statement.executeQuery()) {
                List<String> names = new ArrayList<>();
                while (rows.next()) {
                    names.add(rows.getString(1));
                }
                return names;
            }
        }
    }

    @Override
    public List<NativeColumn> columns(Connection connection, String schema, String table, String label)
            throws SQLException {
        List<NativeColumn> columns = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement(COLUMNS)) {
            statement.setString(1, schema);
            statement.setString(2, table);
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    columns.add(column(
                            label, rows.getString(1), rows.getString(2), !rows.getBoolean(3), rows.getString(4)));
                }
            }
        }
        return typed(connection, DIALECT.tableName(schema, table), columns);
    }

    /** Of a query's columns the driver reports a declared type or one guessed from a row, and does not say which. */
    @Override
    public List<NativeColumn> columnsOfQuery(Connection connection, String query, String label) throws SQLException {
        String relation = "(" + query + "\n)";
        List<NativeColumn> columns = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT * FROM " + relation + " LIMIT 0")) {
            CoreStatement core = statement.unwrap(CoreStatement.class);
            for (int index = 0; index < rows.getMetaData().getColumnCount(); index++) {
                int position = index;
                String declared =
                        core.pointer.safeRun((database, pointer) -> database.column_decltype(pointer, position));
                String name = rows.getMetaData().getColumnLabel(index + 1);
                columns.add(column(
                        label, name, Objects.requireNonNullElse(declared, ""), true, Sqlite.Trait.QUERIED.name()));
            }
        }
        return typed(connection, relation, columns);
    }

    /** Gives each column with no type that of its first values. A later value of another type is a misfit. */
    private static List<NativeColumn> typed(Connection connection, String relation, List<NativeColumn> columns)
            throws SQLException {
        List<NativeColumn> untyped = Each.filter(columns, SqliteMetadata::isUntyped);
        if (untyped.isEmpty()) {
            return columns;
        }
        String query = untyped.stream()
                .map(column -> "group_concat(DISTINCT nullif(typeof(s." + DIALECT.quote(column.name()) + "), 'null'))")
                .collect(Collectors.joining(
                        ", ", "SELECT ", " FROM (SELECT * FROM " + relation + " LIMIT " + SAMPLE_ROWS + ") s"));
        try (Statement statement = connection.createStatement();
                ResultSet sample = statement.executeQuery(query)) {
            sample.next();
            List<NativeColumn> typed = new ArrayList<>();
            for (NativeColumn column : columns) {
                int position = untyped.indexOf(column) + 1;
                typed.add(position == 0 ? column : sampled(column, sample.getString(position)));
            }
            return typed;
        }
    }

    /** A view reports BLOB for a column that it takes from an untyped one, or from two of different types. */
    private static boolean isUntyped(NativeColumn column) {
        return column.typeName().matches("(?i)|ANY|BLOB|NUM");
    }

    private static NativeColumn sampled(NativeColumn column, @Nullable String storageClasses) {
        boolean blob = column.typeName().equalsIgnoreCase("BLOB");
        String found = Objects.requireNonNullElse(storageClasses, blob ? "blob" : "text");
        if (blob && found.contains("blob")) {
            return column;
        }
        String type = switch (found) {
            case "integer" -> "INTEGER";
            case "real", "integer,real", "real,integer" -> "REAL";
            case "blob" -> "BLOB";
            default -> "TEXT";
        };
        return column(
                column.table(),
                column.name(),
                type,
                column.nullable(),
                column.collation() + " " + Sqlite.Trait.SAMPLED);
    }

    private static NativeColumn column(String label, String name, String type, boolean nullable, String traits) {
        return new NativeColumn(label, name, java.sql.Types.OTHER, type, 0, 0, nullable, traits);
    }
}
