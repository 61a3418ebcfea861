package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** The functions over many rows by the names that users write, and the types of their arguments. */
public final class Aggregates {
    /** A name. Those that are not a function of the plan are written in terms of one. */
    private enum Spelled {
        COUNT(Aggregation.COUNT, 1, 1),
        COUNT_IF(Aggregation.COUNT, 1, 1),
        COUNTIF(Aggregation.COUNT, 1, 1),
        APPROX_COUNT_DISTINCT(Aggregation.COUNT, 1, 1),
        SUM(Aggregation.SUM, 1, 1),
        AVG(Aggregation.AVG, 1, 1),
        MIN(Aggregation.MIN, 1, 1),
        MAX(Aggregation.MAX, 1, 1),
        ANY_VALUE(Aggregation.MIN, 1, 1),
        BOOL_AND(Aggregation.MIN, 1, 1),
        EVERY(Aggregation.MIN, 1, 1),
        BOOL_OR(Aggregation.MAX, 1, 1),
        LOGICAL_AND(Aggregation.MIN, 1, 1),
        LOGICAL_OR(Aggregation.MAX, 1, 1),
        BIT_AND(Aggregation.BIT_AND, 1, 1),
        BIT_OR(Aggregation.BIT_OR, 1, 1),
        BIT_XOR(Aggregation.BIT_XOR, 1, 1),
        VAR_POP(Aggregation.VAR_POP, 1, 1),
        VAR_SAMP(Aggregation.VAR_SAMP, 1, 1),
        VARIANCE(Aggregation.VAR_SAMP, 1, 1),
        STDDEV_POP(Aggregation.STDDEV_POP, 1, 1),
        STDDEV_SAMP(Aggregation.STDDEV_SAMP, 1, 1),
        STDDEV(Aggregation.STDDEV_SAMP, 1, 1),
        COVAR_POP(Aggregation.COVAR_POP, 2, 2),
        COVAR_SAMP(Aggregation.COVAR_SAMP, 2, 2),
        CORR(Aggregation.CORR, 2, 2),
        RANGE(Aggregation.RANGE, 1, 1),
        EWMA(Aggregation.EWMA, 2, 2),
        EWMVAR(Aggregation.EWMVAR, 2, 2),
        MEDIAN(Aggregation.QUANTILE, 1, 1),

        QUANTILE_CONT(Aggregation.QUANTILE, 2, 2),
        PERCENTILE_CONT(Aggregation.QUANTILE, 2, 2),
        COLLECT(Aggregation.COLLECT, 1, 1),
        ARRAY_AGG(Aggregation.COLLECT, 1, 1),
        ARRAY_CONCAT_AGG(Aggregation.CONCAT_ARRAYS, 1, 1),
        APPROX_QUANTILES(Aggregation.QUANTILES, 2, 2),
        APPROX_TOP_COUNT(Aggregation.TOP_COUNT, 2, 2),
        APPROX_TOP_SUM(Aggregation.TOP_SUM, 3, 3),
        STRING_AGG(Aggregation.STRING_AGG, 1, 2),
        GROUP_CONCAT(Aggregation.STRING_AGG, 1, 2),
        LISTAGG(Aggregation.STRING_AGG, 1, 2),
        ARGMAX(Aggregation.ARG_MAX, 2, 2),
        ARGMIN(Aggregation.ARG_MIN, 2, 2),
        MAX_BY(Aggregation.ARG_MAX, 2, 2),
        MIN_BY(Aggregation.ARG_MIN, 2, 2),
        GROUPING(Aggregation.GROUPING, 1, 1),
        ROW_NUMBER(Aggregation.ROW_NUMBER, 0, 0),
        RANK(Aggregation.RANK, 0, 0),
        DENSE_RANK(Aggregation.DENSE_RANK, 0, 0),
        PERCENT_RANK(Aggregation.PERCENT_RANK, 0, 0),
        CUME_DIST(Aggregation.CUME_DIST, 0, 0),
        NTILE(Aggregation.NTILE, 1, 1),
        LAG(Aggregation.LAG, 1, 3),
        LEAD(Aggregation.LEAD, 1, 3),
        FIRST_VALUE(Aggregation.FIRST_VALUE, 1, 1),
        LAST_VALUE(Aggregation.LAST_VALUE, 1, 1),
        NTH_VALUE(Aggregation.NTH_VALUE, 2, 2);

