package dev.mullion.engine.stored.rollup.refresh;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.PartedTable;
import dev.mullion.engine.store.Transaction;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.engine.stored.rollup.shape.BucketedQuery;
import dev.mullion.engine.stored.rollup.state.Rollup;
import dev.mullion.engine.stored.rollup.state.RollupOptions;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.SourceTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * Finds the buckets whose raw rows differ from those of the last refresh. It must see the moment that the buckets are
 * then computed at, or a row that came and went between the two would stay in the rollup.
 */
final class FingerprintSearch {
    /** Notes what the stored fingerprints are of. */
    private static final String SUBJECT = "fingerprints";

    private static final String OLDEST = "oldest_rows";

    private final RollupQueries queries;
    private final Rollup rollup;
    private final BucketedQuery shape;
    private final DetectorNotes notes;
    private final QueryScope scope;
    private final Optional<SourceTable> hashed;
    private final boolean first;
    private final NavigableMap<Long, Fingerprint> now = new TreeMap<>();
    private TickRanges unsaved = TickRanges.NONE;

    /**
     * What a search found.
     *
     * @param unproven buckets that may have changed with no sign of it
     * @param kept buckets whose values outlive some or all of their rows
     */
    record Findings(TickRanges changed, TickRanges unproven, TickRanges kept) {}

    FingerprintSearch(
            RollupQueries queries, Rollup rollup, BucketedQuery shape, DetectorNotes notes, QueryScope scope) {
        this.queries = queries;
        this.rollup = rollup;
        this.shape = shape;
        this.notes = notes;
        this.scope = scope;
        List<Integer> read = shape.columnsRead(shape.raw());
        hashed = queries.hashed(shape.raw(), shape.time(), read);
        first = notes.put(
                SUBJECT,
                Each.map(read, index -> shape.raw().columns().get(index).name()) + " " + hashed.isPresent());
    }

    /**
     * Looks at some buckets; the first time, at all that can be computed.
     *
     * @param holding gives a table that has at least the raw rows in some ranges, if there are any
     */
    Findings within(TickRanges wanted, Function<TickRanges, Optional<SourceTable>> holding) {
        TickRanges open = rollup.frozen().complement();
        TickRanges window = first && shape.raw() instanceof PartedTable ? open : wanted.intersect(open);
        NavigableMap<Long, Fingerprint> before = first ? new TreeMap<>() : stored();
        before.keySet().removeIf(tick -> !open.contains(tick));
        now.putAll(Maps.filterKeys(before, tick -> !window.contains(tick)));
        rows(window, holding).ifPresent(rows -> now.putAll(byBucket(rows)));

        TickRanges differing = shape.grain()
                .holding(Each.filter(
                        Sets.union(before.keySet(), now.keySet()),
                        tick -> !Objects.equals(before.get(tick), now.get(tick))));
        unsaved = first ? TickRanges.ALL : differing;
        List<Fingerprint> oldest = first ? List.of() : notedOldest();
        noteOldest(oldest, holding);
        if (first) {
            return new Findings(
                    TickRanges.NONE, window, rollup.contents().history().union(goneUnnoted()));
        }
        TickRanges trimmed = trimmed(before, oldest);
        return new Findings(
                differing.minus(trimmed),
                hashed.isPresent() ? TickRanges.NONE : window,
                rollup.contents().history().minus(differing).union(trimmed));
    }

    void save(Transaction transaction) {
        if (!unsaved.isEmpty()) {
            Fingerprint.save(transaction, rollup.id(), unsaved, now);
        }
    }

    /** Triggers see deletes, so a table that has lost every row unseen by them was truncated. */
    private TickRanges trimmed(NavigableMap<Long, Fingerprint> before, List<Fingerprint> oldest) {
        boolean emptied = rollup.options().detect() == RollupOptions.Detect.TRIGGERS
                && now.tailMap(Ticks.NULL, false).keySet().stream().noneMatch(before::containsKey);
        List<Long> ticks = emptied ? List.of() : new Retention(before, now, oldest).trimmed();
        boolean olderRemain = !ticks.isEmpty()
                && !rollup.frozen().isEmpty()
                && queries.hasRows(RollupQueries.times(shape, rollup.frozen()), scope);
        return olderRemain ? TickRanges.NONE : shape.grain().holding(ticks);
    }

