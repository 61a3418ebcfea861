package dev.mullion.plan;

import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * One aggregate of a {@link Grouping}.
 *
 * @param arguments each a reference to an input column, or a {@link Constant} where the function asks for one
 * @param order the order in which a function that lists or joins values takes them; empty for all others
 */
public record GroupCall(
        Aggregation function, List<RexNode> arguments, boolean distinct, List<SortKey> order, String name) {
    public GroupCall {
        arguments = List.copyOf(arguments);
        order = List.copyOf(order);
    }

    public GroupCall(Aggregation function, List<RexNode> arguments, String name) {
        this(function, arguments, false, List.of(), name);
    }

    public RelDataType type() {
        return function.resultType(Expressions.types(arguments));
    }

    /** The input columns that the call reads. */
    public ImmutableBitSet inputs() {
        return RelOptUtil.InputFinder.bits(arguments, null).union(ImmutableBitSet.of(Each.map(order, SortKey::column)));
    }

    public GroupCall renumber(IntUnaryOperator index) {
        return new GroupCall(
                function,
                Each.map(arguments, node -> Expressions.renumber(node, index)),
                distinct,
                Each.map(order, key -> key.renumber(index)),
                name);
    }
}
