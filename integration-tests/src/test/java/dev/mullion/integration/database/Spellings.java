package dev.mullion.integration.database;

import com.google.common.collect.Lists;
import dev.mullion.plan.type.Values;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** Test tables in each database's own SQL. It shares nothing with the dialects, so that it cannot share their faults. */
final class Spellings {
    private static final String TIMESTAMP = "\\bTIMESTAMP\\b(\\(6\\))?";
    private static final String ZONED = TIMESTAMP + " WITH TIME ZONE";
    private static final String BYTES = "\\bVARBINARY\\((\\d+)\\)";

    private Spellings() {}

    /** Only type names in capitals are respelled. */
    static String columns(String database, String columns) {
        return switch (database) {
            case "postgresql" -> columns.replaceAll(BYTES, "BYTEA");
            case "duckdb" ->
                columns.replaceAll(BYTES, "BLOB")
                        .replaceAll(ZONED, "TIMESTAMPTZ")
                        .replace("TIME(6)", "TIME");
            case "mysql", "mariadb" ->
                columns.replaceAll(ZONED, "timestamp(6)")
                        .replaceAll(TIMESTAMP, "DATETIME(6)")
                        .replaceAll("\\bREAL\\b", "FLOAT");
            case "sqlserver" ->
                columns.replaceAll(ZONED, "DATETIMEOFFSET(6)")
                        .replaceAll(TIMESTAMP, "DATETIME2(6)")
                        .replaceAll("\\bBOOLEAN\\b", "BIT")
                        .replaceAll("\\bVARCHAR\\b", "NVARCHAR");
            case "sqlite" -> columns.replaceAll(ZONED, "TIMESTAMPTZ");
            case "trino" ->
                columns.replaceAll(BYTES, "VARBINARY")
                        .replaceAll(TIMESTAMP, "TIMESTAMP(6)")
                        .replaceAll(" NOT NULL| PRIMARY KEY", "");
            default -> columns;
        };
    }

    /** The rows as they stand after VALUES, some at a time. */
    static List<String> values(String database, List<? extends List<?>> rows) {
        return Lists.partition(rows, 500).stream()
                .map(part -> part.stream()
                        .map(row -> row.stream()
                                .map(value -> literal(database, value))
                                .collect(Collectors.joining(", ", "(", ")")))
                        .collect(Collectors.joining(", ")))
                .toList();
    }

    private static String literal(String database, Object value) {
        boolean mysql = database.equals("mysql") || database.equals("mariadb");
        boolean sqlServer = database.equals("sqlserver");
        if (value == null) {
            return "NULL";
        }
        if (value instanceof Boolean truth) {
            return sqlServer ? (truth ? "1" : "0") : truth.toString();
        }
        if (value instanceof Float || value instanceof Double) {
            // Some databases would read a bare fraction as a decimal first; SQLite would keep a quoted one as text.
            String text = Double.toString(((Number) value).doubleValue());
            return database.equals("sqlite") ? text.replace("Infinity", "9e999") : "'" + text + "'";
        }
        if (value instanceof Number) {
            // Trino gives all the numbers of a column in VALUES one type, which could not hold them.
            return database.equals("trino") ? "'" + Values.text(value) + "'" : Values.text(value);
        }
        if (value instanceof byte[] bytes) {
            String hex = HexFormat.of().formatHex(bytes);
            return switch (database) {
                case "postgresql" -> "'\\x" + hex + "'";
                case "duckdb" -> "from_hex('" + hex + "')";
                case "sqlserver" -> "0x" + hex;
                case "db2" -> "BX'" + hex + "'";
                default -> "X'" + hex + "'";
            };
        }
        String text =
                Values.text(value) + (value instanceof Instant && !mysql && !Values.isInfinite(value) ? "+00:00" : "");
        return (sqlServer ? "N'" : "'") + (mysql ? text.replace("\\", "\\\\") : text).replace("'", "''") + "'";
    }
}
