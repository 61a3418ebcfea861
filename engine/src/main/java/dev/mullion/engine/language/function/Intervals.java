package dev.mullion.engine.language.function;

import dev.mullion.engine.value.CalendarInterval;
import dev.mullion.engine.value.Moments;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Digits;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/** Arithmetic of calendar intervals, and with them. */
final class Intervals {
    private Intervals() {}

    /** The parts of an interval or a duration, or of a number of microseconds. */
    static Operand.Interval of(RexNode value) {
        if (Nodes.kind(value) != Kind.INTERVAL) {
            return new Operand.Interval(Constant.of(0), Constant.of(0), Nodes.cast(value, Types.BIGINT));
        }
        if (Expressions.is(value, Scalar.MAKE_INTERVAL)) {
            List<RexNode> parts = Expressions.operands(value);
            return new Operand.Interval(parts.get(0), parts.get(1), parts.get(2));
        }
        Function<String, RexNode> part =
                name -> Nodes.call(Scalar.INTERVAL_PART, Types.BIGINT, value, Constant.of(name));
        return new Operand.Interval(
                Nodes.cast(part.apply("months"), Types.INTEGER),
                Nodes.cast(part.apply("days"), Types.INTEGER),
                part.apply("micros"));
    }

    /** A duration, with its whole days set apart. */
    static Operand.Interval inDays(RexNode duration) {
        RexNode micros = Nodes.cast(duration, Types.BIGINT);
        return new Operand.Interval(
                Constant.of(0),
                Nodes.cast(Nodes.with(Scalar.DIVIDE, micros, Moments.DAY), Types.INTEGER),
                Nodes.with(Scalar.MOD, micros, Moments.DAY));
    }

    /** Whether it is known to have no months and no days. */
    static boolean isDuration(Operand.Interval interval) {
        return Nodes.is(interval.months(), 0) && Nodes.is(interval.days(), 0);
    }

    /** The interval as a value that keeps its three parts. */
    static RexNode value(Operand.Interval interval) {
        return isStored(interval)
                ? Expressions.operands(interval.micros()).get(0)
                : Nodes.call(
                        Scalar.MAKE_INTERVAL, Types.INTERVAL, interval.months(), interval.days(), interval.micros());
    }

    /** Whether its parts are those of one value. Arithmetic keeps that whole, so that a key of GROUP BY is still found in it. */
    private static boolean isStored(Operand.Interval interval) {
        return Expressions.scalar(interval.micros()).equals(Optional.of(Scalar.INTERVAL_PART))
                && of(Expressions.operands(interval.micros()).get(0)).equals(interval);
    }

    /** The interval as the duration that it compares as, in which a month is 30 days and a day 24 hours. */
    static RexNode length(Operand.Interval interval) {
        return Nodes.cast(micros(interval), Types.DURATION);
    }

    /** That as a BIGINT. */
    static RexNode micros(Operand.Interval interval) {
        return Nodes.sum(
                Nodes.with(
                        Scalar.TIMES,
                        Nodes.cast(interval.months(), Types.BIGINT),
                        CalendarInterval.DAYS_PER_MONTH * Moments.DAY),
                wallClockMicros(interval));
    }

    static Operand.Interval negated(Operand.Interval interval) {
        if (isStored(interval)) {
            return of(Nodes.like(Scalar.INTERVAL_NEGATED, value(interval)));
        }
        return new Operand.Interval(
                Nodes.like(Scalar.NEGATE, interval.months()),
                Nodes.like(Scalar.NEGATE, interval.days()),
                Nodes.like(Scalar.NEGATE, interval.micros()));
    }

    static Operand.Interval sum(Operand.Interval left, Operand.Interval right) {
        if (isStored(left) || isStored(right)) {
            return of(Nodes.like(Scalar.INTERVAL_PLUS, value(left), value(right)));
        }
        return new Operand.Interval(
                Nodes.sum(left.months(), right.months()),
                Nodes.sum(left.days(), right.days()),
                Nodes.sum(left.micros(), right.micros()));
    }

