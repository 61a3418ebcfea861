package dev.mullion.engine.stored.rollup.refresh;

import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.scope.SharedSnapshots;
import dev.mullion.engine.source.ChangeLog;
import dev.mullion.engine.source.PartedTable;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.Transaction;
import dev.mullion.engine.stored.range.BucketGrid;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.engine.stored.rollup.shape.BucketedQuery;
import dev.mullion.engine.stored.rollup.state.Rollup;
import dev.mullion.engine.stored.rollup.state.RollupContents;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import dev.mullion.engine.stored.rollup.state.RollupOptions;
import dev.mullion.engine.stored.rollup.state.StaleTimes;
import dev.mullion.plan.Each;
import dev.mullion.plan.Plans;
import dev.mullion.plan.SourceTable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What is out of date in a rollup at one moment. Changes flow from a log or a rollup below into the stored state, and
 * are looked for in that order, so that one which moves on meanwhile is still met.
 */
public final class RefreshBacklog {
    static final String LOG = "log:";
    private static final String DIGEST = "digest";

    private final RollupQueries queries;
    private final BucketedQuery shape;

    private final Map<TableName, Log> logs = new LinkedHashMap<>();
    private final Map<String, TickRanges> files = new HashMap<>();
    private final Rollup rollup;
    private final DetectorNotes notes;
    private QueryScope scope;
    private StaleTimes dirt = StaleTimes.NONE;
    private Optional<FingerprintSearch> fingerprints = Optional.empty();

    /** Whether the query has come to mean something else. */
    private boolean redefined;

    /** Buckets that have outlived their rows, which only what names them has computed again. */
    private TickRanges kept = TickRanges.NONE;

    /** Buckets that are looked at because they may have changed, with nothing to say that they have. */
    private TickRanges suspect = TickRanges.NONE;

    /** One reading of a change log, with the buckets of its times. */
    record Log(ChangeLog.Changes changes, TickRanges buckets) {
        static Log read(RollupQueries queries, Rollup rollup, TableName table, QueryScope scope) {
            BucketGrid grain = rollup.definition().grain();
            TreeMap<Long, TickRanges.Span> buckets = new TreeMap<>();
            ChangeLog.Changes changes = ChangeLog.of(queries.requireSource(table))
                    .read(
                            rollup.watch(table),
                            rollup.watchedColumn(table),
                            time -> {
                                long tick = Ticks.of(time);
                                Map.Entry<Long, TickRanges.Span> near = buckets.floorEntry(tick);
                                if (near == null || tick >= near.getValue().to()) {
                                    TickRanges.Span bucket = grain.bucket(tick);
                                    buckets.put(bucket.from(), bucket);
                                }
                            },
                            scope);
            return new Log(changes, new TickRanges(List.copyOf(buckets.values())));
        }
    }

    private RefreshBacklog(RollupQueries queries, Rollup earlier, BucketedQuery shape, QueryScope scope) {
        this.queries = queries;
        this.shape = shape;
        this.scope = scope;
        earlier.watched().forEach(table -> logs.put(table, Log.read(queries, earlier, table, scope)));
        this.rollup = queries.registry().current(earlier.definition());
        this.notes = new DetectorNotes(rollup.contents().notes());
    }

    /** Whether the query still means what it did at the last refresh. */
    public static boolean isAsRefreshed(Rollup rollup, BucketedQuery shape) {
        return shape.digest().equals(rollup.contents().notes().get(DIGEST))
                && rollup.definition()
                        .withTypes(Plans.columnTypes(shape.plan()))
                        .equals(rollup.definition());
    }

