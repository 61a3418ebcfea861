package dev.mullion.engine.stored.rollup.refresh;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.store.StoreRows;
import dev.mullion.engine.store.Transaction;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.engine.stored.rollup.shape.BucketedQuery;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Plans;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Values;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Newly computed rows of a rollup, in a temporary table of one transaction. */
final class StagedRows {
    private static final AtomicLong NUMBERS = new AtomicLong();

    private final RollupQueries queries;
    private final RollupDefinition definition;
    private final BucketedQuery shape;
    private final Transaction transaction;
    private final QueryScope scope;
    private final String table = "staged_" + NUMBERS.incrementAndGet();
    private long rows;

    /** How one bucket's new rows compare with its stored ones. */
    record Difference(long tick, boolean emptied, boolean changed) {}

    StagedRows(
            RollupQueries queries,
            RollupDefinition definition,
            BucketedQuery shape,
            Transaction transaction,
            QueryScope scope) {
        this.queries = queries;
        this.definition = definition;
        this.shape = shape;
        this.transaction = transaction;
        this.scope = scope;
        transaction.update("CREATE TEMPORARY TABLE " + table + " " + definition.storedColumns());
    }

    String table() {
        return table;
    }

    long rows() {
        return rows;
    }

    /** Adds what the query gives for the raw rows in the ranges, each table being read as the function says. */
    void compute(TickRanges ranges, UnaryOperator<SourceTable> tables) {
        RelNode plan = shape.over(ranges, tables);
        List<RelDataType> types = definition.storedTypes();
        List<RexNode> fitted =
                Each.index(types.size(), index -> Expressions.cast(Expressions.column(plan, index), types.get(index)));
        TickRanges buckets = shape.grain().touched(ranges);
        queries.run(Plans.project(plan, fitted, plan.getRowType().getFieldNames()), scope, batch -> {
            long[] ticks = new long[batch.size()];
            Arrays.setAll(ticks, row -> tick(batch.get(row, definition.bucket()), buckets));
            StoreRows.stage(transaction, table, batch, ticks);
            rows += ticks.length;
        });
    }

    /** One difference for each bucket of the ranges that has stored or new rows. */
    List<Difference> compare(TickRanges ranges) {
        String within = " WHERE " + ranges.sql(RollupDefinition.TICK);
        return transaction.query(
                "SELECT tick, max(added) = 0, bool_or(added <> kept) FROM (SELECT tick, sum(side) AS added, sum(1 - side) AS kept"
                        + " FROM (SELECT *, 0 AS side FROM " + definition.storage() + within
                        + " UNION ALL SELECT *, 1 FROM " + table + within
                        + ") GROUP BY tick, "
                        + StoreRows.names(definition.types().size()) + ") GROUP BY tick",
                row -> new Difference(row.getLong(1), row.getBoolean(2), row.getBoolean(3)));
    }

    /** Of the buckets in which no trigger saw a change, those that must stay since the source has dropped their rows. */
    TickRanges history(TickRanges unwitnessed, List<Difference> differences) {
        List<Long> emptied = differences.stream()
                .filter(difference -> difference.emptied()
                        && difference.tick() != Ticks.NULL
                        && unwitnessed.contains(difference.tick()))
                .map(Difference::tick)
                .toList();
        if (emptied.isEmpty()) {
            return TickRanges.NONE;
        }
        long oldest = queries.extreme(shape, Aggregation.MIN, scope);
        TickRanges older =
                TickRanges.before(oldest == Ticks.END ? oldest : shape.grain().floor(oldest));
        return shape.grain().holding(emptied).intersect(older).widenedTo(1).intersect(unwitnessed);
    }

    /** A row outside the ranges would stand beside the stored rows of its bucket, and be counted twice. */
    private long tick(@Nullable Object start, TickRanges buckets) {
        long tick = definition.tickOf(start);
        if (!buckets.contains(tick)) {
            throw ErrorCode.INTERNAL.error("rollup " + definition.name() + " was given the bucket "
                    + (start == null ? "NULL" : Values.text(start))
                    + ", which it did not ask for; its source and Java may disagree on the rules of "
                    + shape.grain().zone());
        }
        return tick;
    }
}
