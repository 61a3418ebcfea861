package dev.mullion.engine.plan.physical;

import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.plan.place.Remote;
import dev.mullion.engine.run.Feed;
import dev.mullion.engine.source.Fragment;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.JoinKeys;
import dev.mullion.plan.PickedColumns;
import dev.mullion.plan.type.Kind;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/**
 * A whole plan that only joins two sources' rows on equal columns, one side being small. It computes no value, so it
 * needs no executor, whose start and whose two copies of every row would be most of its cost.
 *
 * @param columns of the join, for each of the result
 */
public record Lookup(Join join, Side large, Side small, List<Integer> columns) {
    /**
     * One input of the join.
     *
     * @param offset where its columns start among the join's
     */
    public record Side(Remote remote, List<Integer> keys, int offset) {
        public boolean has(int column) {
            return column >= offset && column < offset + remote.getRowType().getFieldCount();
        }
    }

    /** The plan as a look-up, if it is one. It is run so only if the small side then fits its queue. */
    public static Optional<Lookup> of(RelNode plan) {
        PickedColumns picked = PickedColumns.of(plan);
        return picked.from() instanceof Join join ? of(join, picked.columns()) : Optional.empty();
    }

    /** Whether a row of the large side comes out even if it has no match. */
    public boolean isOuter() {
        return join.getJoinType() == JoinRelType.LEFT;
    }

    private static Optional<Lookup> of(Join join, List<Integer> columns) {
        boolean inner = join.getJoinType() == JoinRelType.INNER;
        List<JoinKeys.Pair> pairs = JoinKeys.of(join);
        if ((!inner && join.getJoinType() != JoinRelType.LEFT)
                || pairs.isEmpty()
                || pairs.size() < Expressions.conjuncts(join.getCondition()).size()) {
            return Optional.empty();
        }
        Optional<Side> left = side(join.getLeft(), pairs, JoinKeys.Pair::left, 0);
        Optional<Side> right = side(
                join.getRight(),
                pairs,
                JoinKeys.Pair::right,
                join.getLeft().getRowType().getFieldCount());
        if (left.isEmpty() || right.isEmpty()) {
            return Optional.empty();
        }
        Lookup lookup = inner && isSmaller(left.get().remote(), right.get().remote())
                ? new Lookup(join, right.get(), left.get(), columns)
                : new Lookup(join, left.get(), right.get(), columns);
        Remote small = lookup.small().remote();
        return small.keyFilters().isEmpty() && RowEstimates.of(small) <= Feed.MAX_ROWS
                ? Optional.of(lookup)
                : Optional.empty();
    }

    /** A side that waits for the other's keys cannot be read first. */
    private static boolean isSmaller(Remote one, Remote other) {
        return !other.keyFilters().isEmpty()
                || (one.keyFilters().isEmpty() && RowEstimates.of(one) < RowEstimates.of(other));
    }

    private static Optional<Side> side(
            RelNode input, List<JoinKeys.Pair> pairs, Function<JoinKeys.Pair, RexNode> key, int offset) {
        List<Integer> keys = pairs.stream()
                .map(key)
                .filter(value -> isEqualAsObject(Kind.of(value.getType())))
                .flatMap(value -> JoinKeys.column(value).stream().boxed())
                .toList();
        return keys.size() == pairs.size()
                        && input instanceof Remote remote
                        && remote.fragment() instanceof Fragment.Streamed
                ? Optional.of(new Side(remote, keys, offset))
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