    /** How many buckets are known to be dirty, without a search of the raw table. */
    public static long dirtyBuckets(RollupQueries queries, Rollup rollup, QueryScope scope) {
        TickRanges dirty = rollup.dirt().all();
        for (TableName table : rollup.watched()) {
            Log log = Log.read(queries, rollup, table, scope);
            dirty = dirty.union(log.changes().everything() ? TickRanges.ALL : log.buckets());
        }
        RollupContents contents = rollup.contents();
        if (dirty.equals(TickRanges.ALL)) {
            dirty = TickRanges.of(contents.earliest(), contents.watermark() + 1);
        }
        return rollup.definition().grain().count(dirty.minus(rollup.frozen()));
    }

    /** What is known without searching the raw table, in this rollup and in those below it. */
    static RefreshBacklog known(RollupQueries queries, Rollup rollup, BucketedQuery shape, QueryScope scope) {
        StaleTimes fromBelow = StaleTimes.NONE;
        for (Rollup below : queries.registry().below(rollup)) {
            RefreshBacklog lower = known(queries, below, queries.bind(below.definition(), scope), scope);
            fromBelow = fromBelow.plus(rollup.dirtFrom(below, lower.buckets().minus(below.frozen())));
        }
        RefreshBacklog backlog = new RefreshBacklog(queries, rollup, shape, scope);
        backlog.dirt = fromBelow;
        backlog.gather();
        return backlog;
    }

    /** All that a refresh can find. Where it takes fingerprints, it does so at the moment, which begins after the logs were read. */
    static RefreshBacklog searched(
            RollupQueries queries, Rollup rollup, BucketedQuery shape, QueryScope scope, SharedSnapshots moment) {
        RefreshBacklog backlog = new RefreshBacklog(queries, rollup, shape, scope);
        backlog.gather();
        RollupOptions options = rollup.options();
        if (options.detect() == RollupOptions.Detect.COLUMN) {
            backlog.suspect = backlog.suspect.union(backlog.detectors().byColumn());
        } else if (options.detect() != RollupOptions.Detect.NONE) {
            backlog.compareFingerprints(moment);
        }
        if (!options.lookback().isZero()) {
            backlog.suspect = backlog.suspect.union(
                    TickRanges.from(Ticks.before(rollup.contents().watermark(), options.lookback())));
        }
        return backlog;
    }

    /** The scope in which the sources are as they were searched. */
    QueryScope scope() {
        return scope;
    }

    /** The rollup as it was after its logs had been read. */
    Rollup rollup() {
        return rollup;
    }

    StaleTimes dirt() {
        return redefined ? dirt.plus(StaleTimes.marking(kept.complement())) : dirt;
    }

    /** Every bucket that is dirty or suspect. */
    TickRanges buckets() {
        return shape.grain().touched(dirt().all().union(suspect.minus(kept)));
    }

    /** Those buckets, and enough of the ones between them to make about so many spans. */
    TickRanges widenedTo(int spans) {
        return buckets().widenedTo(spans).minus(kept).union(buckets());
    }

    /** Why a change to one of the tables may go unseen. */
    Optional<String> gap() {
        for (TableName table : rollup.definition().tables()) {
            Log log = logs.get(table);
            Optional<String> gap = log == null
                    ? Optional.of(table + " has no triggers")
                    : log.changes().gap().map(why -> table + ": " + why);
            if (gap.isPresent()) {
                return gap;
            }
        }
        return Optional.empty();
    }

    /** The stored buckets whose raw rows the source has dropped unseen; finding them reads the raw table. */
    TickRanges pastRetention(TickRanges recomputed) {
        boolean known = seesEveryBucket()
                || (fingerprints.isPresent()
                        && rollup.frozen().isEmpty()
                        && rollup.options().detect() != RollupOptions.Detect.CHECKSUM);
        return known ? kept : kept.union(detectors().pastRetention(recomputed));
    }

    /** The raw table, without those of its files that have no row in the ranges; empty if none has. */
    Optional<SourceTable> rawFor(TickRanges ranges) {
        if (files.isEmpty()) {
            return Optional.of(shape.raw());
        }
        Set<String> needed = files.keySet().stream()
                .filter(file -> !files.getOrDefault(file, TickRanges.NONE)
                        .intersect(ranges)
                        .isEmpty())
                .collect(Collectors.toSet());
        return needed.isEmpty() ? Optional.empty() : Optional.of(((PartedTable) shape.raw()).only(needed));
    }

