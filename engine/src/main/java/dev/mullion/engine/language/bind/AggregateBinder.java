package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.language.bind.ExpressionPlace.Allows;
import dev.mullion.engine.language.function.Compatibility;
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
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Binds one call of an aggregate or a window function. */
final class AggregateBinder {
    private static final int MAX_GROUPING_ARGUMENTS = 31;

    private final ExpressionBinder outer;

    /** For the call's arguments. */
    private final ExpressionBinder binder;

    private final Functions functions;
    private final Binding binding;
    private final CallSyntax call;
    private final String name;
    private final AggregateClauses clauses;

    private AggregateBinder(ExpressionBinder outer, ExpressionBinder binder, CallSyntax call) {
        this.outer = outer;
        this.binder = binder;
        this.functions = binder.functions();
        this.binding = binder.environment().binding();
        this.call = call;
        this.name = call.upperName();
        this.clauses = AggregateClauses.of(call, binder);
    }

    static Operand bind(ExpressionBinder outer, CallSyntax call) {
        String name = call.upperName();
        boolean windowed = call.window().isPresent()
                || AggregateClauses.inherited(outer)
                        .flatMap(AggregateClauses::over)
                        .isPresent();
        if (!windowed
                && call.order().isEmpty()
                && Aggregates.function(name)
                        .filter(function -> !function.worksInGroups())
                        .isPresent()) {
            throw ErrorCode.INVALID_WINDOW.error(name + " needs an OVER clause");
        }
        SelectBlock block =
                windowed ? outer.place().forWindow(name) : outer.place().forAggregate(name);
        return new AggregateBinder(
                        outer,
                        windowed
                                ? outer.part("a window function", Allows.AGGREGATES)
                                : outer.part("another aggregate", Allows.NEITHER),
                        call)
                .bind(block);
    }

    /** A call of a name that {@link Aggregates} knows, for a caller that puts it in a window of its own. */
    static Aggregate alone(ExpressionBinder binder, CallSyntax call) {
        AggregateBinder alone = new AggregateBinder(binder, binder, call);
        return alone.finished(alone.typed(alone.operands()));
    }

    private Operand bind(SelectBlock block) {
        Position position = Syntax.position(call.call());
        if (name.equals("GROUPING") && clauses.over().isEmpty()) {
            return grouping(block, position);
        }
        List<Operand> operands = operands();
        OrderedSets sets = new OrderedSets(binder, name, clauses, aggregate -> add(aggregate, block, position));
        return sets.bind(operands)
                .or(() -> call.limit().isPresent() && Aggregates.function(name).isPresent()
                        ? Optional.empty()
                        : formula(operands))
                .orElseGet(() -> {
                    Aggregate typed = typed(operands);
                    return clauses.over().isPresent() && call.limit().isEmpty()
                            ? sets.inWindow(typed, keepsNulls()).orElseGet(() -> add(finished(typed), block, position))
                            : add(finished(typed), block, position);
                });
    }

    private Optional<Operand> formula(List<Operand> operands) {
        if (call.limit().isPresent()) {
            throw invalid(name + " does not take a LIMIT");
        }
        if (name.equals("ANY_VALUE") && !clauses.order().isEmpty()) {
            return outer.formulas()
                    .aggregate(
                            "FIRST",
                            operands,
                            new AggregateClauses(
                                    clauses.distinct(),
                                    Optional.of(SqlKind.IGNORE_NULLS),
                                    clauses.order(),
                                    clauses.filter(),
                                    clauses.over()));
        }
        return outer.formulas().aggregate(name, operands, clauses);
    }

    private List<Operand> operands() {
        return name.equals("COUNT") && call.isOfStar()
                ? List.of(Operand.of(Constant.of(1)))
                : binder.bind(call.operands());
    }

    private Operand add(Aggregate aggregate, SelectBlock block, Position position) {
        if (clauses.over().isEmpty()) {
            if (!aggregate.function().worksInGroups()) {
                throw ErrorCode.INVALID_WINDOW.error(name + " needs an OVER clause");
            }
            refuseIfOuter(aggregate, name);
            return Operand.of(block.add(aggregate, position));
        }
        if (!aggregate.function().worksInWindows()) {
            boolean byItself = Aggregates.function(name).equals(Optional.of(aggregate.function()));
            throw ErrorCode.INVALID_WINDOW.error(
                    name + (byItself ? "" : " with LIMIT") + " cannot have an OVER clause");
        }
        Window window = clauses.over().get().apply(FiniteInput.inWindow(aggregate, call, false, binding));
        return Operand.of(block.add(
                !aggregate.function().aggregates() && clauses.has(SqlKind.IGNORE_NULLS)
                        ? window.ignoringNulls()
                        : window,
                position));
    }

    private Aggregate typed(List<Operand> operands) {
        Aggregate typed = Aggregates.call(binding, name, operands);
        boolean countsRows = typed.function() == Aggregation.COUNT
                && !clauses.distinct()
                && !typed.distinct()
                && Constant.is(typed.value())
                && Constant.value(typed.value()) != null;
        return countsRows ? new Aggregate(Aggregation.COUNT_ROWS) : typed;
    }

    private boolean keepsNulls() {
        return clauses.has(SqlKind.RESPECT_NULLS)
                || (name.equals("ARRAY_AGG")
                        && clauses.nulls().isEmpty()
                        && functions.compatibility() != Compatibility.MULLION);
    }

    /** The call with its ORDER BY, LIMIT, DISTINCT and FILTER. */
    private Aggregate finished(Aggregate typed) {
        OptionalLong limit = call.limit().stream()
                .mapToLong(binder.part("LIMIT", Allows.NEITHER)::count)
                .findFirst();
        Aggregate shaped = ListAggregates.shaped(typed, name, keepsNulls(), clauses.order(), limit);
        Aggregation function = shaped.function();
        boolean picksValue =
                function.use() == Aggregation.Use.FRAME || function == Aggregation.LAG || function == Aggregation.LEAD;
        if (clauses.nulls().isPresent() && !picksValue && !ListAggregates.choosesNulls(function)) {
            throw invalid(
                    "IGNORE NULLS and RESPECT NULLS are for LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE, ARRAY_AGG and APPROX_QUANTILES");
        }
        if (!function.aggregates() && (clauses.distinct() || clauses.filter().isPresent())) {
            throw invalid("DISTINCT and FILTER are for aggregates, which " + name + " is not");
        }
        if (function.isExponential() && clauses.distinct()) {
            throw invalid(name + " weighs values by their order, so it does not take DISTINCT");
        }
        return clauses.filtered(clauses.distinct() ? distinct(shaped) : shaped);
    }

    private Aggregate distinct(Aggregate typed) {
        if (typed.order().stream().anyMatch(term -> !term.value().equals(typed.value()))) {
            throw invalid("with DISTINCT, " + name + " can be ordered only by its argument");
        }
        if (Kind.of(typed.value().getType()) == Kind.INTERVAL
                && (typed.function() == Aggregation.SUM || typed.function() == Aggregation.AVG)) {
            throw ErrorCode.UNSUPPORTED.error(
                    name + " of intervals takes no DISTINCT; select the distinct ones in a derived table");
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
    private Operand grouping(SelectBlock block, Position position) {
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

    /** SQL gives such an aggregate to the outer query, which takes it only if it holds no subquery. */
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

    private static MullionException invalid(String detail) {
        return ErrorCode.INVALID_ARGUMENT.error(detail);
    }
}
