package dev.mullion.engine.stored.rollup.refresh;

import com.google.common.collect.Iterables;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.store.StoreRows;
import dev.mullion.engine.store.Transaction;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.calcite.rel.type.RelDataType;

/**
 * What tells whether a bucket's raw rows have changed.
 *
 * @param earliest the tick of its first row
 * @param hash the sum of its rows' hashes; zero where the source computes none
 */
record Fingerprint(long rows, long earliest, BigDecimal hash) {
    private static final List<RelDataType> STORED =
            List.of(Types.BIGINT, Types.BIGINT, Types.decimal(Types.MAX_PRECISION, 0));

    /** A rollup's, by the ticks of their buckets. */
    static NavigableMap<Long, Fingerprint> load(Transaction transaction, String rollup) {
        NavigableMap<Long, Fingerprint> prints = new TreeMap<>();
        transaction.query(
                "SELECT tick, row_count, earliest, hash FROM rollup_prints WHERE id = ?",
                row -> prints.put(row.getLong(1), new Fingerprint(row.getLong(2), row.getLong(3), row.getBigDecimal(4)))
                        == null,
                rollup);
        return prints;
    }

    /** Replaces a rollup's within the ranges. */
    static void save(Transaction transaction, String rollup, TickRanges ranges, Map<Long, Fingerprint> prints) {
        transaction.update("DELETE FROM rollup_prints WHERE id = ? AND " + ranges.sql("tick"), rollup);
        transaction.update("CREATE TEMPORARY TABLE new_prints (" + StoreRows.definitions(STORED) + ", tick BIGINT)");
        for (List<Long> ticks :
                Iterables.partition(Iterables.filter(prints.keySet(), ranges::contains), Batch.MAX_ROWS)) {
            Batch batch = new Batch(STORED);
            ticks.stream()
                    .map(prints::get)
                    .forEach(print -> batch.add(Arrays.asList(print.rows, print.earliest, print.hash)));
            StoreRows.stage(
                    transaction,
                    "new_prints",
                    batch,
                    ticks.stream().mapToLong(Long::longValue).toArray());
        }
        transaction.update("INSERT INTO rollup_prints SELECT ?, tick, c0, c1, c2 FROM new_prints", rollup);
    }
}