    /** The interval times or divided by a number, as {@link Scalar#INTERVAL_SCALED}. Other functions say the same where more sources have them. */
    static Operand.Interval scaled(Operand.Interval interval, Scalar function, RexNode number, DecimalFitting fitting) {
        boolean whole = Nodes.kind(number).isExactNumber() && Types.scale(number.getType()) == 0;
        if (whole && function == Scalar.TIMES && !isStored(interval)) {
            UnaryOperator<RexNode> times = part -> {
                if (Nodes.is(part, 0)) {
                    return part;
                }
                RexNode factor = Nodes.cast(number, part.getType());
                return Nodes.is(part, 1) ? factor : Nodes.like(Scalar.TIMES, factor, part);
            };
            return new Operand.Interval(
                    times.apply(interval.months()), times.apply(interval.days()), times.apply(interval.micros()));
        }
        if (!Nodes.is(interval.months(), 0)
                || !Constant.is(interval.days())
                || !(isDuration(interval) || Nodes.is(interval.micros(), 0))) {
            RexNode exact = Nodes.kind(number).isFloating()
                    ? Nodes.cast(number, Types.decimal(Types.MAX_PRECISION, Digits.QUOTIENT_SCALE))
                    : Coercion.asDecimal(number);
            RexNode one = NumberConstants.decimal(BigDecimal.ONE);
            boolean times = function == Scalar.TIMES;
            return of(Nodes.call(
                    Scalar.INTERVAL_SCALED, Types.INTERVAL, value(interval), times ? exact : one, times ? one : exact));
        }
        Operand.Interval scaled =
                of(Arithmetic.numbers(function, Coercion.asDecimal(micros(interval)), number, fitting));
        return isDuration(interval) ? scaled : inDays(scaled.micros());
    }

    /** A date stays a date unless the interval has a time of day. An instant's months and days are those of the zone. */
    static RexNode add(RexNode value, Operand.Interval interval, ZoneConversions zone) {
        Kind kind = Nodes.kind(value);
        if (kind == Kind.TIME) {
            return shift(Scalar.ADD_MICROS, value, micros(interval));
        }
        if (kind == Kind.DATE && Nodes.is(interval.micros(), 0)) {
            return shift(Scalar.ADD_DAYS, shift(Scalar.ADD_MONTHS, value, interval.months()), interval.days());
        }
        if (kind != Kind.INSTANT) {
            RexNode moved = shift(Scalar.ADD_MONTHS, Nodes.cast(value, Types.TIMESTAMP), interval.months());
            return shift(Scalar.ADD_MICROS, moved, wallClockMicros(interval));
        }
        if (Nodes.is(interval.months(), 0) && (zone.isFixed() || Nodes.is(interval.days(), 0))) {
            return shift(Scalar.ADD_MICROS, value, wallClockMicros(interval));
        }
        Operand.Interval calendar = new Operand.Interval(interval.months(), interval.days(), Constant.of(0L));
        RexNode moved = zone.toInstant(add(zone.toLocal(value), calendar, zone));
        if (!zone.isFixed() && !(Constant.is(interval.months()) && Constant.is(interval.days()))) {
            // Adding nothing must not move an instant to the second pass of a repeated hour.
            RexNode none = Expressions.and(Stream.of(interval.months(), interval.days())
                    .map(part -> Nodes.test(Form.EQUALS, part, Constant.of(0)))
                    .toList());
            moved = Nodes.choose(none, value, moved);
        }
        return shift(Scalar.ADD_MICROS, moved, interval.micros());
    }

    private static RexNode wallClockMicros(Operand.Interval interval) {
        return Nodes.sum(
                Nodes.with(Scalar.TIMES, Nodes.cast(interval.days(), Types.BIGINT), Moments.DAY), interval.micros());
    }

    private static RexNode shift(Scalar function, RexNode value, RexNode amount) {
        return Nodes.is(amount, 0) ? value : Nodes.like(function, value, amount);
    }
}
