package dev.mullion.engine.stored.rollup.refresh;

import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.scope.SharedSnapshots;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.rollup.shape.BucketedQuery;
import dev.mullion.engine.stored.rollup.state.Rollup;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import dev.mullion.plan.Column;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The stored rows of the buckets that are up to date, and new rows for the others.
 *
 * @param standIn present when the rows answer a query on the raw table; else this is {@code rollups.name_live}
 */
public record LiveRollup(RollupQueries queries, RollupDefinition definition, long rows, Optional<StandIn> standIn)
        implements RollupTable {
    public static final String SUFFIX = "_live";

    /**
     * What a query on the raw table asks of the rows. They have all stored columns, and none comes from history.
     *
     * @param shape the rollup's query as it was bound to plan this one, which runs once
     * @param window the times of the raw rows that count
     * @param staleness how old a refresh may be for its rows to be taken as they are
     * @param notBefore the query's plan is wrong for a bucket before this tick
     */
    public record StandIn(BucketedQuery shape, TickRanges window, Duration staleness, long notBefore) {}

    public static LiveRollup of(RollupQueries queries, Rollup rollup, Optional<StandIn> standIn) {
        return new LiveRollup(queries, rollup.definition(), rollup.contents().rows(), standIn);
    }

    @Override
    public String name() {
        return definition.name() + SUFFIX;
    }

    @Override
    public List<Column> columns() {
        return standIn.isPresent() ? definition.columns() : definition.selectedColumns();
    }

    @Override
    public boolean isGuessed(int column) {
        return true;
    }

    @Override
    public Reading read(QueryScope scope) {
        return new LiveReading(this, scope.moment().map(SharedSnapshots::began).orElseGet(System::nanoTime));
    }

    @Override
    public boolean readsSources() {
        return true;
    }
}