    Map<String, String> notes() {
        return notes.next();
    }

    void saveFingerprints(Transaction transaction) {
        fingerprints.ifPresent(search -> search.save(transaction));
    }

    /** Empties the logs of what was read. Only for after the refresh has been committed. */
    void acknowledge() {
        for (Log log : logs.values()) {
            if (!log.changes().isEmpty()) {
                log.changes().acknowledge(log.changes().position() + 1);
            }
        }
    }

    /** Of each table whose changes would not come to light by themselves. */
    private void compareFingerprints(SharedSnapshots moment) {
        List<TableName> unseen = Each.filter(rollup.definition().tables(), table -> !isFollowed(table));
        scope = unseen.isEmpty() ? scope : scope.at(moment);
        for (TableName table : unseen) {
            if (table.equals(rollup.definition().raw())) {
                compareRaw();
            } else if (new JoinedTables(queries, shape, notes, scope).mayHaveChanged(table)) {
                suspect = TickRanges.ALL.minus(rollup.frozen());
            }
        }
    }

    private void compareRaw() {
        FingerprintSearch search = new FingerprintSearch(queries, rollup, shape, notes, scope);
        fingerprints = Optional.of(search);
        TickRanges horizon = rollup.options().detect() == RollupOptions.Detect.CHECKSUM
                ? TickRanges.from(shape.grain()
                                .floor(Ticks.before(
                                        rollup.contents().watermark(),
                                        rollup.options().horizon())))
                        .union(TickRanges.NULLS)
                : TickRanges.ALL;
        FingerprintSearch.Findings found = search.within(files.isEmpty() ? horizon : suspect, this::rawFor);
        dirt = dirt.plus(new StaleTimes(found.changed(), TickRanges.NONE));
        suspect = found.unproven();
        kept = found.kept();
    }

    private void gather() {
        dirt = dirt.plus(rollup.dirt());
        redefined = notes.put(DIGEST, shape.digest());
        logs.forEach(this::gather);
        if (shape.raw() instanceof PartedTable parted && !parted.stamps().isEmpty()) {
            suspect = detectors().byFiles(parted, files);
        }
        if (!seesEveryBucket()) {
            suspect = TickRanges.from(rollup.contents().watermark());
        }
    }

    private void gather(TableName table, Log log) {
        ChangeLog.Changes changes = log.changes();
        String key = LOG + rollup.watch(table).id();
        // The log is a step behind when the last acknowledgement was lost. Anywhere else, it or the store was restored.
        boolean inStep = notes.number(key)
                .filter(stored -> changes.position() == stored || changes.position() == stored - 1)
                .isPresent();
        notes.put(key, changes.position() + (changes.isEmpty() ? 0 : 1));
        boolean altered = notes.put(key + ":signature", changes.signature());
        boolean emptied =
                changes.truncated() && table.equals(rollup.definition().raw());
        dirt = dirt.plus(new StaleTimes(
                emptied ? TickRanges.ALL : log.buckets(),
                altered || !inStep || changes.everything() ? TickRanges.ALL : TickRanges.NONE));
    }

    /** Whether every change to the raw table comes to light by itself, so that the tail need not be looked at. */
    private boolean seesEveryBucket() {
        return !files.isEmpty() || isFollowed(rollup.definition().raw());
    }

    /** Whether it is a rollup, or has exact triggers. */
    private boolean isFollowed(TableName table) {
        Log log = logs.get(table);
        return table.source().equals(RollupDefinition.SOURCE)
                || (log != null && log.changes().gap().isEmpty());
    }

    private ChangeDetectors detectors() {
        return new ChangeDetectors(queries, rollup, shape, notes, scope);
    }
}
