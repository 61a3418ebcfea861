package dev.mullion.connectors.jdbc;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.plan.Table;
import dev.mullion.dialects.type.Types;
import dev.mullion.dialects.vendor.MySql;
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
        List<String> names = hashed.stream()
                .map(index -> dialect.quote(table.stored().get(index).origin().name()))
                .toList();
        StoredColumn time = table.stored().get(kept);
        String name = time.origin().name().equalsIgnoreCase("row_hash") ? "hash_of_row" : "row_hash";
        StoredColumn column = StoredColumn.of(
                new NativeColumn(time.origin().table(), name, java.sql.Types.BIGINT, "BIGINT", 0, 0, false, ""),
                Types.BIGINT);
        String from = table.definition().isEmpty()
                ? dialect.tableName(table.schema(), table.name())
                : "(" + table.definition() + "\n) defined";
        return hash(dialect, names)
                .map(hash -> new SqlTable(
                        table.source(),
                        table.schema(),
                        table.name(),
                        List.of(time, column),
                        OptionalLong.empty(),
                        Map.of(),
                        "SELECT " + dialect.quote(time.origin().name()) + ", " + hash + " AS " + name + " FROM "
                                + from));
    }

    private static Optional<String> hash(Dialect dialect, List<String> names) {
        String list = String.join(", ", names);
        if (dialect instanceof MySql) {
            String row = names.stream()
                    .map(name -> "HEX(CONCAT(" + name + ")), ISNULL(" + name + ")")
                    .collect(Collectors.joining(", "));
            return Optional.of("CAST(CONV(LEFT(SHA2(CONCAT_WS(',', " + row + "), 256), 15), 16, 10) AS SIGNED)");
        }
        return switch (dialect.name()) {
            case "postgresql" -> Optional.of("hashtextextended(ROW(" + list + ")::text COLLATE \"C\", 0)");
            case "duckdb" -> Optional.of("CAST(hash(CAST(row(" + list + ") AS VARCHAR)) >> 1 AS BIGINT)");
            default -> Optional.empty();
        };
    }
}
