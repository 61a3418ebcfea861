package dev.mullion.engine.language.bind;

import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/**
 * A typed call of a function over many rows, whose arguments are still expressions.
 *
 * @param order the order in which a function that lists or joins values takes them
 */
record Aggregate(Aggregation function, List<RexNode> arguments, boolean distinct, List<SortTerm> order) {
    Aggregate(Aggregation function, RexNode... arguments) {
        this(function, List.of(arguments), false, List.of());
    }

    RelDataType type() {
        return function.resultType(Expressions.types(arguments));
    }

    /** The argument whose values are combined. */
    RexNode value() {
        return arguments.get(function.keepsNulls() ? 1 : 0);
    }

    /** The arguments as a plan holds them: columns, but for the constants that the function asks for. */
    List<RexNode> planArguments(UnaryOperator<RexNode> column) {
        List<RexNode> placed = new ArrayList<>();
        for (RexNode argument : arguments) {
            boolean setting = placed.size() >= function.rowArguments();
            placed.add(setting && Constant.is(argument) ? argument : column.apply(argument));
        }
        return placed;
    }

    /** The call's result as the query sees it. A plan sums and averages durations as their microseconds. */
    RexNode finish(RexNode result) {
        boolean adds = function == Aggregation.SUM || function == Aggregation.AVG;
        return adds && Types.isDuration(arguments.get(0).getType())
                ? Expressions.cast(Expressions.cast(result, Types.BIGINT), Types.DURATION)
                : result;
    }
}
