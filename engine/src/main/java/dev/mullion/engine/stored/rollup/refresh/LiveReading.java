package dev.mullion.engine.stored.rollup.refresh;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.StoreRows;
import dev.mullion.engine.store.StoreTable;
import dev.mullion.engine.store.Transaction;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.rollup.shape.BucketedQuery;
import dev.mullion.engine.stored.rollup.state.Rollup;
import dev.mullion.engine.stored.rollup.state.RollupActivity;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import dev.mullion.engine.stored.rollup.state.StaleTimes;
import dev.mullion.plan.SourceTable;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One query's rows of a live form. The fresh buckets come from one query on the raw table. With triggers, the log is
 * then read again, and if it names no further bucket, the stored ones too were right when that query ran. So the whole
 * is the raw table's answer at one moment, and a row that moves between buckets is never counted in both or in neither.
 */
final class LiveReading implements StoreTable.Reading {
    private static final int SPANS_IN_A_QUERY = 100;

    /** After this many tries that writers have overtaken, every bucket is computed. */
    private static final int TRIES = 3;

    private final LiveRollup table;
    private final RollupQueries queries;
    private final RollupDefinition definition;
    private final Rollup first;
    private final Supplier<StaleTimes> dealtWith;
    private final TickRanges window;

    /** No snapshot of a source is older than {@code began}, a {@link System#nanoTime}. */
    LiveReading(LiveRollup table, long began) {
        this.table = table;
        this.queries = table.queries();
        this.definition = table.definition();
        RollupActivity activity = queries.registry().activity(RollupTable.loaded(queries.registry(), definition));
        this.dealtWith = () -> activity.dealtWithSince(began);
        this.first = queries.registry().current(definition);
        this.window = table.standIn().map(LiveRollup.StandIn::window).orElse(TickRanges.ALL);
    }

    @Override
    public String query(Transaction transaction, QueryScope outer) {
        QueryScope scope = outer.nested();
        // The first read takes the snapshot, which must not be later than the last look at the logs.
        transaction.query("SELECT 1 FROM rollups LIMIT 1", row -> true);
        BucketedQuery shape =
                table.standIn().map(LiveRollup.StandIn::shape).orElseGet(() -> queries.bind(definition, scope));
        if (!RollupQueries.commonTypes(definition, shape).equals(definition.storedTypes())) {
            queries.registry()
                    .activity(first)
                    .inTurn(scope, () -> queries.widened(queries.registry().current(definition), shape));
            throw ErrorCode.TYPE_MISMATCH.passing(
                    "the columns of rollup " + definition.name() + " have taken other types; run the query again");
        }
        boolean asStored = table.standIn()
                .filter(standIn -> first.contents().youngerThan(standIn.staleness()))
                .isPresent();
        String rows = asStored ? asStored(shape, transaction, scope) : upToDate(shape, transaction, scope);
        table.standIn().ifPresent(standIn -> requireNoneBefore(standIn.notBefore(), rows, transaction));
        return "SELECT " + StoreRows.names(table.columns().size()) + " FROM (" + rows + ")";
    }

    private String asStored(BucketedQuery shape, Transaction transaction, QueryScope scope) {
        Rollup now = queries.registry().current(definition);
        TickRanges fresh = inWindow(now.dirt().all().union(unfit(now)));
        return fresh.isEmpty()
                ? stored(fresh)
                : stored(fresh) + and(compute(shape, fresh, Optional.of(shape.raw()), transaction, scope), fresh);
    }

    private String upToDate(BucketedQuery shape, Transaction transaction, QueryScope scope) {
        RefreshBacklog backlog = RefreshBacklog.known(queries, first, shape, scope);
        TickRanges fresh = outdated(backlog);
        if (fresh.isEmpty()) {
            return stored(fresh);
        }
        boolean followed =
                !first.watched().isEmpty() || !definition.dependencies().isEmpty();
        for (int tries = 1; ; tries++) {
            fresh = allowed(tries > TRIES ? TickRanges.ALL : fresh.widenedTo(SPANS_IN_A_QUERY));
            StagedRows staging = compute(shape, fresh, backlog.rawFor(fresh), transaction, scope);
            backlog = followed ? RefreshBacklog.known(queries, first, shape, scope) : backlog;
            TickRanges now = followed ? outdated(backlog) : fresh;
            if (fresh.covers(now) || tries > TRIES) {
                TickRanges replaced = fresh.minus(history(staging, fresh, backlog));
                return stored(replaced) + and(staging, replaced);
            }
            fresh = fresh.union(now);
        }
    }

    private TickRanges outdated(RefreshBacklog backlog) {
        TickRanges buckets = backlog.buckets().union(dealtWith.get().all());
        if (table.standIn().isEmpty()) {
            return allowed(buckets);
        }
        return allowed(backlog.gap().isPresent() ? TickRanges.ALL : buckets.union(unfit(backlog.rollup())));
    }

    /** The buckets that cannot stand for the raw rows in the window: history, and those that the window cuts. */
    private TickRanges unfit(Rollup now) {
        TickRanges cut = definition.grain().touched(window.complement());
        return cut.union(first.contents().history()).union(now.contents().history());
    }

    private TickRanges allowed(TickRanges ranges) {
        return table.standIn().isPresent()
                ? inWindow(ranges)
                : definition.grain().touched(ranges).minus(first.frozen());
    }

    private TickRanges inWindow(TickRanges ranges) {
        return definition.grain().touched(ranges).intersect(definition.grain().touched(window));
    }

    /** The live form keeps what a refresh would. */
    private TickRanges history(StagedRows staging, TickRanges fresh, RefreshBacklog backlog) {
        TickRanges unwitnessed = fresh.minus(
                definition.grain().touched(backlog.dirt().plus(dealtWith.get()).witnessed()));
        return table.standIn().isPresent() || first.options().freezeAfter().isPresent() || unwitnessed.isEmpty()
                ? TickRanges.NONE
                : staging.history(unwitnessed, staging.compare(unwitnessed));
    }

    private StagedRows compute(
            BucketedQuery shape,
            TickRanges buckets,
            Optional<SourceTable> raw,
            Transaction transaction,
            QueryScope scope) {
        StagedRows staging = new StagedRows(queries, definition, shape, transaction, scope);
        raw.ifPresent(rows ->
                staging.compute(buckets.widenedTo(SPANS_IN_A_QUERY).intersect(window), read -> {
                    if (read instanceof StoredRollup below) {
                        return new LiveRollup(queries, below.definition(), below.rows(), Optional.empty());
                    }
                    return TableName.of(read).equals(definition.raw()) ? rows : read;
                }));
        return staging;
    }

    private String stored(TickRanges except) {
        return "SELECT * FROM " + definition.storage() + " WHERE "
                + definition.grain().touched(window).minus(except).sql(RollupDefinition.TICK);
    }

    private static String and(StagedRows staging, TickRanges buckets) {
        return " UNION ALL SELECT * FROM " + staging.table() + " WHERE " + buckets.sql(RollupDefinition.TICK);
    }

    private void requireNoneBefore(long tick, String rows, Transaction transaction) {
        TickRanges early = TickRanges.before(tick);
        if (!early.isEmpty()
                && !transaction
                        .query(
                                "SELECT 1 FROM (" + rows + ") WHERE " + early.sql(RollupDefinition.TICK) + " LIMIT 1",
                                row -> true)
                        .isEmpty()) {
            throw ErrorCode.UNSUPPORTED.error("rollup " + definition.name()
                    + " cannot answer for a new row from before its zone's present offsets;"
                    + " REFRESH it, or SET rollup_rewrite = 'never'");
        }
    }
}
