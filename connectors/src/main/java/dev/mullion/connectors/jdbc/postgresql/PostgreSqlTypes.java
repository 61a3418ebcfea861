package dev.mullion.connectors.jdbc.postgresql;

import com.google.common.collect.Maps;
import dev.mullion.connectors.jdbc.driver.JdbcCatalog;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.plan.Each;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/** Spells out the types that PostgreSQL's catalog gives only by name: enums, composites, arrays, and what lies under a domain. */
final class PostgreSqlTypes extends JdbcCatalog {
    private static final String COLUMNS = """
        SELECT attname, atttypid, atttypmod, attndims FROM pg_catalog.pg_attribute
        WHERE attrelid = pg_catalog.regclassin(pg_catalog.textout(?)) AND attnum > 0 AND NOT attisdropped ORDER BY attnum""";
    private static final String TYPE = """
        SELECT typname, typtype, typbasetype, typtypmod, typndims, CASE typcategory WHEN 'A' THEN typelem ELSE 0 END,
          typrelid, ARRAY(SELECT enumlabel::text FROM pg_catalog.pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder)
        FROM pg_catalog.pg_type t WHERE t.oid = CAST(CAST(? AS text) AS regtype)""";

    private record Use(String name, long type, int modifier, int dimensions) {}

    @Override
    public List<NativeColumn> columns(Connection connection, String schema, String table, String label)
            throws SQLException {
        List<NativeColumn> listed = super.columns(connection, schema, table, label);
        if (listed.stream().noneMatch(PostgreSqlTypes::isNamedOnly)) {
            return listed;
        }
        PGConnection quoting = connection.unwrap(PGConnection.class);
        String name = quoting.escapeIdentifier(schema) + "." + quoting.escapeIdentifier(table);
        Map<String, Use> uses = Maps.uniqueIndex(fields(connection, name), Use::name);
        List<NativeColumn> columns = new ArrayList<>();
        for (NativeColumn column : listed) {
            Use use = uses.get(column.name());
            if (!isNamedOnly(column) || use == null) {
                columns.add(column);
                continue;
            }
            // A query's description has the type under a domain.
            NativeColumn under = column.jdbcType() == Types.DISTINCT
                    ? super.columnsOfQuery(
                                    connection,
                                    "SELECT " + quoting.escapeIdentifier(column.name()) + " FROM " + name,
                                    label)
                            .get(0)
                    : column;
            columns.add(spelled(
                    under,
                    spell(connection, Long.toString(use.type), use.modifier, use.dimensions),
                    column.jdbcType()));
        }
        return columns;
    }

    @Override
    public Map<String, List<NativeColumn>> allColumns(
            Connection connection, String schema, UnaryOperator<String> labels) throws SQLException {
        Map<String, List<NativeColumn>> tables = super.allColumns(connection, schema, labels);
        // JDBC's metadata tells no more of an array or a composite than that it is JSON.
        tables.replaceAll((_table, columns) -> Each.map(
                columns,
                column -> column.jdbcType() == Types.STRUCT ? spelled(column, "ROW()", Types.STRUCT) : column));
        return tables;
    }

    @Override
    public List<NativeColumn> columnsOfQuery(Connection connection, String query, String label) throws SQLException {
        List<NativeColumn> columns = new ArrayList<>();
        for (NativeColumn column : super.columnsOfQuery(connection, query, label)) {
            String type = column.typeName().startsWith("\"")
                    ? column.typeName()
                    : connection.unwrap(PGConnection.class).escapeIdentifier(column.typeName());
            columns.add(
                    isNamedOnly(column) ? spelled(column, spell(connection, type, -1, 1), column.jdbcType()) : column);
        }
        return columns;
    }

    /** The driver gives an enum as VARCHAR. */
    private static boolean isNamedOnly(NativeColumn column) {
        return Set.of(Types.DISTINCT, Types.ARRAY, Types.STRUCT).contains(column.jdbcType())
                || (column.jdbcType() == Types.VARCHAR
                        && !Set.of("text", "varchar", "name").contains(column.typeName()));
    }

    /** A domain over an enum stays DISTINCT, as it lacks the enum's operators. */
    private static NativeColumn spelled(NativeColumn column, String name, int listedType) {
        boolean labels = name.startsWith("ENUM(") && name.endsWith(")");
        return labels || name.endsWith("]") || name.startsWith("ROW(")
                ? new NativeColumn(
                        column.table(),
                        column.name(),
                        labels ? listedType : column.jdbcType(),
                        name,
                        0,
                        0,
                        column.nullable(),
                        column.collation())
                : column;
    }

    private static String spell(Connection connection, String type, int modifier, int dimensions) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(TYPE)) {
            statement.setString(1, type);
            try (ResultSet row = statement.executeQuery()) {
                row.next();
                if (row.getLong(3) != 0) {
                    return spell(connection, row.getString(3), row.getInt(4), row.getInt(5));
                }
                if (row.getLong(6) != 0) {
                    return spell(connection, row.getString(6), modifier, 0) + "[]".repeat(Math.max(1, dimensions));
                }
                if (row.getLong(7) != 0) {
                    StringJoiner fields = new StringJoiner(", ", "ROW(", ")");
                    for (Use field : fields(connection, row.getString(7))) {
                        fields.add("\"" + field.name.replace("\"", "\"\"") + "\" "
                                + spell(connection, Long.toString(field.type), field.modifier, field.dimensions));
                    }
                    return fields.toString();
                }
                if (row.getString(2).equals("e")) {
                    return Stream.of((String[]) row.getArray(8).getArray())
                            .map(label -> "'" + label.replace("'", "''") + "'")
                            .collect(Collectors.joining(", ", "ENUM(", ")"));
                }
                // The modifier of a NUMERIC holds its precision and its scale, plus 4.
                String name = row.getString(1).replaceAll("\\W", "_");
                return name.equals("numeric") && modifier > 0
                        ? "numeric(" + ((modifier - 4) >> 16) + ", " + ((modifier - 4) & 0xFFFF) + ")"
                        : name;
            }
        }
    }

    private static List<Use> fields(Connection connection, String relation) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(COLUMNS)) {
            statement.setString(1, relation);
            try (ResultSet rows = statement.executeQuery()) {
                List<Use> fields = new ArrayList<>();
                while (rows.next()) {
                    fields.add(new Use(rows.getString(1), rows.getLong(2), rows.getInt(3), rows.getInt(4)));
                }
                return fields;
            }
        }
    }

    @Override
    protected boolean listsPrimaryKey() {
        return true;
    }
}