    /** With no fingerprints to go by, the stored buckets before the table's first row, and the one that this row has moved into. */
    private TickRanges goneUnnoted() {
        return rollup.contents().loaded()
                ? new ChangeDetectors(queries, rollup, shape, notes, scope).pastRetention(TickRanges.ALL)
                : TickRanges.NONE;
    }

    private NavigableMap<Long, Fingerprint> stored() {
        try (Transaction transaction = queries.registry().begin()) {
            return Fingerprint.load(transaction, rollup.id());
        }
    }

    private List<Fingerprint> notedOldest() {
        return Splitter.on(',')
                .omitEmptyStrings()
                .splitToStream(notes.text(OLDEST))
                .map(row -> row.split(" ", -1))
                .map(parts -> new Fingerprint(1, Long.parseLong(parts[0]), new BigDecimal(parts[1])))
                .toList();
    }

    /** They are read anew only if a bucket among them differs. */
    private void noteOldest(List<Fingerprint> known, Function<TickRanges, Optional<SourceTable>> holding) {
        List<Long> ticks = new ArrayList<>();
        long count = 0;
        for (Map.Entry<Long, Fingerprint> bucket :
                now.tailMap(Ticks.NULL, false).entrySet()) {
            if (count >= Retention.REMEMBERED) {
                break;
            }
            ticks.add(bucket.getKey());
            count += bucket.getValue().rows();
        }
        TickRanges start = shape.grain().holding(ticks).widenedTo(1);
        long end =
                count < Retention.REMEMBERED ? Ticks.END : start.spans().get(0).to();
        Stream<Fingerprint> oldest = unsaved.intersect(TickRanges.before(end)).isEmpty()
                ? known.stream()
                : rows(start, holding).stream()
                        .flatMap(rows -> queries
                                .rows(
                                        new Ordering(
                                                rows,
                                                List.of(SortKey.ascending(0)),
                                                0,
                                                OptionalLong.of(Retention.REMEMBERED),
                                                false),
                                        scope)
                                .stream())
                        .map(row -> new Fingerprint(1, Ticks.of(row.get(0)), hash(row, 1)));
        notes.put(OLDEST, oldest.map(row -> row.earliest() + " " + row.hash()).collect(Collectors.joining(",")));
    }

    /** The times of the raw rows in the ranges, each beside its row's hash if there is one. */
    private Optional<RelNode> rows(TickRanges ranges, Function<TickRanges, Optional<SourceTable>> holding) {
        RelOptCluster cluster = shape.plan().getCluster();
        return holding.apply(ranges)
                .filter(_raw -> !ranges.isEmpty())
                .map(raw -> hashed.map(table -> Scan.of(cluster, table))
                        .orElseGet(() -> Scan.of(cluster, raw, List.of(shape.time()))))
                .map(scan -> Plans.filter(scan, List.of(ranges.condition(Expressions.column(scan, 0)))));
    }

    private Map<Long, Fingerprint> byBucket(RelNode rows) {
        List<Aggregation> functions =
                hashed.isPresent() ? List.of(Aggregation.MIN, Aggregation.SUM) : List.of(Aggregation.MIN);
        return Maps.transformValues(
                queries.byBucket(rollup.definition(), shape, rows, 0, Expressions.columns(rows), functions, scope),
                row -> new Fingerprint((Long) Objects.requireNonNull(row.get(0)), Ticks.of(row.get(1)), hash(row, 2)));
    }

    private static BigDecimal hash(List<@Nullable Object> row, int column) {
        return column < row.size() ? new BigDecimal(String.valueOf(row.get(column))) : BigDecimal.ZERO;
    }
}