        private final Aggregation function;
        private final int least;
        private final int most;

        Spelled(Aggregation function, int least, int most) {
            this.function = function;
            this.least = least;
            this.most = most;
        }
    }

    private static final Map<String, Spelled> BY_NAME = Stream.of(Spelled.values())
            .collect(Collectors.toMap(Spelled::name, spelled -> spelled, (first, _second) -> first, TreeMap::new));

    /** The greatest count that an APPROX_ function takes, which sets the length of its array. */
    private static final int MAX_PARTS = 100_000;

    private final Functions functions;
    private final PlanConstants constants;

    Aggregates(Binding binding) {
        this.functions = binding.functions();
        this.constants = new PlanConstants(binding);
    }

    public static Set<String> names() {
        return Collections.unmodifiableSet(BY_NAME.keySet());
    }

    /** The function that a name, in any case, is computed with; empty if it is not a function over many rows. */
    static Optional<Aggregation> function(String name) {
        return Optional.ofNullable(BY_NAME.get(name.toUpperCase(Locale.ROOT))).map(spelled -> spelled.function);
    }

    /** Types a call of a name that {@link #function} knows. */
    Aggregate call(String name, List<Operand> operands) {
        Spelled spelled = Spelled.valueOf(name.toUpperCase(Locale.ROOT));
        checkCount(spelled, operands.size());
        Aggregation function = spelled.function;
        return switch (spelled) {
            case MIN, MAX -> new Aggregate(function, ordered(operands.get(0), spelled));
            case COLLECT, ARRAY_AGG -> new Aggregate(function, functions.element(operands.get(0)));
            case COUNT, ANY_VALUE, GROUPING, FIRST_VALUE, LAST_VALUE ->
                new Aggregate(function, functions.value(operands.get(0)));
            case COUNT_IF, COUNTIF ->
                filtered(new Aggregate(Aggregation.COUNT_ROWS), functions.condition(operands.get(0), spelled.name()));
            case APPROX_COUNT_DISTINCT ->
                new Aggregate(function, List.of(functions.value(operands.get(0))), true, List.of());
            case SUM -> new Aggregate(function, functions.fitting().addend(summed(operands.get(0), spelled)));
            case AVG ->
                new Aggregate(
                        function, functions.fitting().averaged(summed(operands.get(0), spelled)), false, List.of());
            case BOOL_AND, EVERY, BOOL_OR, LOGICAL_AND, LOGICAL_OR ->
                new Aggregate(function, functions.condition(operands.get(0), spelled.name()));
            case VAR_POP, VAR_SAMP, VARIANCE, STDDEV_POP, STDDEV_SAMP, STDDEV ->
                new Aggregate(function, floating(operands.get(0), spelled));
            case COVAR_POP, COVAR_SAMP, CORR ->
                new Aggregate(function, floating(operands.get(0), spelled), floating(operands.get(1), spelled));
            case BIT_AND, BIT_OR, BIT_XOR -> new Aggregate(function, bits(operands.get(0), spelled));
            case RANGE -> {
                RexNode value = addend(operands.get(0), spelled);
                yield new Aggregate(
                        function,
                        Kind.of(value.getType()) == Kind.INTEGER ? Expressions.cast(value, Types.BIGINT) : value);
            }
            case EWMA, EWMVAR ->
                new Aggregate(function, floating(operands.get(0), spelled), alpha(operands.get(1), spelled));
            case MEDIAN -> new Aggregate(function, floating(operands.get(0), spelled), Constant.of(0.5, Types.DOUBLE));
            case QUANTILE_CONT, PERCENTILE_CONT ->
                new Aggregate(function, floating(operands.get(0), spelled), fraction(operands.get(1), false));
            case STRING_AGG, GROUP_CONCAT, LISTAGG -> joined(spelled, operands);
            case ARRAY_CONCAT_AGG -> new Aggregate(function, array(operands.get(0), spelled), ListAggregates.NO_LIMIT);
            case APPROX_QUANTILES, APPROX_TOP_COUNT ->
                new Aggregate(
                        function,
                        ListAggregates.EVERY_ROW,
                        functions.element(
                                spelled == Spelled.APPROX_QUANTILES
                                        ? Operand.of(ordered(operands.get(0), spelled))
                                        : operands.get(0)),
                        parts(operands.get(1), spelled));
            case APPROX_TOP_SUM ->
                new Aggregate(
                        function,
                        ListAggregates.EVERY_ROW,
                        functions.element(operands.get(0)),
                        weight(operands.get(1), spelled),
                        parts(operands.get(2), spelled));
            case ARGMAX, ARGMIN ->
                new Aggregate(function, ordered(operands.get(0), spelled), functions.value(operands.get(1)));
            case MAX_BY, MIN_BY ->
                new Aggregate(function, ordered(operands.get(1), spelled), functions.value(operands.get(0)));
            case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> new Aggregate(function);
            case NTILE -> new Aggregate(function, count(operands.get(0), 1, "the number of tiles"));
            case LAG, LEAD -> shifted(function, operands);
            case NTH_VALUE ->
                new Aggregate(
                        function, functions.value(operands.get(0)), count(operands.get(1), 1, "NTH_VALUE's position"));
        };
    }

