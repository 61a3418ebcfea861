package dev.mullion.engine.language.bind;

import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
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

    /** The call over only the rows that meet a condition. The others are made NULL, which it skips. */
    Aggregate filtered(RexNode condition) {
        boolean countsRows = function == Aggregation.COUNT_ROWS;
        List<RexNode> guarded = new ArrayList<>(countsRows ? List.of(Constant.of(1)) : arguments);
        RexNode value = guarded.get(0);
        UnaryOperator<RexNode> guard = each -> Expressions.where(condition, each);
        guarded.set(0, guard.apply(value));
        // What a filter holds back must not be computed at all: it may be what would divide by zero.
        UnaryOperator<RexNode> guardComputed =
                other -> other instanceof RexCall && !Constant.is(other) ? guard.apply(other) : other;
        guarded.subList(1, guarded.size()).replaceAll(guardComputed);
        Predicate<RexNode> isValue = key -> !function.keepsNulls() && key.equals(value);
        List<SortTerm> keys = Each.map(
                order, term -> term.with((isValue.test(term.value()) ? guard : guardComputed).apply(term.value())));
        return new Aggregate(countsRows ? Aggregation.COUNT : function, guarded, distinct, keys);
    }
}
