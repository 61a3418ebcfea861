package dev.mullion.engine.language.function;

import com.google.common.math.IntMath;
import dev.mullion.engine.value.TimeUnits;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;

/** The current time, time zones, and making, moving and subtracting times. */
final class TimeFunctions {
    static final FunctionDefinition AT_TIME_ZONE = FunctionDefinition.of(
            "(date or timestamp, zone)", arguments -> atZone(arguments.moment(0), arguments.zone(1)));

    private TimeFunctions() {}

    static void addTo(FunctionDefinition.Table table) {
        table.add("NOW CURRENT_TIMESTAMP", "() or (digits)", TimeFunctions::now);
        table.add(
                "CURRENT_DATE TODAY CURDATE",
                "()",
                arguments -> arguments.coercion().convert(arguments.now(), Types.DATE));
        table.add(
                "LOCALTIMESTAMP",
                "() or (digits)",
                arguments -> arguments.coercion().convert(now(arguments), Types.TIMESTAMP));
        table.add(
                "CURRENT_TIME LOCALTIME",
                "() or (digits)",
                arguments -> arguments.coercion().convert(now(arguments), Types.TIME));
        table.add("TIMEZONE", "(zone, date or timestamp)", arguments -> atZone(arguments.moment(1), arguments.zone(0)));
        table.add(
                "DATE",
                "(date or timestamp or text)",
                arguments -> arguments.coercion().convert(arguments.value(0), Types.DATE));
        table.add(
                "CURRENT_TIMEZONE",
                "()",
                arguments -> Constant.of(arguments.zone().id().getId()));
        table.add("MAKE_DATE", "(year, month, day)", TimeFunctions::makeDate);
        table.add(
                "MAKE_TIMESTAMP",
                "(year, month, day, hour, minute, second)",
                arguments -> Nodes.cast(
                        Nodes.concat(
                                dateText(arguments),
                                Constant.of(" "),
                                padded(arguments.integer(3), 2),
                                Constant.of(":"),
                                padded(arguments.integer(4), 2),
                                Constant.of(":"),
                                secondsText(arguments.number(5))),
                        Types.TIMESTAMP));
        table.add("FROM_UNIXTIME", "(seconds)", arguments -> fromEpoch(arguments));
        table.add(
                "ADD_MONTHS",
                "(date or timestamp, integer)",
                arguments -> Intervals.add(
                        arguments.moment(0),
                        Intervals.scaled(
                                Operand.Interval.of(TimeUnits.MONTH.interval()),
                                Scalar.TIMES,
                                arguments.integer(1),
                                arguments.fitting()),
                        arguments.zone()));
        table.add(
                "DATE_ADD DATEADD TIMESTAMPADD",
                "(unit, number, date or time) or (date or time, interval)",
                arguments -> arguments.size() == 2
                        ? Arithmetic.moved(arguments, 0, 1, false)
                        : Intervals.add(
                                arguments.temporal(2),
                                Intervals.scaled(
                                        Operand.Interval.of(arguments.unit(0).interval()),
                                        Scalar.TIMES,
                                        arguments.number(1, Types.INTEGER),
                                        arguments.fitting()),
                                arguments.zone()));
        table.add("DATE_SUB", "(date or time, interval)", arguments -> Arithmetic.moved(arguments, 0, 1, true));
        table.add(
                "DATE_DIFF DATEDIFF",
                "(unit, start, end) or (end, start)",
                arguments -> arguments.size() == 2
                        ? boundaries(TimeUnits.DAY, arguments.moment(1), arguments.moment(0), arguments.zone())
                        : difference(arguments, true));
        table.add("TIMESTAMPDIFF", "(unit, start, end)", arguments -> difference(arguments, false));
    }

    static RexNode fromEpoch(Arguments arguments) {
        Operand.Interval since = Intervals.scaled(
                Operand.Interval.of(TimeUnits.SECOND.interval()),
                Scalar.TIMES,
                arguments.number(0),
                arguments.fitting());
        return Nodes.like(Scalar.ADD_MICROS, Constant.of(Instant.EPOCH, Types.INSTANT), since.micros());
    }

    private static RexNode atZone(RexNode value, ZoneConversions zone) {
        return zone.convert(value, Nodes.kind(value) == Kind.INSTANT ? Kind.TIMESTAMP : Kind.INSTANT);
    }

    /** Going through text makes the 30th of February an error, where adding days would run on into March. */
    private static RexNode makeDate(Arguments arguments) {
        return Nodes.cast(dateText(arguments), Types.DATE);
    }

    private static RexNode dateText(Arguments arguments) {
        return Nodes.concat(
                padded(arguments.integer(0), 4),
                Constant.of("-"),
                Nodes.cast(arguments.integer(1), Types.TEXT),
                Constant.of("-"),
                Nodes.cast(arguments.integer(2), Types.TEXT));
    }

