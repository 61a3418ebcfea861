package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.language.bind.ExpressionPlace.Allows;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.OuterValue;
import dev.mullion.plan.type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Binds calls by name: scalar functions, aggregates and window functions. */
final class CallBinder {
    private static final int MAX_GROUPING_ARGUMENTS = 31;

    private final ExpressionBinder binder;
    private final Functions functions;
    private final Binding binding;

    CallBinder(ExpressionBinder binder) {
        this.binder = binder;
        this.functions = binder.functions();
        this.binding = binder.environment().binding();
    }

    Operand bind(SqlCall node) {
        CallSyntax call = CallSyntax.read(node);
        Optional<Aggregation> function = Aggregates.function(call.name());
        if (function.isEmpty()) {
            return scalar(call);
        }
        String name = call.upperName();
        Position position = Syntax.position(node);
        if (call.window().isPresent()) {
            SelectBlock block = binder.place().forWindow(name);
            ExpressionBinder inner = binder.part("a window function", Allows.AGGREGATES);
            Aggregate windowed = new CallBinder(inner).windowed(call);
            boolean ignoreNulls =
                    !windowed.function().aggregates() && call.nulls().equals(Optional.of(SqlKind.IGNORE_NULLS));
            Window window = new WindowBinder(inner)
                    .bind(windowed, ignoreNulls, call.window().get());
            return Operand.of(block.add(window, position));
        }
        if (!function.get().worksInGroups()) {
            throw ErrorCode.INVALID_WINDOW.error(name + " needs an OVER clause");
        }
        SelectBlock block = binder.place().forAggregate(name);
        CallBinder inner = new CallBinder(binder.part("another aggregate", Allows.NEITHER));
        if (function.get() == Aggregation.GROUPING) {
            return inner.grouping(call, block, position);
        }
        Aggregate aggregate = inner.aggregate(call);
        refuseIfOuter(aggregate, name);
        return Operand.of(block.add(aggregate, position));
    }

    /** A call of a name that {@link Aggregates} knows, with its DISTINCT, ORDER BY and FILTER but not its window. */
    Aggregate aggregate(CallSyntax call) {
        Aggregate typed = typed(call);
        Aggregation function = typed.function();
        boolean picksValue =
                function.use() == Aggregation.Use.FRAME || function == Aggregation.LAG || function == Aggregation.LEAD;
        if (call.nulls().isPresent() && !picksValue && !ListAggregates.choosesNulls(function)) {
            throw invalid(
                    "IGNORE NULLS and RESPECT NULLS are for LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE, ARRAY_AGG and APPROX_QUANTILES");
        }
        if (!function.aggregates() && (call.isDistinct() || call.filter().isPresent())) {
            throw invalid("DISTINCT and FILTER are for aggregates, which " + call.upperName() + " is not");
        }
        if (function.isExponential() && call.isDistinct()) {
            throw invalid(call.upperName() + " weighs values by their order, so it does not take DISTINCT");
        }
        Aggregate whole = call.isDistinct() ? distinct(typed, call) : typed;
        return call.filter()
                .map(filter ->
                        whole.filtered(binder.part("FILTER", Allows.AGGREGATES).filter(filter)))
                .orElse(whole);
    }

    private Aggregate windowed(CallSyntax call) {
        Aggregate windowed = aggregate(call);
        if (!windowed.function().worksInWindows()) {
            boolean byItself = Aggregates.function(call.name()).equals(Optional.of(windowed.function()));
            String clause = call.limit().isPresent() ? " with LIMIT" : " with RESPECT NULLS";
            throw ErrorCode.INVALID_WINDOW.error(
                    call.upperName() + (byItself ? "" : clause) + " cannot have an OVER clause");
        }
        if (!windowed.order().isEmpty()) {
            throw BindErrors.unsupported(call.order().get(0), "an ORDER BY of a window function's own");
        }
        return FiniteInput.inWindow(windowed, call, false, binding);
    }

