package dev.mullion.connectors.jdbc.driver;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.plan.Each;
import dev.mullion.plan.TableIndex;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads a database's catalog through JDBC's metadata. A driver that has another way overrides the part concerned. */
public class JdbcCatalog {
    private static final Set<String> SYSTEM_SCHEMAS = Set.of("information_schema", "pg_catalog");

    /** A table's statistics, with a row for each column as {@link Dialect#statisticsQuery} gives them. */
    public record Measured(OptionalLong rows, List<List<String>> columns) {}

    /** The schema that an unqualified name means on this connection. */
    public String defaultSchema(Connection connection) throws SQLException {
        return Objects.requireNonNullElse(connection.getSchema(), "").stripTrailing();
    }

    public List<String> schemas(Connection connection) throws SQLException {
        try (ResultSet rows = connection.getMetaData().getSchemas(connection.getCatalog(), null)) {
            List<String> names = new ArrayList<>();
            while (rows.next()) {
                names.add(rows.getString("TABLE_SCHEM"));
            }
            return names.stream()
                    .filter(name -> !isSystemSchema(name))
                    .distinct()
                    .toList();
        }
    }

    /** The tables and views. */
    public List<String> tables(Connection connection, String schema) throws SQLException {
        return listed(connection, schema, null);
    }

    public List<String> views(Connection connection, String schema) throws SQLException {
        return listed(connection, schema, new String[] {"VIEW", "MATERIALIZED VIEW"});
    }

    /** The columns of a table's primary key, in its order. */
    public List<String> primaryKey(Connection connection, String schema, String table) throws SQLException {
        try (ResultSet rows = connection.getMetaData().getPrimaryKeys(catalogOf(connection, schema), schema, table)) {
            Map<Integer, String> columns = new TreeMap<>();
            while (rows.next()) {
                columns.put(rows.getInt("KEY_SEQ"), rows.getString("COLUMN_NAME"));
            }
            return List.copyOf(columns.values());
        }
    }

    /** A table's indexes. Some drivers leave out the primary key's. */
    public List<TableIndex> indexes(Connection connection, String schema, String table) throws SQLException {
        Map<String, List<String>> columns = new TreeMap<>();
        Set<String> unique = new HashSet<>();
        try (ResultSet rows =
                connection.getMetaData().getIndexInfo(catalogOf(connection, schema), schema, table, false, true)) {
            while (rows.next()) {
                String index = rows.getString("INDEX_NAME");
                if (index != null && rows.getString("FILTER_CONDITION") == null) {
                    columns.computeIfAbsent(index, _index -> new ArrayList<>())
                            .add(String.valueOf(rows.getString("COLUMN_NAME")));
                    if (!rows.getBoolean("NON_UNIQUE")) {
                        unique.add(index);
                    }
                }
            }
        }
        List<TableIndex> found = Each.map(
                columns.entrySet(), index -> new TableIndex(index.getValue(), unique.contains(index.getKey())));
        List<String> key = listsPrimaryKey() ? List.of() : primaryKey(connection, schema, table);
        return key.isEmpty() ? found : Each.concat(found, List.of(new TableIndex(key, true)));
    }

    /** Whether the primary key is among the indexes that the driver lists. */
    protected boolean listsPrimaryKey() {
        return false;
    }

    /** Whether it stores its own rows, as a view and a foreign table do not. */
    public boolean isStored(Connection connection, String schema, String table) throws SQLException {
        DatabaseMetaData catalog = connection.getMetaData();
        try (ResultSet rows = catalog.getTables(
                catalogOf(connection, schema), pattern(catalog, schema), pattern(catalog, table), new String[] {
                    "TABLE", "PARTITIONED TABLE"
                })) {
            return rows.next();
        }
    }

