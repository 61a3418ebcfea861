package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.calcite.rex.RexNode;

/** What the aggregates that give a list take inside their parentheses: RESPECT NULLS, ORDER BY and LIMIT. */
final class ListAggregates {
    /** The first argument of a function that keeps NULLs, when no row is left out. */
    static final RexNode EVERY_ROW = Constant.of(1);

    static final RexNode NO_LIMIT = Constant.of(Integer.MAX_VALUE);

    private static final Set<Aggregation> ORDERED =
            Set.of(Aggregation.COLLECT, Aggregation.STRING_AGG, Aggregation.CONCAT_ARRAYS);

    private ListAggregates() {}

    /** Whether the function lists or joins values. */
    static boolean lists(Aggregation function) {
        return ORDERED.contains(function)
                || function == Aggregation.COLLECT_ROWS
                || function == Aggregation.STRING_AGG_FIRST;
    }

    /** Whether IGNORE NULLS and RESPECT NULLS may be written. */
    static boolean choosesNulls(Aggregation function) {
        return function == Aggregation.COLLECT
                || function == Aggregation.COLLECT_ROWS
                || function == Aggregation.QUANTILES;
    }

    /** The call with its clauses. Any other aggregate refuses a LIMIT, and gives the same in any order. */
    static Aggregate shaped(
            Aggregate call, String name, boolean respectNulls, List<SortTerm> order, OptionalLong limit) {
        Aggregation function = call.function();
        if (!ORDERED.contains(function)
                && (limit.isPresent() || (!order.isEmpty() && (!function.aggregates() || function.isExponential())))) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    name + " does not take " + (limit.isPresent() ? "a LIMIT" : "an ORDER BY of its own"));
        }
        List<SortTerm> whole = new ArrayList<>(ORDERED.contains(function) ? order : List.of());
        if (!whole.isEmpty()) {
            // Otherwise rows that tie would come in whichever order a database met them.
            whole.add(new SortTerm(call.value(), false, false));
        }
        RexNode most = Constant.of((int) Math.min(limit.orElse(Integer.MAX_VALUE), Integer.MAX_VALUE));
        List<RexNode> given = call.arguments();
        if (function == Aggregation.COLLECT && (respectNulls || limit.isPresent())) {
            List<RexNode> arguments = List.of(counted(call.value(), respectNulls), call.value(), most);
            return new Aggregate(Aggregation.COLLECT_ROWS, arguments, false, whole);
        }
        if (function == Aggregation.STRING_AGG && limit.isPresent()) {
            return new Aggregate(Aggregation.STRING_AGG_FIRST, List.of(call.value(), given.get(1), most), false, whole);
        }
        if (function == Aggregation.CONCAT_ARRAYS) {
            return new Aggregate(function, List.of(call.value(), most), false, whole);
        }
        if (function == Aggregation.QUANTILES) {
            return new Aggregate(function, counted(call.value(), respectNulls), call.value(), given.get(2));
        }
        return new Aggregate(function, given, call.distinct(), whole);
    }

    private static RexNode counted(RexNode value, boolean respectNulls) {
        return respectNulls ? EVERY_ROW : Expressions.where(Expressions.test(Form.IS_NOT_NULL, value), EVERY_ROW);
    }
}