    /** {@code PERCENTILE_CONT(fraction) WITHIN GROUP (ORDER BY key)}. */
    Aggregate percentile(Operand fraction, SortTerm key) {
        RexNode value = floating(Operand.of(key.value()), Spelled.PERCENTILE_CONT);
        return new Aggregate(Aggregation.QUANTILE, value, fraction(fraction, key.descending()));
    }

    /** The aggregate over only the rows that meet a condition. The others are made NULL, which it skips. */
    static Aggregate filtered(Aggregate call, RexNode condition) {
        boolean countsRows = call.function() == Aggregation.COUNT_ROWS;
        List<RexNode> arguments = new ArrayList<>(countsRows ? List.of(Constant.of(1)) : call.arguments());
        RexNode value = arguments.get(0);
        UnaryOperator<RexNode> guard = guarded -> Expressions.call(
                Form.CASE, guarded.getType(), List.of(condition, guarded, Constant.of(null, guarded.getType())));
        arguments.set(0, guard.apply(value));
        // What a filter holds back must not be computed at all: it may be what would divide by zero.
        UnaryOperator<RexNode> guardComputed =
                other -> other instanceof RexCall && !Constant.is(other) ? guard.apply(other) : other;
        arguments.subList(1, arguments.size()).replaceAll(guardComputed);
        boolean sortsFirst = !call.function().keepsNulls();
        List<SortTerm> order = Each.map(
                call.order(),
                term -> term.with(
                        (sortsFirst && term.value().equals(value) ? guard : guardComputed).apply(term.value())));
        return new Aggregate(countsRows ? Aggregation.COUNT : call.function(), arguments, call.distinct(), order);
    }

    private static void checkCount(Spelled spelled, int count) {
        if (count < spelled.least || count > spelled.most) {
            String least = spelled.least == spelled.most ? "" : spelled.least + " to ";
            throw ErrorCode.INVALID_ARGUMENT.error(
                    spelled + " takes " + least + BindErrors.count(spelled.most, "argument") + ", not " + count);
        }
    }

    private RexNode ordered(Operand operand, Spelled spelled) {
        return Functions.ordered(functions.value(operand), spelled.name());
    }

    private RexNode summed(Operand operand, Spelled spelled) {
        boolean interval = !PlanConstants.isUntyped(operand)
                && Kind.of(functions.value(operand).getType()) == Kind.INTERVAL;
        return interval ? functions.value(operand) : addend(operand, spelled);
    }

    private RexNode addend(Operand operand, Spelled spelled) {
        RexNode value = PlanConstants.isUntyped(operand)
                ? functions.coerce(operand, Types.of(Kind.DECIMAL), spelled.name())
                : functions.value(operand);
        value = Types.isJson(value.getType()) ? functions.value(functions.apply(Operator.UNARY_PLUS, operand)) : value;
        Kind kind = Kind.of(value.getType());
        if (!kind.isNumber()) {
            throw mismatch(spelled, "a number", value);
        }
        return kind == Kind.REAL ? Expressions.cast(value, Types.DOUBLE) : value;
    }

    private RexNode weight(Operand operand, Spelled spelled) {
        RexNode weight = addend(operand, spelled);
        if (Types.isInterval(weight.getType())) {
            throw mismatch(spelled, "a number as its weight", weight);
        }
        return weight;
    }

