package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.engine.value.NestedElements;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * Binds the calls whose result follows from an order of their own: percentiles, MODE, the rank that a row would have,
 * and a list over a window.
 *
 * @param add gives the result of an aggregate over the call's group or window
 */
record OrderedSets(ExpressionBinder binder, String name, AggregateClauses clauses, Function<Aggregate, Operand> add) {
    static final Set<String> NAMES = Set.of("PERCENTILE_DISC", "QUANTILE_DISC", "APPROX_PERCENTILE", "MODE");

    private static final Set<String> CONTINUOUS = Set.of("PERCENTILE_CONT", "QUANTILE_CONT", "MEDIAN");
    private static final Set<String> RANKS = Set.of("RANK", "DENSE_RANK", "PERCENT_RANK", "CUME_DIST");

    /** Empty for any other name. */
    Optional<Operand> bind(List<Operand> operands) {
        if (RANKS.contains(name) && clauses.over().isEmpty()) {
            return Optional.of(hypothetical(operands));
        }
        if (!NAMES.contains(name) && !CONTINUOUS.contains(name)) {
            return Optional.empty();
        }
        int fractions = name.equals("MODE") || name.equals("MEDIAN") ? 0 : 1;
        if (clauses.order().size() > 1
                || clauses.order().size() + operands.size() != fractions + 1
                || clauses.nulls().isPresent()) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    name + " takes " + (fractions == 0 ? "(value), or ()" : "(value, fraction), or (fraction)")
                            + " WITHIN GROUP (ORDER BY value)");
        }
        Operand value = clauses.order().isEmpty()
                ? operands.get(0)
                : Operand.of(clauses.order().get(0).value());
        boolean descending = clauses.order().stream().anyMatch(SortTerm::descending);
        if (name.equals("MODE")) {
            return Optional.of(mode(ordered(value), descending));
        }
        Operand fraction = fractions == 0 ? Functions.number("0.5") : operands.get(operands.size() - 1);
        Function<Operand, Operand> one = each -> CONTINUOUS.contains(name)
                ? continuous(value, each, descending)
                : discrete(ordered(value), each, descending);
        return Optional.of(elements(fraction)
                .map(each -> functions().apply(Operator.ARRAY, Each.map(each, one)))
                .map(array -> ifAnyValue(value, array))
                .orElseGet(() -> one.apply(fraction)));
    }

    /** A call over a window whose own order, or whose NULLs, no window of a plan keeps. Empty for any other. */
    Optional<Operand> inWindow(Aggregate call, boolean keepsNulls) {
        Aggregation function = call.function();
        if (clauses.order().isEmpty()
                ? !(function == Aggregation.COLLECT && keepsNulls)
                : function != Aggregation.COLLECT
                        && function != Aggregation.STRING_AGG
                        && function.use() != Aggregation.Use.FRAME) {
            return Optional.empty();
        }
        Operand list = list(
                call.value(),
                clauses.order(),
                function.use() == Aggregation.Use.FRAME ? !clauses.has(SqlKind.IGNORE_NULLS) : keepsNulls);
        if (function == Aggregation.COLLECT) {
            return Optional.of(list);
        }
        Operand second =
                Operand.of(call.arguments().size() > 1 ? call.arguments().get(1) : Constant.of(1));
        return Optional.of(
                function == Aggregation.STRING_AGG
                        ? call("ARRAY_TO_STRING", list, second)
                        : function == Aggregation.LAST_VALUE
                                ? call("ARRAY_LAST", list)
                                : functions().apply(Operator.ELEMENT, list, second));
    }

    private Optional<List<Operand>> elements(Operand fractions) {
        boolean written = Operand.literalText(fractions)
                .filter(text -> text.startsWith("{"))
                .isPresent();
        RelDataType doubles = Types.array(Types.DOUBLE);
        if (!written
                && !(fractions instanceof Operand.Typed typed
                        && Kind.of(typed.node().getType()) == Kind.ARRAY)) {
            return Optional.empty();
        }
        return binding()
                .constants()
                .value(functions().value(functions().cast(fractions, doubles)), "an array of fractions")
                .map(array -> Each.map(
                        NestedElements.of((String) array, Types.DOUBLE),
                        each -> Operand.of(Constant.of(each, Types.DOUBLE))));
    }

    private Operand ifAnyValue(Operand value, Operand result) {
        Operand count = over(new Aggregate(Aggregation.COUNT, functions().value(value)));
        return call("IF", functions().apply(Operator.GREATER, count, Functions.number("0")), result);
    }

    /** Between two intervals lies one whose length is between theirs. */
    private Operand continuous(Operand value, Operand fraction, boolean descending) {
        boolean interval = !PlanConstants.isUntyped(value)
                && Types.isInterval(functions().value(value).getType());
        AggregateArguments read =
                new AggregateArguments(binding(), name, List.of(interval ? call("_MICROS", value) : value, fraction));
        Operand quantile = over(new Aggregate(Aggregation.QUANTILE, read.floating(0), read.fraction(1, descending)));
        return interval ? call("_DURATION", quantile) : quantile;
    }

    /** Trino's estimate has as many values below it as the fraction says, which is the same place counted from the top. */
    private Operand discrete(RexNode value, Operand fraction, boolean descending) {
        boolean fromTop = name.equals("APPROX_PERCENTILE");
        RexNode share = new AggregateArguments(binding(), name, List.of(fraction)).fraction(0, fromTop);
        if (isPlain(value)) {
            return over(new Aggregate(Aggregation.QUANTILE_DISC, value, Constant.of(descending != fromTop), share));
        }
        return call(
                "_AT_FRACTION",
                list(value, List.of(new SortTerm(value, descending != fromTop, false)), false),
                Operand.of(share));
    }

    private Operand mode(RexNode value, boolean descending) {
        return isPlain(value) && !clauses.distinct()
                ? over(new Aggregate(Aggregation.MODE, value, Constant.of(descending)))
                : call("_COMMONEST", list(value, List.of(new SortTerm(value, descending, false)), false));
    }

    private boolean isPlain(RexNode value) {
        return clauses.over().isEmpty() && !Kind.of(value.getType()).isRich();
    }

    /** The values are collected as rows with their keys, and sorted afterwards. */
    private Operand list(RexNode value, List<SortTerm> order, boolean keepsNulls) {
        if (clauses.distinct() && order.stream().anyMatch(term -> !term.value().equals(value))) {
            throw ErrorCode.INVALID_ARGUMENT.error("with DISTINCT, " + name + " can be ordered only by its argument");
        }
        RexNode row = functions()
                .value(functions()
                        .apply(
                                Operator.ROW,
                                Each.map(Each.concat(List.of(value), Each.map(order, SortTerm::value)), Operand::of)));
        String letters = order.stream()
                .map(term -> term.nullsFirst() ? (term.descending() ? "D" : "A") : term.descending() ? "d" : "a")
                .collect(Collectors.joining());
        return call(
                "_SORTED_BY",
                over(new Aggregate(
                        Aggregation.COLLECT,
                        keepsNulls ? row : Expressions.where(Expressions.test(Form.IS_NOT_NULL, value), row))),
                new Operand.Text(letters));
    }

    /** The rank that a row with these values would have in the group. */
    private Operand hypothetical(List<Operand> values) {
        List<SortTerm> order = clauses.order();
        if (values.size() != order.size()) {
            throw ErrorCode.INVALID_ARGUMENT.error(name + " takes one value for each key of its WITHIN GROUP");
        }
        Operand before = Operand.of(Constant.of(name.equals("CUME_DIST")));
        for (int index = order.size() - 1; index >= 0; index--) {
            SortTerm term = order.get(index);
            Operand key = Operand.of(term.value());
            Operand value = values.get(index);
            Operand earlier = call(
                    "COALESCE",
                    functions().apply(term.descending() ? Operator.GREATER : Operator.LESS, key, value),
                    functions().apply(Operator.IS_NULL, term.nullsFirst() ? key : value));
            before = call("IF", functions().apply(Operator.IS_NOT_DISTINCT_FROM, key, value), before, earlier);
        }
        RexNode keys =
                functions().value(functions().apply(Operator.ROW, Each.map(order, term -> Operand.of(term.value()))));
        Aggregate counted = name.equals("DENSE_RANK")
                ? new Aggregate(Aggregation.COUNT, List.of(keys), true, List.of())
                : new Aggregate(Aggregation.COUNT_ROWS);
        return call(
                "_" + name,
                over(counted.filtered(functions().value(before))),
                over(new Aggregate(Aggregation.COUNT_ROWS)));
    }

    private Operand over(Aggregate call) {
        return add.apply(clauses.filtered(
                new Aggregate(call.function(), call.arguments(), call.distinct() || clauses.distinct(), List.of())));
    }

    private RexNode ordered(Operand value) {
        return Functions.ordered(functions().value(value), name);
    }

    private Operand call(String function, Operand... operands) {
        return binder.formulas().call(function, operands);
    }

    private Functions functions() {
        return binder.functions();
    }

    private Binding binding() {
        return binder.environment().binding();
    }
}
