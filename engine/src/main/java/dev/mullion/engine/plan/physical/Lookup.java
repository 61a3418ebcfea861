package dev.mullion.engine.plan.physical;

import dev.mullion.dialects.write.NamedRelation;
import dev.mullion.engine.batch.Batch;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.JoinKeys;
import dev.mullion.plan.PickedColumns;
import dev.mullion.plan.Plans;
import dev.mullion.plan.type.Kind;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/**
 * A query that only joins two inputs on equal columns, one side being small. It computes no value, so it needs no
 * executor, whose start and whose two copies of every row would be most of its cost.
 *
 * @param outer whether a row of the large side comes out even if it has no match
 * @param columns of the join, for each of the result
 */
public record Lookup(boolean outer, Side large, Side small, List<Integer> columns) {
    /**
     * One input of the join.
     *
     * @param offset where its columns start among the join's
     */
    public record Side(ExecutorQuery.Input input, List<Integer> keys, int offset) {
        public boolean has(int column) {
            return column >= offset
                    && column < offset + Plans.width(input.step().operator());
        }
    }

    /** A query's body as a look-up, if it is one. */
    static Optional<Lookup> of(RelNode body, List<ExecutorQuery.Input> inputs) {
        PickedColumns picked = PickedColumns.of(body);
        return picked.from() instanceof Join join
                        && inputs.size() == 2
                        && join.getInputs().stream().allMatch(NamedRelation.class::isInstance)
                ? of(join, inputs, picked.columns())
                : Optional.empty();
    }

    private static Optional<Lookup> of(Join join, List<ExecutorQuery.Input> inputs, List<Integer> columns) {
        boolean inner = join.getJoinType() == JoinRelType.INNER;
        List<JoinKeys.Pair> pairs = JoinKeys.of(join);
        if ((!inner && join.getJoinType() != JoinRelType.LEFT)
                || pairs.isEmpty()
                || pairs.size() < Expressions.conjuncts(join.getCondition()).size()) {
            return Optional.empty();
        }
        Optional<Side> left = side(inputs.get(0), pairs, JoinKeys.Pair::left, 0);
        Optional<Side> right = side(inputs.get(1), pairs, JoinKeys.Pair::right, Plans.width(join.getLeft()));
        if (left.isEmpty() || right.isEmpty()) {
            return Optional.empty();
        }
        Lookup lookup = inner && isSmaller(inputs.get(0), inputs.get(1))
                ? new Lookup(false, right.get(), left.get(), columns)
                : new Lookup(!inner, left.get(), right.get(), columns);
        ExecutorQuery.Input small = lookup.small().input();
        return small.keyFilters().isEmpty() && small.estimatedRows() <= ExecutorQuery.QUEUED_BATCHES * Batch.MAX_ROWS
                ? Optional.of(lookup)
                : Optional.empty();
    }

    /** A side that waits for the other's keys cannot be read first. */
    private static boolean isSmaller(ExecutorQuery.Input one, ExecutorQuery.Input other) {
        return !other.keyFilters().isEmpty()
                || (one.keyFilters().isEmpty() && one.estimatedRows() < other.estimatedRows());
    }

    private static Optional<Side> side(
            ExecutorQuery.Input input, List<JoinKeys.Pair> pairs, Function<JoinKeys.Pair, RexNode> key, int offset) {
        List<Integer> keys = pairs.stream()
                .map(key)
                .filter(value -> isEqualAsObject(Kind.of(value.getType())))
                .flatMap(value -> JoinKeys.column(value).stream().boxed())
                .toList();
        return keys.size() == pairs.size() && input.isFed()
                ? Optional.of(new Side(input, keys, offset))
                : Optional.empty();
    }

    /** Whether Java's equality of the kind's values is SQL's. */
    private static boolean isEqualAsObject(Kind kind) {
        return switch (kind.carrier()) {
            case BOOLEAN, INTEGER, BIGINT, TEXT, DATE, TIME, TIMESTAMP, INSTANT -> kind.equalsAsCarried();
            case DECIMAL, REAL, DOUBLE, BINARY -> false;
        };
    }
}
