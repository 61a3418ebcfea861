package dev.mullion.connectors.jdbc.postgresql;

import dev.mullion.connectors.jdbc.driver.RowHashing;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Hashes rows with the functions of PostgreSQL's hash indexes. */
public final class PostgreSqlRowHashing implements RowHashing {
    /**
     * Each column's hash is the seed of the next, which takes a third of the time of hashing the row's text. PostgreSQL's
     * hash of a NUMERIC leaves out the sign and hardly mixes the magnitude, so those come first, and never last.
     */
    @Override
    public String hash(Dialect dialect, List<NativeColumn> columns) {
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

    /** It expects as many buckets as times, and sorts the rows on one core, unless a union hides the statistics. */
    @Override
    public String forGrouping(String query) {
        return query + " UNION ALL " + query + " WHERE FALSE";
    }

    /** Its DATE_TRUNC reads the unit's name anew for each row. */
    @Override
    public boolean binsFaster(Profile profile) {
        return profile.support(new Feature.OfScalar(Scalar.BUCKET, Kind.TIMESTAMP))
                .isPushed();
    }
}
