package dev.mullion.engine.language.function;

import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.time.LocalTime;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** The arithmetic operators, over numbers, times and intervals. */
final class Arithmetic {
    static final FunctionDefinition PLUS = new FunctionDefinition(
            "(number, number) or (date, integer) or (date, time) or (date or time, interval)", Arithmetic::plus);
    static final FunctionDefinition MINUS = new FunctionDefinition(
            "(number, number) or (date, integer) or (date or time, date or time) or (date or time, interval)",
            Arithmetic::minus);
    static final FunctionDefinition TIMES =
            new FunctionDefinition("(number, number) or (interval, number)", Arithmetic::times);
    static final FunctionDefinition MODULO =
            FunctionDefinition.of("(number, number)", arguments -> numbers(Scalar.MOD, arguments));

    static final FunctionDefinition NEGATE = new FunctionDefinition(
            "(number or interval)",
            arguments -> arguments.is(0, Types::isInterval)
                    ? like(arguments, Intervals.negated(arguments.interval(0)))
                    : Operand.of(Nodes.like(Scalar.NEGATE, arguments.number(0, Types.INTEGER))));

    static final FunctionDefinition UNARY_PLUS = new FunctionDefinition(
            "(number or interval)",
            arguments -> arguments.is(0, Types::isInterval)
                    ? arguments.get(0)
                    : Operand.of(arguments.number(0, Types.INTEGER)));

    private Arithmetic() {}

    static FunctionDefinition divide(boolean exactly) {
        return new FunctionDefinition("(number, number) or (interval, number or interval)", arguments -> {
            if (!arguments.is(0, Types::isInterval)) {
                List<RexNode> both = pair(arguments);
                return Operand.of(
                        exactly
                                ? quotient(both.get(0), both.get(1), arguments.fitting())
                                : numbers(Scalar.DIVIDE, both.get(0), both.get(1), arguments.fitting()));
            }
            return arguments.is(1, Types::isInterval)
                    ? Operand.of(quotient(
                            Intervals.micros(arguments.interval(0)),
                            Intervals.micros(arguments.interval(1)),
                            arguments.fitting()))
                    : like(
                            arguments,
                            Intervals.scaled(
                                    arguments.interval(0), Scalar.DIVIDE, arguments.number(1), arguments.fitting()));
        });
    }

    /** A division that never truncates. */
    static RexNode quotient(RexNode dividend, RexNode divisor, DecimalFitting fitting) {
        boolean integers =
                Nodes.kind(dividend).isInteger() && Nodes.kind(divisor).isInteger();
        return numbers(Scalar.DIVIDE, integers ? Coercion.asDecimal(dividend) : dividend, divisor, fitting);
    }

    /** The first two operands as numbers; one with no type takes the other's. */
    static List<RexNode> pair(Arguments arguments) {
        IntFunction<RelDataType> typeOf = index ->
                Coercion.typeOf(arguments.get(index)).filter(Types::isNumber).orElse(Types.INTEGER);
        return List.of(arguments.number(0, typeOf.apply(1)), arguments.number(1, typeOf.apply(0)));
    }

    static RexNode numbers(Scalar function, RexNode left, RexNode right, DecimalFitting fitting) {
        RelDataType wider = Coercion.wider(left.getType(), right.getType()).orElseThrow();
        RelDataType common = wider.equals(Types.FLAG) ? Types.INTEGER : wider;
        return Kind.of(common) == Kind.DECIMAL
                ? fitting.arithmetic(function, Coercion.asDecimal(left), Coercion.asDecimal(right))
                : Nodes.call(function, common, Nodes.cast(left, common), Nodes.cast(right, common));
    }

    private static RexNode numbers(Scalar function, Arguments arguments) {
        List<RexNode> both = pair(arguments);
        return numbers(function, both.get(0), both.get(1), arguments.fitting());
    }

