package dev.mullion.engine.stored.rollup.refresh;

import com.google.common.hash.Hashing;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.PartedTable;
import dev.mullion.engine.source.SnapshotSharing;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.stored.rollup.shape.BucketedQuery;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.GroupCall;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Scans;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Values;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Tells whether a table other than the raw one may have changed, which could change any bucket. */
record JoinedTables(RollupQueries queries, BucketedQuery shape, DetectorNotes notes, QueryScope scope) {
    boolean mayHaveChanged(TableName name) {
        SourceTable table = Scans.within(shape.plan()).stream()
                .map(Scan::table)
                .filter(each -> TableName.of(each).equals(name))
                .findFirst()
                .orElseThrow();
        return fingerprint(table)
                .map(print -> notes.put("joined:" + shape.tables().indexOf(name), print))
                .orElse(true);
    }

    /** Empty where the buckets could be computed from other rows than those that it would be of. */
    private Optional<Object> fingerprint(SourceTable table) {
        if (table instanceof PartedTable files && !files.stamps().isEmpty()) {
            return Optional.of(hash(new TreeMap<>(files.stamps()).toString()));
        }
        if (queries.requireSource(TableName.of(table)).convention().sharing() == SnapshotSharing.NONE) {
            return Optional.empty();
        }
        List<Integer> read = shape.columnsRead(table).isEmpty() ? List.of(0) : shape.columnsRead(table);
        return Optional.of(queries.hashed(table, read.get(0), read)
                .map(this::summedThere)
                .orElseGet(() -> summedHere(table, read)));
    }

    private String summedThere(SourceTable hashed) {
        RelNode hashes = Scan.of(shape.plan().getCluster(), hashed, List.of(1));
        GroupCall sum = new GroupCall(Aggregation.SUM, Expressions.columns(hashes), "sum");
        return queries.rows(new Grouping(hashes, List.of(), List.of(sum)), scope)
                .toString();
    }

    private String summedHere(SourceTable table, List<Integer> read) {
        LongAdder sum = new LongAdder();
        queries.run(Scan.of(shape.plan().getCluster(), table, read), scope, batch -> {
            for (int row = 0; row < batch.size(); row++) {
                sum.add(hash(batch.row(row).stream().map(JoinedTables::text).collect(Collectors.joining())));
            }
        });
        return sum.toString();
    }

    private static long hash(String text) {
        return Hashing.murmur3_128().hashUnencodedChars(text).asLong();
    }

    private static String text(@Nullable Object value) {
        return value == null ? "," : Values.text(value).length() + ":" + Values.text(value);
    }
}
