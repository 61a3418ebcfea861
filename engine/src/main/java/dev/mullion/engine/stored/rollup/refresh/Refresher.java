package dev.mullion.engine.stored.rollup.refresh;

import dev.mullion.engine.error.Attempts;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.scope.SharedSnapshots;
import dev.mullion.engine.source.PartedTable;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.Transaction;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.engine.stored.rollup.refresh.StagedRows.Difference;
import dev.mullion.engine.stored.rollup.shape.BucketedQuery;
import dev.mullion.engine.stored.rollup.state.Rollup;
import dev.mullion.engine.stored.rollup.state.RollupActivity;
import dev.mullion.engine.stored.rollup.state.RollupContents;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import dev.mullion.engine.stored.rollup.state.RollupOptions;
import dev.mullion.engine.stored.rollup.state.RollupRegistry;
import dev.mullion.engine.stored.rollup.state.StaleTimes;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Each;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings one rollup up to date. Its new rows are computed aside, and then put in place by one short transaction. */
public final class Refresher {
    private static final Logger LOG = LoggerFactory.getLogger(Refresher.class);
    private static final int MOST_SPANS = 2000;
    private static final int SPANS_IN_A_QUERY = 100;
    private static final long ROWS_IN_A_STEP = 20_000_000;
    private static final int MOST_STEPS = 100;

    private final RollupQueries queries;
    private final RollupRegistry registry;
    private final Exporter exporter;

    /**
     * What a refresh did.
     *
     * @param buckets how many were dirty and had or have rows, or turned out to differ
     */
    public record Outcome(String name, boolean refreshed, long buckets, Duration time) {}

    public Refresher(RollupQueries queries, Exporter exporter) {
        this.queries = queries;
        this.registry = queries.registry();
        this.exporter = exporter;
    }

    /** Refuses options that the query's tables cannot serve. */
    public static void check(RollupOptions options, BucketedQuery shape) {
        if (options.detect() == RollupOptions.Detect.COLUMN) {
            ChangeDetectors.modificationColumn(options, shape.raw());
        }
    }

    /** Refreshes the rollup, unless its {@code refresh_lag} has not passed; a full refresh does not wait for that. */
    public Outcome refresh(Rollup rollup, boolean full, QueryScope scope) {
        return registry.activity(rollup).inTurn(scope, () -> {
            Rollup now = registry.current(rollup.definition());
            return !full && now.contents().youngerThan(now.options().refreshLag())
                    ? new Outcome(rollup.name(), false, 0, Duration.ZERO)
                    : refreshNow(rollup, full, scope);
        });
    }

    /** Refreshes a rollup whose turn the caller holds. */
    public Outcome refreshNow(Rollup rollup, boolean full, QueryScope scope) {
        RollupActivity activity = registry.activity(rollup);
        long started = System.nanoTime();
        try {
            OptionalLong buckets = Attempts.of(() -> {
                try (SharedSnapshots moment = new SharedSnapshots(scope, _source -> true)) {
                    return new Pass(registry.beginRefresh(rollup), full, scope, moment).run();
                }
            });
            exporter.keepInStep(rollup, scope);
            Duration time = Duration.ofNanos(System.nanoTime() - started);
            activity.count(time, false);
            return new Outcome(rollup.name(), buckets.isPresent(), buckets.orElse(0), time);
        } catch (MullionException failure) {
            MullionException cause = scope.reason().orElse(failure);
            activity.count(Duration.ofNanos(System.nanoTime() - started), true);
            if (cause.code() != ErrorCode.CANCELLED) {
                registry.fail(rollup, cause);
            }
            throw cause;
        }
    }

    /** See {@link RollupContents}. */
    private record Extent(long rows, long watermark, long earliest) {}

    /** One refresh. */
    private final class Pass {
        private final long began = Ticks.of(Instant.now().truncatedTo(ChronoUnit.MILLIS));
        private final QueryScope scope;
        private final SharedSnapshots moment;
        private final BucketedQuery shape;
        private final Rollup rollup;
        private final RollupDefinition definition;
        private final RefreshBacklog backlog;
        private final StaleTimes dirt;

        /** The buckets that are computed. */
        private final TickRanges todo;

        Pass(Rollup start, boolean full, QueryScope scope, SharedSnapshots moment) {
            this.scope = scope;
            this.moment = moment;
            registry.activity(start).status(verb(start) + ": finding changes");
            shape = queries.bind(start.definition(), scope);
            rollup = queries.widened(start, shape);
            definition = rollup.definition();
            backlog = RefreshBacklog.searched(queries, rollup, shape, scope, moment);
            dirt = full ? backlog.dirt().plus(StaleTimes.ALL) : backlog.dirt();
            todo = (full ? TickRanges.ALL : backlog.widenedTo(MOST_SPANS)).minus(rollup.frozen());
        }

        /** Gives the count of buckets; empty if nothing was dirty. */
        OptionalLong run() {
            TickRanges dropped = backlog.pastRetention(todo);
            try (Transaction transaction = registry.begin()) {
                if (todo.isEmpty()) {
                    finish(transaction, () -> extentAfter(transaction, 0, List.of()), TickRanges.NONE, dropped);
                    return OptionalLong.empty();
                }
                StagedRows staging = new StagedRows(queries, definition, shape, transaction, backlog.scope());
                List<Difference> differences = compute(staging, transaction);
                TickRanges history = rollup.options().freezeAfter().isPresent()
                        ? TickRanges.NONE
                        : staging.history(todo.minus(shape.grain().touched(dirt.witnessed())), differences);
                TickRanges dirty = shape.grain().touched(dirt.all()).intersect(todo);
                List<Difference> taken = Each.filter(differences, each -> !history.contains(each.tick()));
                TickRanges changed = shape.grain()
                        .holding(taken.stream()
                                .filter(Difference::changed)
                                .map(Difference::tick)
                                .toList());
                transaction.commit();
                TickRanges replaced =
                        changed.widenedTo(MOST_SPANS).intersect(todo).minus(history);
                finish(
                        transaction,
                        () -> extentAfter(transaction, replace(transaction, staging, replaced), taken),
                        changed,
                        dropped.minus(todo).union(history));
                long count = taken.stream()
                        .filter(each -> each.changed() || dirty.contains(each.tick()))
                        .count();
                return count == 0 && dirty.isEmpty() ? OptionalLong.empty() : OptionalLong.of(count);
            }
        }