    private Aggregate typed(CallSyntax call) {
        String name = call.upperName();
        List<SortTerm> order = Each.map(call.order(), key -> SortTerm.read(key, binder::value));
        if (name.equals("PERCENTILE_CONT")
                && order.size() == 1
                && call.limit().isEmpty()
                && call.operands().size() == 1) {
            return Aggregates.percentile(binding, binder.bind(call.operands().get(0)), order.get(0));
        }
        Aggregate typed = name.equals("COUNT") && call.isOfStar()
                ? new Aggregate(Aggregation.COUNT_ROWS)
                : Aggregates.call(binding, name, binder.bind(call.operands()));
        OptionalLong limit = call.limit().stream()
                .mapToLong(binder.part("LIMIT", Allows.NEITHER)::count)
                .findFirst();
        boolean respectNulls = call.nulls().equals(Optional.of(SqlKind.RESPECT_NULLS));
        Aggregate shaped = ListAggregates.shaped(typed, name, respectNulls, order, limit);
        boolean countsRows = typed.function() == Aggregation.COUNT
                && !call.isDistinct()
                && !typed.distinct()
                && Constant.is(typed.arguments().get(0))
                && Constant.value(typed.arguments().get(0)) != null;
        return countsRows ? new Aggregate(Aggregation.COUNT_ROWS) : shaped;
    }

    private static Aggregate distinct(Aggregate typed, CallSyntax call) {
        if (typed.order().stream().anyMatch(term -> !term.value().equals(typed.value()))) {
            throw invalid("with DISTINCT, " + call.upperName() + " can be ordered only by its argument");
        }
        if (Kind.of(typed.value().getType()) == Kind.INTERVAL
                && (typed.function() == Aggregation.SUM || typed.function() == Aggregation.AVG)) {
            throw ErrorCode.UNSUPPORTED.error(
                    call.upperName() + " of intervals takes no DISTINCT; select the distinct ones in a derived table");
        }
        boolean ignoresRepeats = Set.of(
                        Aggregation.MIN,
                        Aggregation.MAX,
                        Aggregation.RANGE,
                        Aggregation.ARG_MIN,
                        Aggregation.ARG_MAX,
                        Aggregation.BIT_AND,
                        Aggregation.BIT_OR)
                .contains(typed.function());
        return new Aggregate(typed.function(), typed.arguments(), !ignoresRepeats, typed.order());
    }

    /** One bit for each argument, the last being the lowest. */
    private Operand grouping(CallSyntax call, SelectBlock block, Position position) {
        if (!call.isPlain() || call.operands().isEmpty() || call.operands().size() > MAX_GROUPING_ARGUMENTS) {
            throw invalid("GROUPING takes 1 to " + MAX_GROUPING_ARGUMENTS + " keys of GROUP BY, and nothing else");
        }
        List<Operand> bits = Each.map(
                call.operands(),
                key -> Operand.of(block.add(new Aggregate(Aggregation.GROUPING, binder.value(key)), position)));
        Operand mask = bits.get(0);
        for (Operand bit : bits.subList(1, bits.size())) {
            mask = functions.apply(
                    Operator.PLUS, functions.apply(Operator.TIMES, mask, Operand.of(Constant.of(2))), bit);
        }
        return mask;
    }

    /** SQL gives such an aggregate to the outer query, so computing it in this one would give another answer. */
    private static void refuseIfOuter(Aggregate call, String name) {
        List<RexNode> parts = Stream.concat(
                        call.arguments().stream(), call.order().stream().map(SortTerm::value))
                .flatMap(value -> Expressions.parts(value).stream())
                .toList();
        if (parts.stream().anyMatch(OuterValue.class::isInstance)
                && parts.stream().noneMatch(RexInputRef.class::isInstance)) {
            throw ErrorCode.UNSUPPORTED.error(
                    name + " reads only columns of an outer query; compute it in a derived table there");
        }
    }

    private Operand scalar(CallSyntax call) {
        String name = call.name();
        if (!call.isPlain() || call.isOfStar()) {
            throw Functions.names().contains(call.upperName())
                    ? invalid(call.upperName() + " is not an aggregate or a window function")
                    : ErrorCode.UNKNOWN_FUNCTION.error("unknown aggregate or window function " + name
                            + Suggestions.didYouMean(name, Aggregates.names()));
        }
        List<Operand> operands = new ArrayList<>();
        for (SqlNode operand : call.operands()) {
            if (operand instanceof SqlIdentifier word
                    && word.isSimple()
                    && !word.isComponentQuoted(0)
                    && Functions.takesUnit(
                            name, operands.size(), call.operands().size())) {
                operands.add(new Operand.Text(word.getSimple()));
            } else {
                operands.add(binder.bind(operand));
            }
        }
        return functions.call(name, operands, Aggregates.names());
    }

    private static MullionException invalid(String detail) {
        return ErrorCode.INVALID_ARGUMENT.error(detail);
    }
}
