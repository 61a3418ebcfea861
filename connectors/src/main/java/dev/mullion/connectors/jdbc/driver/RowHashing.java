package dev.mullion.connectors.jdbc.driver;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** One database's hash of some of a row's columns. */
public interface RowHashing {
    /** A BIGINT expression. */
    String hash(Dialect dialect, List<NativeColumn> columns);

    /** A query of the same hashed rows, which the database groups by time sooner. */
    default String forGrouping(String query) {
        return query;
    }

    /** See {@link dev.mullion.engine.source.Fingerprints#binsFaster}. */
    default boolean binsFaster(Profile profile) {
        return false;
    }

    /** See {@link dev.mullion.engine.source.Fingerprints#hashed}. */
    default SqlTable hashed(Dialect dialect, SqlTable table, int kept, List<Integer> hashed) {
        String hash = hash(
                dialect, Each.map(hashed, index -> table.stored().get(index).origin()));
        StoredColumn time = table.stored().get(kept);
        String name = time.origin().name().equalsIgnoreCase("row_hash") ? "hash_of_row" : "row_hash";
        StoredColumn column = StoredColumn.of(
                new NativeColumn(time.origin().table(), name, java.sql.Types.BIGINT, "BIGINT", 0, 0, false, ""),
                Types.BIGINT);
        String from = table.definition().isEmpty()
                ? dialect.tableName(table.schema(), table.name())
                : "(" + table.definition() + "\n) defined";
        String query = "SELECT " + dialect.quote(time.origin().name()) + ", " + hash + " AS " + name + " FROM " + from;
        return new SqlTable(
                table.source(),
                table.schema(),
                table.name(),
                List.of(time, column),
                OptionalLong.empty(),
                Map.of(),
                forGrouping(query));
    }
}