    private RexNode bits(Operand operand, Spelled spelled) {
        RexNode value = PlanConstants.isUntyped(operand)
                ? functions.coerce(operand, Types.BIGINT, spelled.name())
                : functions.value(operand);
        RelDataType type = value.getType();
        if (!Kind.of(type).isExactNumber() || Types.scale(type) > 0 || Types.isInterval(type)) {
            throw mismatch(spelled, "an integer", value);
        }
        return functions.value(functions.cast(Operand.of(value), Types.BIGINT));
    }

    private RexNode array(Operand operand, Spelled spelled) {
        RexNode value = PlanConstants.isUntyped(operand)
                ? functions.coerce(operand, Types.TEXT, spelled.name())
                : functions.value(operand);
        if (!Set.of(Kind.TEXT, Kind.JSON, Kind.ARRAY).contains(Kind.of(value.getType()))) {
            throw mismatch(spelled, "an array", value);
        }
        return value;
    }

    private static MullionException mismatch(Spelled spelled, String wanted, RexNode value) {
        return ErrorCode.TYPE_MISMATCH.error(
                spelled + " takes " + wanted + ", not " + Types.shortName(value.getType()));
    }

    private RexNode floating(Operand operand, Spelled spelled) {
        Operand number = PlanConstants.isUntyped(operand) ? operand : Operand.of(addend(operand, spelled));
        return functions.coerce(number, Types.DOUBLE, spelled.name());
    }

    private RexNode fraction(Operand operand, boolean fromTop) {
        BigDecimal fraction = constants.number(operand, Types.DOUBLE, "a quantile's fraction");
        if (fraction.signum() < 0 || fraction.compareTo(BigDecimal.ONE) > 0) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    "a quantile's fraction must be from 0 to 1, not " + fraction.toPlainString());
        }
        return Constant.of((fromTop ? BigDecimal.ONE.subtract(fraction) : fraction).doubleValue(), Types.DOUBLE);
    }

    private RexNode alpha(Operand operand, Spelled spelled) {
        BigDecimal alpha = constants.number(operand, Types.DOUBLE, spelled + "'s alpha");
        boolean inside = alpha.doubleValue() > 0 && alpha.doubleValue() < 1;
        if (!inside && !constants.isAwaited(operand)) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    spelled + "'s alpha must lie strictly between 0 and 1, not " + alpha.toPlainString());
        }
        return Constant.of(alpha.doubleValue(), Types.DOUBLE);
    }

    private Aggregate joined(Spelled spelled, List<Operand> operands) {
        String usual = spelled == Spelled.LISTAGG ? "" : ",";
        String separator = operands.size() == 1 ? usual : constants.text(operands.get(1), spelled + "'s separator");
        boolean rich = operands.get(0) instanceof Operand.Typed typed
                && Kind.of(typed.node().getType()).isRich();
        RexNode text = functions.coerce(
                rich ? functions.cast(operands.get(0), Types.TEXT) : operands.get(0), Types.TEXT, spelled.name());
        return new Aggregate(Aggregation.STRING_AGG, text, Constant.of(separator));
    }

    private Aggregate shifted(Aggregation function, List<Operand> operands) {
        RexNode offset = operands.size() == 1 ? Constant.of(1) : count(operands.get(1), 0, function + "'s offset");
        if (operands.size() < 3 || operands.get(2) instanceof Operand.Null) {
            return new Aggregate(function, functions.value(operands.get(0)), offset);
        }
        String place = function + "'s value and default";
        RelDataType type = functions.commonType(List.of(operands.get(0), operands.get(2)), place);
        return new Aggregate(
                function,
                functions.coerce(operands.get(0), type, place),
                offset,
                functions.coerce(operands.get(2), type, place));
    }

    private RexNode parts(Operand operand, Spelled spelled) {
        return count(operand, 1, MAX_PARTS, spelled + "'s count");
    }

    private RexNode count(Operand operand, int least, String what) {
        return count(operand, least, Integer.MAX_VALUE, what);
    }

    private RexNode count(Operand operand, int least, int most, String what) {
        long count = constants.whole(operand, least, what);
        if (count > most) {
            throw ErrorCode.INVALID_ARGUMENT.error(what + " must be at most " + most);
        }
        return Constant.of((int) count);
    }
}