    private List<String> listed(Connection connection, String schema, String @Nullable [] types) throws SQLException {
        DatabaseMetaData catalog = connection.getMetaData();
        try (ResultSet rows = catalog.getTables(catalogOf(connection, schema), pattern(catalog, schema), "%", types)) {
            List<String> names = new ArrayList<>();
            while (rows.next()) {
                String type = Objects.requireNonNullElse(rows.getString("TABLE_TYPE"), "");
                if (type.matches(".*(TABLE|VIEW|ALIAS|SYNONYM)") && !type.matches("(SYSTEM|TEMPORARY) .*")) {
                    names.add(rows.getString("TABLE_NAME"));
                }
            }
            return names;
        }
    }

    /**
     * A table's columns, with no collations.
     *
     * @param label the table as a query names it
     */
    public List<NativeColumn> columns(Connection connection, String schema, String table, String label)
            throws SQLException {
        // Drivers disagree on how to escape a backslash, so a wildcard stands for it. Some also ignore case.
        String like = pattern(connection.getMetaData(), table).replace("\\\\", "_");
        return matching(connection, schema, like, _table -> label).getOrDefault(table, List.of());
    }

    /**
     * As {@link #columns}, for as many of a schema's tables as one request can describe, by table. That leaves out those
     * with a column of a domain, whose underlying type takes another.
     */
    public Map<String, List<NativeColumn>> allColumns(
            Connection connection, String schema, UnaryOperator<String> labels) throws SQLException {
        Map<String, List<NativeColumn>> tables = matching(connection, schema, "%", labels);
        tables.values()
                .removeIf(columns -> columns.stream().anyMatch(column -> column.jdbcType() == java.sql.Types.DISTINCT));
        return tables;
    }

    private Map<String, List<NativeColumn>> matching(
            Connection connection, String schema, String tables, UnaryOperator<String> labels) throws SQLException {
        DatabaseMetaData catalog = connection.getMetaData();
        try (ResultSet rows =
                catalog.getColumns(catalogOf(connection, schema), pattern(catalog, schema), tables, "%")) {
            Map<String, List<NativeColumn>> columns = new HashMap<>();
            while (rows.next()) {
                String table = rows.getString("TABLE_NAME");
                columns.computeIfAbsent(table, _table -> new ArrayList<>())
                        .add(new NativeColumn(
                                labels.apply(table),
                                rows.getString("COLUMN_NAME"),
                                rows.getInt("DATA_TYPE"),
                                Objects.requireNonNullElse(rows.getString("TYPE_NAME"), ""),
                                rows.getInt("COLUMN_SIZE"),
                                rows.getInt("DECIMAL_DIGITS"),
                                rows.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls,
                                ""));
            }
            return columns;
        }
    }

    /** A query's columns. All count as nullable: drivers report a base column's NOT NULL even through an outer join. */
    public List<NativeColumn> columnsOfQuery(Connection connection, String query, String label) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT * FROM (" + query + "\n) q WHERE 1 = 0")) {
            ResultSetMetaData result = rows.getMetaData();
            List<NativeColumn> columns = new ArrayList<>();
            for (int column = 1; column <= result.getColumnCount(); column++) {
                columns.add(new NativeColumn(
                        label,
                        result.getColumnLabel(column),
                        result.getColumnType(column),
                        Objects.requireNonNullElse(result.getColumnTypeName(column), ""),
                        result.getPrecision(column),
                        result.getScale(column),
                        true,
                        ""));
            }
            return columns;
        }
    }

    /** The statistics of a table, named as in SQL, in a database that gives them by a command and not by a query. */
    public Optional<Measured> measured(Connection connection, String table) throws SQLException {
        return Optional.empty();
    }

    protected boolean isSystemSchema(String name) {
        return SYSTEM_SCHEMAS.contains(name.toLowerCase(Locale.ROOT));
    }

    /** The JDBC catalog that holds a schema's tables. */
    @Nullable
    protected String catalogOf(Connection connection, String schema) throws SQLException {
        return connection.getCatalog();
    }

    /** A pattern that matches only this name. */
    protected String pattern(DatabaseMetaData catalog, String name) throws SQLException {
        String escape = Objects.requireNonNullElse(catalog.getSearchStringEscape(), "");
        return name.replace(escape, escape + escape).replace("_", escape + "_").replace("%", escape + "%");
    }
}
