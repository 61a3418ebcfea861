package dev.mullion.engine.rollup.refresh;

import dev.mullion.dialects.plan.Aggregation;
import dev.mullion.engine.error.Attempts;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.range.Ranges;
import dev.mullion.engine.range.Ticks;
import dev.mullion.engine.rollup.refresh.Staging.Difference;
import dev.mullion.engine.rollup.shape.Bucketed;
import dev.mullion.engine.rollup.state.Activity;
import dev.mullion.engine.rollup.state.Contents;
import dev.mullion.engine.rollup.state.Definition;
import dev.mullion.engine.rollup.state.Dirt;
import dev.mullion.engine.rollup.state.Options;
import dev.mullion.engine.rollup.state.Registry;
import dev.mullion.engine.rollup.state.Rollup;
import dev.mullion.engine.source.Moment;
import dev.mullion.engine.source.PartedTable;
import dev.mullion.engine.source.QueryScope;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.Transaction;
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

    private final Queries queries;
    private final Registry registry;
    private final Exporter exporter;

    /**
     * What a refresh did.
     *
     * @param buckets how many were dirty and had or have rows, or turned out to differ
     */
    public record Outcome(String name, boolean refreshed, long buckets, Duration time) {}

    public Refresher(Queries queries, Exporter exporter) {
        this.queries = queries;
        this.registry = queries.registry();
        this.exporter = exporter;
    }

    /** Refuses options that the query's tables cannot serve. */
    public static void check(Options options, Bucketed shape) {
        if (options.detect() == Options.Detect.COLUMN) {
            Detectors.modificationColumn(options, shape.raw());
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
        Activity activity = registry.activity(rollup);
        long started = System.nanoTime();
        try {
            OptionalLong buckets = Attempts.of(() -> {
                try (Moment moment = new Moment(scope, _source -> true)) {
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

    /** See {@link Contents}. */
    private record Extent(long rows, long watermark, long earliest) {}

    /** One refresh. */
    private final class Pass {
        private final long began = Ticks.of(Instant.now().truncatedTo(ChronoUnit.MILLIS));
        private final QueryScope scope;
        private final Moment moment;
        private final Bucketed shape;
        private final Rollup rollup;
        private final Definition definition;
        private final Backlog backlog;
        private final Dirt dirt;

        /** The buckets that are computed. */
        private final Ranges todo;

        Pass(Rollup start, boolean full, QueryScope scope, Moment moment) {
            this.scope = scope;
            this.moment = moment;
            registry.activity(start).status(verb(start) + ": finding changes");
            shape = queries.bind(start.definition(), scope);
            rollup = queries.widened(start, shape);
            definition = rollup.definition();
            backlog = Backlog.searched(queries, rollup, shape, scope, moment);
            dirt = full ? backlog.dirt().plus(Dirt.ALL) : backlog.dirt();
            todo = (full ? Ranges.ALL : backlog.widenedTo(MOST_SPANS)).minus(rollup.frozen());
        }

        /** Gives the count of buckets; empty if nothing was dirty. */
        OptionalLong run() {
            Ranges dropped = backlog.pastRetention(todo);
            try (Transaction transaction = registry.begin()) {
                if (todo.isEmpty()) {
                    finish(transaction, () -> extentAfter(transaction, 0, List.of()), Ranges.NONE, dropped);
                    return OptionalLong.empty();
                }
                Staging staging = new Staging(queries, definition, shape, transaction, backlog.scope());
                List<Difference> differences = compute(staging, transaction);
                Ranges history = rollup.options().freezeAfter().isPresent()
                        ? Ranges.NONE
                        : staging.history(todo.minus(shape.grain().touched(dirt.witnessed())), differences);
                Ranges dirty = shape.grain().touched(dirt.all()).intersect(todo);
                List<Difference> taken = differences.stream()
                        .filter(each -> !history.contains(each.tick()))
                        .toList();
                Ranges changed = shape.grain()
                        .holding(taken.stream()
                                .filter(Difference::changed)
                                .map(Difference::tick)
                                .toList());
                transaction.commit();
                Ranges replaced = changed.widenedTo(MOST_SPANS).intersect(todo).minus(history);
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

        private List<Difference> compute(Staging staging, Transaction transaction) {
            List<Ranges> steps = steps();
            long reported = System.nanoTime();
            for (int step = 0; step < steps.size(); step++) {
                String status = verb(rollup) + ": step " + (step + 1) + " of " + steps.size() + ", " + staging.rows()
                        + " rows so far";
                registry.activity(rollup).status(status);
                if (System.nanoTime() - reported > TimeUnit.SECONDS.toNanos(2)) {
                    LOG.info("Rollup {} is {}", rollup.name(), status);
                    reported = System.nanoTime();
                }
                Ranges ranges = steps.get(step);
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
        private List<Ranges> steps() {
            long slices = Math.min(MOST_STEPS, shape.raw().rowEstimate().orElse(0) / ROWS_IN_A_STEP + 1);
            if (slices == 1
                    || shape.raw() instanceof PartedTable
                    || !todo.union(rollup.frozen()).equals(Ranges.ALL)) {
                return todo.batches(SPANS_IN_A_QUERY);
            }
            long first = queries.extreme(shape, Aggregation.MIN, backlog.scope());
            long last = Math.min(definition.now(), queries.extreme(shape, Aggregation.MAX, backlog.scope()));
            List<Ranges> steps = new ArrayList<>();
            Ranges left = todo;
            for (int slice = 1; slice < slices && Ticks.isFinite(first) && first < last; slice++) {
                Ranges before = Ranges.before(shape.grain().floor(first + (last / slices - first / slices) * slice));
                steps.addAll(left.intersect(before).batches(SPANS_IN_A_QUERY));
                left = left.minus(before);
            }
            // A test for NULL beside a range would keep an index from being used.
            steps.addAll(left.minus(Ranges.NULLS).batches(SPANS_IN_A_QUERY));
            steps.add(Ranges.NULLS);
            return steps;
        }

        /** Gives by how many rows the rollup grew. */
        private long replace(Transaction transaction, Staging staging, Ranges ranges) {
            if (ranges.isEmpty()) {
                return 0;
            }
            String within = " WHERE " + ranges.sql(Definition.TICK);
            long removed = transaction.update("DELETE FROM " + definition.storage() + within);
            return transaction.update("INSERT INTO " + definition.storage() + " SELECT * FROM " + staging.table()
                            + within + " ORDER BY tick")
                    - removed;
        }

        /** Only a bucket that was emptied can move an end inward, and only then are the stored rows searched. */
        private Extent extentAfter(Transaction transaction, long growth, List<Difference> taken) {
            Contents before = rollup.contents();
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

        private void finish(Transaction transaction, Supplier<Extent> write, Ranges changed, Ranges kept) {
            moment.close();
            scope.check();
            Ranges history = rollup.contents()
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
                        return new Contents(
                                began,
                                extent.rows(),
                                extent.watermark(),
                                extent.earliest(),
                                history,
                                gap,
                                backlog.notes());
                    },
                    dirt.plus(Dirt.marking(backlog.buckets())),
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