    private static RexNode secondsText(RexNode seconds) {
        return padded(Nodes.cast(seconds, Types.decimal(16, 6)), "00.000000".length());
    }

    /** Zeros before a number that is too short; LPAD would also cut one that is too long. */
    private static RexNode padded(RexNode number, int width) {
        RexNode text = Nodes.cast(number, Types.TEXT);
        RexNode missing = Nodes.like(Scalar.MINUS, Constant.of(width), Nodes.call(Scalar.LENGTH, Types.INTEGER, text));
        return Nodes.concat(
                Nodes.constant(missing)
                        .map(count -> Constant.of("0".repeat(Math.max(0, (Integer) count))))
                        .orElseGet(() -> Nodes.like(Scalar.REPEAT, Constant.of("0"), missing)),
                text);
    }

    private static RexNode difference(Arguments arguments, boolean countsBoundaries) {
        TimeUnits unit = arguments.unit(0);
        List<RexNode> ends = arguments
                .coercion()
                .unified(List.of(Operand.of(arguments.moment(1)), Operand.of(arguments.moment(2))), arguments.name());
        return countsBoundaries
                ? boundaries(unit, ends.get(0), ends.get(1), arguments.zone())
                : wholeUnits(unit, ends.get(0), ends.get(1), arguments.zone());
    }

    /** How many starts of the unit lie after the start, up to and including the end. */
    private static RexNode boundaries(TimeUnits unit, RexNode start, RexNode end, ZoneConversions zone) {
        UnaryOperator<RexNode> floor = value -> {
            if (unit.months() == 0 && unit.days() == 0) {
                return TimeBuckets.truncate(value, unit, zone);
            }
            RexNode date = zone.convert(value, Kind.DATE);
            return unit == TimeUnits.DAY || unit == TimeUnits.MONTH ? date : TimeBuckets.truncate(date, unit, zone);
        };
        if (unit.months() == 0) {
            return wholeUnits(unit, floor.apply(start), floor.apply(end), zone);
        }
        RexNode months = Nodes.like(
                Scalar.MINUS, TimeFields.monthNumber(floor.apply(end)), TimeFields.monthNumber(floor.apply(start)));
        return Nodes.cast(Nodes.with(Scalar.DIVIDE, months, unit.months()), Types.BIGINT);
    }

    /** How many whole units can be added to the start without passing the end. */
    private static RexNode wholeUnits(TimeUnits unit, RexNode start, RexNode end, ZoneConversions zone) {
        boolean dates = Nodes.kind(start) == Kind.DATE;
        if (unit.days() > 0 && dates) {
            return Nodes.cast(
                    Nodes.with(Scalar.DIVIDE, Nodes.call(Scalar.DAYS_BETWEEN, Types.INTEGER, end, start), unit.days()),
                    Types.BIGINT);
        }
        boolean onCalendar = dates || unit.months() > 0 || unit.days() > 0;
        RexNode from = onCalendar ? zone.convert(start, Kind.TIMESTAMP) : start;
        RexNode to = onCalendar ? zone.convert(end, Kind.TIMESTAMP) : end;
        if (unit.months() == 0) {
            return Nodes.with(Scalar.DIVIDE, Nodes.call(Scalar.MICROS_BETWEEN, Types.BIGINT, to, from), unit.micros());
        }
        RexNode months = Nodes.like(Scalar.MINUS, TimeFields.monthNumber(to), TimeFields.monthNumber(from));
        RexNode reached = Nodes.like(Scalar.ADD_MONTHS, from, months);
        RexNode overshoot = Nodes.choose(
                Nodes.test(Form.GREATER_OR_EQUAL, to, from),
                Nodes.choose(Nodes.test(Form.GREATER, reached, to), Constant.of(-1), Constant.of(0)),
                Nodes.choose(Nodes.test(Form.LESS, reached, to), Constant.of(1), Constant.of(0)));
        return Nodes.cast(Nodes.with(Scalar.DIVIDE, Nodes.sum(months, overshoot), unit.months()), Types.BIGINT);
    }

    /** The statement's instant, cut to the given digits after the second. */
    private static RexNode now(Arguments arguments) {
        if (arguments.size() == 0) {
            return arguments.now();
        }
        int digits = Nodes.constant(arguments.integer(0))
                .map(Integer.class::cast)
                .filter(count -> count >= 0 && count <= 9)
                .orElseThrow(() -> arguments.invalid("takes a constant number of digits from 0 to 9"));
        Instant now = (Instant) Nodes.constant(arguments.now()).orElseThrow();
        return Constant.of(
                now.minusNanos(now.get(ChronoField.NANO_OF_SECOND) % IntMath.pow(10, 9 - digits)), Types.INSTANT);
    }
}
