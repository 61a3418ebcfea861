package dev.mullion.engine.rollup.refresh;

import dev.mullion.dialects.plan.Table;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.range.Ranges;
import dev.mullion.engine.rollup.shape.Bucketed;
import dev.mullion.engine.rollup.state.Activity;
import dev.mullion.engine.rollup.state.Definition;
import dev.mullion.engine.rollup.state.Dirt;
import dev.mullion.engine.rollup.state.Rollup;
import dev.mullion.engine.source.QueryScope;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.Rows;
import dev.mullion.engine.store.StoreTable;
import dev.mullion.engine.store.Transaction;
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
    private final Queries queries;
    private final Definition definition;
    private final Rollup first;
    private final Supplier<Dirt> dealtWith;
    private final Ranges window;

    /** No snapshot of a source is older than {@code began}, a {@link System#nanoTime}. */
    LiveReading(LiveRollup table, long began) {
        this.table = table;
        this.queries = table.queries();
        this.definition = table.definition();
        Activity activity = queries.registry().activity(RollupTable.loaded(queries.registry(), definition));
        this.dealtWith = () -> activity.dealtWithSince(began);
        this.first = queries.registry().current(definition);
        this.window = table.standIn().map(LiveRollup.StandIn::window).orElse(Ranges.ALL);
    }

    @Override
    public String query(Transaction transaction, QueryScope outer) {
        QueryScope scope = outer.nested();
        // The first read takes the snapshot, which must not be later than the last look at the logs.
        transaction.query("SELECT 1 FROM rollups LIMIT 1", row -> true);
        Bucketed shape =
                table.standIn().map(LiveRollup.StandIn::shape).orElseGet(() -> queries.bind(definition, scope));
        if (!Queries.commonTypes(definition, shape).equals(definition.storedTypes())) {
            queries.registry()
                    .activity(first)
                    .inTurn(scope, () -> queries.widened(queries.registry().current(definition), shape));
            throw MullionException.passing(
                    ErrorCode.TYPE_MISMATCH,
                    "the columns of rollup " + definition.name() + " have taken other types; run the query again");
        }
        boolean asStored = table.standIn()
                .filter(standIn -> first.contents().youngerThan(standIn.staleness()))
                .isPresent();
        String rows = asStored ? asStored(shape, transaction, scope) : upToDate(shape, transaction, scope);
        table.standIn().ifPresent(standIn -> requireNoneBefore(standIn.notBefore(), rows, transaction));
        return "SELECT " + Rows.names(table.columns().size()) + " FROM (" + rows + ")";
    }

    private String asStored(Bucketed shape, Transaction transaction, QueryScope scope) {
        Rollup now = queries.registry().current(definition);
        Ranges fresh = inWindow(now.dirt().all().union(unfit(now)));
        return fresh.isEmpty()
                ? stored(fresh)
                : stored(fresh) + and(compute(shape, fresh, Optional.of(shape.raw()), transaction, scope), fresh);
    }

    private String upToDate(Bucketed shape, Transaction transaction, QueryScope scope) {
        Backlog backlog = Backlog.known(queries, first, shape, scope);
        Ranges fresh = outdated(backlog);
        if (fresh.isEmpty()) {
            return stored(fresh);
        }
        boolean followed =
                !first.watched().isEmpty() || !definition.dependencies().isEmpty();
        for (int tries = 1; ; tries++) {
            fresh = allowed(tries > TRIES ? Ranges.ALL : fresh.widenedTo(SPANS_IN_A_QUERY));
            Staging staging = compute(shape, fresh, backlog.rawFor(fresh), transaction, scope);
            backlog = followed ? Backlog.known(queries, first, shape, scope) : backlog;
            Ranges now = followed ? outdated(backlog) : fresh;
            if (fresh.covers(now) || tries > TRIES) {
                Ranges replaced = fresh.minus(history(staging, fresh, backlog));
                return stored(replaced) + and(staging, replaced);
            }
            fresh = fresh.union(now);
        }
    }

    private Ranges outdated(Backlog backlog) {
        Ranges buckets = backlog.buckets().union(dealtWith.get().all());
        if (table.standIn().isEmpty()) {
            return allowed(buckets);
        }
        return allowed(backlog.gap().isPresent() ? Ranges.ALL : buckets.union(unfit(backlog.rollup())));
    }

    /** The buckets that cannot stand for the raw rows in the window: history, and those that the window cuts. */
    private Ranges unfit(Rollup now) {
        Ranges cut = definition.grain().touched(window.complement());
        return cut.union(first.contents().history()).union(now.contents().history());
    }

    private Ranges allowed(Ranges ranges) {
        return table.standIn().isPresent()
                ? inWindow(ranges)
                : definition.grain().touched(ranges).minus(first.frozen());
    }

    private Ranges inWindow(Ranges ranges) {
        return definition.grain().touched(ranges).intersect(definition.grain().touched(window));
    }

    /** The live form keeps what a refresh would. */
    private Ranges history(Staging staging, Ranges fresh, Backlog backlog) {
        Ranges unwitnessed = fresh.minus(
                definition.grain().touched(backlog.dirt().plus(dealtWith.get()).witnessed()));
        return table.standIn().isPresent() || first.options().freezeAfter().isPresent() || unwitnessed.isEmpty()
                ? Ranges.NONE
                : staging.history(unwitnessed, staging.compare(unwitnessed));
    }

    private Staging compute(
            Bucketed shape, Ranges buckets, Optional<Table> raw, Transaction transaction, QueryScope scope) {
        Staging staging = new Staging(queries, definition, shape, transaction, scope);
        raw.ifPresent(rows ->
                staging.compute(buckets.widenedTo(SPANS_IN_A_QUERY).intersect(window), read -> {
                    if (read instanceof StoredRollup below) {
                        return new LiveRollup(queries, below.definition(), below.rows(), Optional.empty());
                    }
                    return TableName.of(read).equals(definition.raw()) ? rows : read;
                }));
        return staging;
    }

    private String stored(Ranges except) {
        return "SELECT * FROM " + definition.storage() + " WHERE "
                + definition.grain().touched(window).minus(except).sql(Definition.TICK);
    }

    private static String and(Staging staging, Ranges buckets) {
        return " UNION ALL SELECT * FROM " + staging.table() + " WHERE " + buckets.sql(Definition.TICK);
    }

    private void requireNoneBefore(long tick, String rows, Transaction transaction) {
        Ranges early = Ranges.before(tick);
        if (!early.isEmpty()
                && !transaction
                        .query(
                                "SELECT 1 FROM (" + rows + ") WHERE " + early.sql(Definition.TICK) + " LIMIT 1",
                                row -> true)
                        .isEmpty()) {
            throw new MullionException(
                    ErrorCode.UNSUPPORTED,
                    "rollup " + definition.name()
                            + " cannot answer for a new row from before its zone's present offsets;"
                            + " REFRESH it, or SET rollup_rewrite = 'never'");
        }
    }
}