        private List<Difference> compute(StagedRows staging, Transaction transaction) {
            List<TickRanges> steps = steps();
            long reported = System.nanoTime();
            for (int step = 0; step < steps.size(); step++) {
                String status = verb(rollup) + ": step " + (step + 1) + " of " + steps.size() + ", " + staging.rows()
                        + " rows so far";
                registry.activity(rollup).status(status);
                if (System.nanoTime() - reported > TimeUnit.SECONDS.toNanos(2)) {
                    LOG.info("Rollup {} is {}", rollup.name(), status);
                    reported = System.nanoTime();
                }
                TickRanges ranges = steps.get(step);
                backlog.rawFor(ranges)
                        .ifPresent(raw -> staging.compute(
                                ranges, table -> TableName.of(table).equals(definition.raw()) ? raw : table));
            }
            QueryScope.Registration stop = transaction.stoppedBy(scope);
            try (stop) {
                return staging.compare(todo);
            }
        }

        /** Many ranges go in batches, and all of a large database table in slices of time. */
        private List<TickRanges> steps() {
            long slices = Math.min(MOST_STEPS, shape.raw().rowEstimate().orElse(0) / ROWS_IN_A_STEP + 1);
            if (slices == 1
                    || shape.raw() instanceof PartedTable
                    || !todo.union(rollup.frozen()).equals(TickRanges.ALL)) {
                return todo.batches(SPANS_IN_A_QUERY);
            }
            long first = queries.extreme(shape, Aggregation.MIN, backlog.scope());
            long last = Math.min(definition.now(), queries.extreme(shape, Aggregation.MAX, backlog.scope()));
            List<TickRanges> steps = new ArrayList<>();
            TickRanges left = todo;
            for (int slice = 1; slice < slices && Ticks.isFinite(first) && first < last; slice++) {
                TickRanges before =
                        TickRanges.before(shape.grain().floor(first + (last / slices - first / slices) * slice));
                steps.addAll(left.intersect(before).batches(SPANS_IN_A_QUERY));
                left = left.minus(before);
            }
            // A test for NULL beside a range would keep an index from being used.
            steps.addAll(left.minus(TickRanges.NULLS).batches(SPANS_IN_A_QUERY));
            steps.add(TickRanges.NULLS);
            return steps;
        }

        /** Gives by how many rows the rollup grew. */
        private long replace(Transaction transaction, StagedRows staging, TickRanges ranges) {
            if (ranges.isEmpty()) {
                return 0;
            }
            String within = " WHERE " + ranges.sql(RollupDefinition.TICK);
            long removed = transaction.update("DELETE FROM " + definition.storage() + within);
            return transaction.update("INSERT INTO " + definition.storage() + " SELECT * FROM " + staging.table()
                            + within + " ORDER BY tick")
                    - removed;
        }

        /** Only a bucket that was emptied can move an end inward, and only then are the stored rows searched. */
        private Extent extentAfter(Transaction transaction, long growth, List<Difference> taken) {
            RollupContents before = rollup.contents();
            long now = definition.now();
            List<Long> ticks = taken.stream().anyMatch(Difference::emptied)
                    ? transaction.query(
                            "SELECT unnest([min(tick), max(tick) FILTER (tick <= " + now + ")]) AS found FROM "
                                    + definition.storage() + " WHERE tick > " + Ticks.NULL,
                            row -> row.getObject(1) == null ? Ticks.NULL : row.getLong(1))
                    : Stream.concat(
                                    taken.stream().map(Difference::tick),
                                    Stream.of(before.earliest(), before.watermark())
                                            .filter(tick -> tick >= before.earliest()))
                            .toList();
            long earliest = ticks.stream().filter(tick -> tick != Ticks.NULL).reduce(Ticks.END, Math::min);
            long newest = ticks.stream().filter(tick -> tick <= now).reduce(Ticks.MINUS_INFINITY, Math::max);
            return new Extent(before.rows() + growth, shape.grain().floor(newest), earliest);
        }

        private void finish(Transaction transaction, Supplier<Extent> write, TickRanges changed, TickRanges kept) {
            moment.close();
            scope.check();
            TickRanges history = rollup.contents()
                    .history()
                    .union(backlog.buckets())
                    .minus(todo)
                    .union(kept);
            String gap = backlog.gap().orElse("");
            registry.endRefresh(
                    rollup,
                    transaction,
                    () -> {
                        Extent extent = write.get();
                        backlog.saveFingerprints(transaction);
                        return new RollupContents(
                                began,
                                extent.rows(),
                                extent.watermark(),
                                extent.earliest(),
                                history,
                                gap,
                                backlog.notes());
                    },
                    dirt.plus(StaleTimes.marking(backlog.buckets())),
                    changed);
            try {
                backlog.acknowledge();
            } catch (MullionException failure) {
                scope.warn("the change log of " + rollup.name() + " was not emptied, and will be read again: "
                        + failure.detail());
            }
        }

        private static String verb(Rollup rollup) {
            return rollup.contents().loaded() ? "refreshing" : "loading";
        }
    }
}
