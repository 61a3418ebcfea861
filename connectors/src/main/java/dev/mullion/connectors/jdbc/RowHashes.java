package dev.mullion.connectors.jdbc;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.plan.Scalar;
import dev.mullion.dialects.plan.Table;
import dev.mullion.dialects.type.Kind;
import dev.mullion.dialects.type.Types;
import dev.mullion.dialects.vendor.MySql;
import dev.mullion.engine.source.Fingerprints;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** The hash of some of a row's columns, in the databases that have a function for it. */
final class RowHashes {
    private RowHashes() {}

    /** See {@link Fingerprints#hashed}. */
    static Optional<Table> of(Dialect dialect, SqlTable table, int kept, List<Integer> hashed) {
        List<NativeColumn> columns =
                hashed.stream().map(index -> table.stored().get(index).origin()).toList();
        StoredColumn time = table.stored().get(kept);
        String name = time.origin().name().equalsIgnoreCase("row_hash") ? "hash_of_row" : "row_hash";
        StoredColumn column = StoredColumn.of(
                new NativeColumn(time.origin().table(), name, java.sql.Types.BIGINT, "BIGINT", 0, 0, false, ""),
                Types.BIGINT);
        String from = table.definition().isEmpty()
                ? dialect.tableName(table.schema(), table.name())
                : "(" + table.definition() + "\n) defined";
        return hash(dialect, columns)
                .map(hash -> new SqlTable(
                        table.source(),
                        table.schema(),
                        table.name(),
                        List.of(time, column),
                        OptionalLong.empty(),
                        Map.of(),
                        unmeasured(
                                dialect,
                                "SELECT " + dialect.quote(time.origin().name()) + ", " + hash + " AS " + name + " FROM "
                                        + from)));
    }

    /** See {@link Fingerprints#binsFaster}. PostgreSQL's DATE_TRUNC reads the unit's name anew for each row. */
    static boolean binsFaster(Dialect dialect, Profile profile) {
        return dialect.name().equals("postgresql")
                && profile.support(new Feature.OfScalar(Scalar.BUCKET, Kind.TIMESTAMP))
                        .isPushed();
    }

    /** PostgreSQL expects as many buckets as times, and sorts the rows on one core, unless a union hides the statistics. */
    private static String unmeasured(Dialect dialect, String query) {
        return dialect.name().equals("postgresql") ? query + " UNION ALL " + query + " WHERE FALSE" : query;
    }

    private static Optional<String> hash(Dialect dialect, List<NativeColumn> columns) {
        List<String> names =
                columns.stream().map(column -> dialect.quote(column.name())).toList();
        if (dialect instanceof MySql) {
            // A FLOAT's own text has six digits, and the text of a long value is NULL.
            String row = columns.stream()
                    .map(column ->
                            dialect.quote(column.name()) + (column.typeName().matches("(?i)FLOAT.*") ? " + 0e0" : ""))
                    .map(value -> "IFNULL(SHA2(" + value + ", 224), '')")
                    .collect(Collectors.joining(", "));
            return Optional.of("CAST(CONV(LEFT(SHA2(CONCAT_WS(',', " + row + "), 256), 15), 16, 10) AS SIGNED)");
        }
        return switch (dialect.name()) {
            case "postgresql" -> Optional.of(chained(dialect, columns));
            case "duckdb" ->
                Optional.of("CAST(hash(CAST(row(" + String.join(", ", names) + ") AS VARCHAR)) >> 1 AS BIGINT)");
            default -> Optional.empty();
        };
    }

    /**
     * Each column's hash is the seed of the next, which takes a third of the time of hashing the row's text. PostgreSQL's
     * hash of a NUMERIC leaves out the sign and hardly mixes the magnitude, so those come first, and never last.
     */
    private static String chained(Dialect dialect, List<NativeColumn> columns) {
        String hash = "1";
        List<String> others = new ArrayList<>();
        boolean mixed = false;
        for (NativeColumn column : columns.stream()
                .sorted(Comparator.comparing(each -> !each.typeName().equals("numeric")))
                .toList()) {
            String name = dialect.quote(column.name());
            String seed = column.nullable() ? "(" + hash + " # (" + name + " IS NULL)::int)" : hash;
            String function = switch (column.typeName()) {
                case "numeric" -> "hash_numeric_extended(COALESCE(%s, 0), %s)";
                case "int2", "int4", "smallserial", "serial" -> "hashint4extended(COALESCE(%s, 0), %s)";
                case "int8", "bigserial" -> "hashint4extended(1, COALESCE(%s, 0) # hashint4extended(1, %s))";
                case "timestamp" -> "timestamp_hash_extended(COALESCE(%s, 'epoch'), %s)";
                case "timestamptz" -> "timestamp_hash_extended(COALESCE(%s, 'epoch')::timestamp, %s)";
                case "float4", "float8" -> "hashint4extended(1, hashfloat8extended(COALESCE(%s, 0), %s))";
                case "text", "varchar" -> "hashtextextended(COALESCE(%s, '') COLLATE \"C\", %s)";
                default -> "";
            };
            if (function.isEmpty()) {
                others.add(name);
                continue;
            }
            mixed = !column.typeName().equals("numeric");
            hash = function.formatted(
                    name,
                    mixed
                            ? seed
                            : "(" + hash + " # CASE WHEN " + name + " >= 0 THEN 0 WHEN " + name + " < 0 THEN "
                                    + (1L << 40) + " ELSE " + (1L << 50) + " END)");
        }
        return mixed && others.isEmpty()
                ? hash
                : "hashtextextended(ROW(" + String.join(", ", others) + ")::text COLLATE \"C\", " + hash + ")";
    }
}