    private static Operand plus(Arguments arguments) {
        if (arguments.is(0, Types::isInterval) && arguments.is(1, Types::isInterval)) {
            return like(arguments, Intervals.sum(term(arguments, 0), term(arguments, 1)));
        }
        if (arguments.is(0, Types.DATE::equals) && arguments.is(1, Types.TIME::equals)) {
            RexNode sinceMidnight = Nodes.call(
                    Scalar.MICROS_BETWEEN,
                    Types.BIGINT,
                    arguments.value(1),
                    Constant.of(LocalTime.MIDNIGHT, Types.TIME));
            return Operand.of(
                    Nodes.like(Scalar.ADD_MICROS, Nodes.cast(arguments.value(0), Types.TIMESTAMP), sinceMidnight));
        }
        if (arguments.is(0, Arithmetic::isTemporal) || arguments.is(1, Types::isInterval)) {
            return Operand.of(moved(arguments, 0, 1, false));
        }
        if (arguments.is(1, Arithmetic::isTemporal) || arguments.is(0, Types::isInterval)) {
            return Operand.of(moved(arguments, 1, 0, false));
        }
        return Operand.of(numbers(Scalar.PLUS, arguments));
    }

    private static Operand minus(Arguments arguments) {
        if (arguments.is(0, Types::isInterval)) {
            return like(arguments, Intervals.sum(term(arguments, 0), Intervals.negated(term(arguments, 1))));
        }
        boolean spellsMoment = Operand.literalText(arguments.get(1))
                .flatMap(TextValues::momentType)
                .isPresent();
        if (arguments.is(1, Arithmetic::isTemporal) || (arguments.is(0, Casts::isMoment) && spellsMoment)) {
            List<RexNode> both = arguments.coercion().unified(arguments.all(), arguments.name());
            return Operand.of(
                    Nodes.kind(both.get(0)) == Kind.DATE
                            ? Nodes.call(Scalar.DAYS_BETWEEN, Types.INTEGER, both)
                            : Nodes.call(Scalar.MICROS_BETWEEN, Types.DURATION, both));
        }
        return Operand.of(
                arguments.is(0, Arithmetic::isTemporal) || arguments.is(1, Types::isInterval)
                        ? moved(arguments, 0, 1, true)
                        : numbers(Scalar.MINUS, arguments));
    }

    /** A date or time moved by an interval, or a date by a number of days. */
    static RexNode moved(Arguments arguments, int value, int amount, boolean back) {
        RexNode start = arguments.temporal(value);
        boolean spellsInterval = Operand.literalText(arguments.get(amount))
                .filter(text -> !text.matches("[+-]?\\d+"))
                .isPresent();
        Operand.Interval interval =
                Nodes.kind(start) == Kind.DATE && !arguments.is(amount, Types::isInterval) && !spellsInterval
                        ? new Operand.Interval(Constant.of(0), arguments.integer(amount), Constant.of(0L))
                        : arguments.interval(amount);
        return Intervals.add(start, back ? Intervals.negated(interval) : interval, arguments.zone());
    }

    private static Operand times(Arguments arguments) {
        for (int side = 0; side < 2; side++) {
            if (arguments.is(side, Types::isInterval)) {
                return like(
                        arguments,
                        Intervals.scaled(
                                arguments.interval(side),
                                Scalar.TIMES,
                                arguments.number(1 - side, Types.INTEGER),
                                arguments.fitting()));
            }
        }
        return Operand.of(numbers(Scalar.TIMES, arguments));
    }

    /** A duration that is added to days or months has its own whole days set apart, as PostgreSQL's difference of two times has. */
    private static Operand.Interval term(Arguments arguments, int index) {
        boolean apart = isDuration(arguments.get(index)) && !Intervals.isDuration(arguments.interval(1 - index));
        return apart ? Intervals.inDays(arguments.value(index)) : arguments.interval(index);
    }

    /** What is computed from a duration stays one if it can. */
    private static Operand like(Arguments arguments, Operand.Interval result) {
        return arguments.all().stream().anyMatch(Arithmetic::isDuration) && Intervals.isDuration(result)
                ? Operand.of(Intervals.length(result))
                : result;
    }

    private static boolean isDuration(Operand operand) {
        return operand instanceof Operand.Typed typed
                && Types.isDuration(typed.node().getType());
    }

    private static boolean isTemporal(RelDataType type) {
        return Casts.isMoment(type) || type.equals(Types.TIME);
    }
}
