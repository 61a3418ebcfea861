package dev.mullion.plan;

import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * One window function with its window.
 *
 * @param arguments each a reference to an input column, or a {@link Constant} where the function asks for one
 * @param label how EXPLAIN shows it, such as {@code ROLLING SUM(x) OVER 3 ROWS SORT t↑ PER k AS total}; empty to have
 *     it shown as SQL
 */
public record WindowCall(
        Aggregation function,
        List<RexNode> arguments,
        boolean distinct,
        boolean ignoreNulls,
        List<Integer> partition,
        List<SortKey> order,
        Frame frame,
        String name,
        String label) {
    public WindowCall {
        arguments = List.copyOf(arguments);
        partition = List.copyOf(partition);
        order = List.copyOf(order);
    }

    /** A call that has no DISTINCT, no IGNORE NULLS and no label. */
    public static WindowCall plain(
            Aggregation function,
            List<RexNode> arguments,
            List<Integer> partition,
            List<SortKey> order,
            Frame frame,
            String name) {
        return new WindowCall(function, arguments, false, false, partition, order, frame, name, "");
    }

    public RelDataType type() {
        return function.resultType(Expressions.types(arguments));
    }

    /** The input columns that partition and order the rows. */
    public ImmutableBitSet keys() {
        return ImmutableBitSet.of(partition).union(ImmutableBitSet.of(Each.map(order, SortKey::column)));
    }

    /** The first sort key that can differ within a partition. */
    public Optional<SortKey> leadingKey() {
        return order.stream().filter(key -> !partition.contains(key.column())).findFirst();
    }

    /** Whether each row says how far away the row is whose value it takes. */
    public boolean computesOffset() {
        return !function.aggregates() && arguments.size() > 1 && !Constant.is(arguments.get(1));
    }

    /** The input columns that the call reads. */
    public ImmutableBitSet inputs() {
        return RelOptUtil.InputFinder.bits(arguments, null).union(keys()).union(ImmutableBitSet.of(frame.inputs()));
    }

    public WindowCall renumber(IntUnaryOperator index) {
        return new WindowCall(
                function,
                Each.map(arguments, node -> Expressions.renumber(node, index)),
                distinct,
                ignoreNulls,
                Each.map(partition, index::applyAsInt),
                Each.map(order, key -> key.renumber(index)),
                frame.renumber(index),
                name,
                label);
    }
}
