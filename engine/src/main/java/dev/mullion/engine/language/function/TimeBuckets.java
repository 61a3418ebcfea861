package dev.mullion.engine.language.function;

import dev.mullion.engine.value.Moments;
import dev.mullion.engine.value.TimeUnits;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/** Rounding times down: DATE_TRUNC and TIME_BUCKET. The result has the value's type wherever that can hold it. */
final class TimeBuckets {
    /** The Monday of the week in which the epoch lies. */
    private static final LocalDateTime FIRST_MONDAY = Moments.EPOCH.minusDays(3);

    private static final int EPOCH_MONTH = Moments.EPOCH.getYear() * 12;

    private TimeBuckets() {}

    static void addTo(FunctionDefinition.Table table) {
        table.add(
                "DATE_TRUNC DATETRUNC",
                "(unit, date or timestamp [, zone])",
                arguments -> truncate(arguments.moment(1), arguments.unit(0), arguments.zone(2)));
        table.add("TIME_BUCKET", "(interval, date or timestamp [, zone])", TimeBuckets::timeBucket);
        table.add("DATE_BIN", "(interval, timestamp, origin)", arguments -> {
            Operand.Interval stride = arguments.interval(0);
            long width = (Long) arguments.setting(Intervals.micros(stride), "stride", 1L);
            if (width <= 0 || !arguments.setting(stride.months(), "stride", 0).equals(0)) {
                throw arguments.invalid("needs a positive stride of weeks or less");
            }
            List<RexNode> times = Each.map(
                    arguments
                            .coercion()
                            .unified(
                                    List.of(Operand.of(arguments.moment(1)), Operand.of(arguments.moment(2))),
                                    arguments.name()),
                    time -> Nodes.kind(time) == Kind.DATE
                            ? arguments.zone().toInstant(Nodes.cast(time, Types.TIMESTAMP))
                            : time);
            arguments.setting(times.get(1), "origin", "");
            return Nodes.like(Scalar.BUCKET, times.get(0), Constant.of(width), times.get(1));
        });
        table.add("LAST_DAY EOMONTH", "(date or timestamp)", arguments -> {
            RexNode first = truncate(
                    arguments.zone().convert(arguments.moment(0), Kind.DATE), TimeUnits.MONTH, arguments.zone());
            return Intervals.add(first, Operand.Interval.of(1, -1, 0), arguments.zone());
        });
    }

    static RexNode truncate(RexNode value, TimeUnits unit, ZoneConversions zone) {
        if (unit.months() > 0) {
            // Centuries and millennia begin with their year 1.
            int origin = unit.compareTo(TimeUnits.CENTURY) <= 0 ? 12 : 0;
            return onCalendar(value, zone, local -> months(local, unit.months(), origin));
        }
        if (unit.days() > 0) {
            return onCalendar(value, zone, local -> truncated(local, unit));
        }
        if (unit == TimeUnits.MICROSECOND || Nodes.kind(value) == Kind.DATE) {
            return value;
        }
        if (Nodes.kind(value) == Kind.TIMESTAMP) {
            return truncated(value, unit);
        }
        if (unit != TimeUnits.HOUR || zone.isFixed()) {
            ZoneConversions fixed = zone.isFixed() ? zone : ZoneConversions.UTC;
            return fixed.toInstant(truncated(fixed.toLocal(value), unit));
        }
        // Stepping back from the instant keeps the two passes of a repeated hour apart.
        RexNode local = zone.toLocal(value);
        RexNode past = Nodes.sum(
                Nodes.with(Scalar.TIMES, Nodes.cast(TimeFields.of(Scalar.MINUTE, local), Types.BIGINT), Moments.MINUTE),
                Nodes.cast(TimeFields.of(Scalar.MICROSECONDS, local), Types.BIGINT));
        return Nodes.like(Scalar.ADD_MICROS, value, Nodes.coalesce(Nodes.like(Scalar.NEGATE, past), Constant.of(0L)));
    }

    static RexNode ceiling(RexNode value, TimeUnits unit, ZoneConversions zone) {
        RexNode floor = truncate(value, unit, zone);
        if (floor.equals(value) && !Constant.is(value)) {
            return value;
        }
        RexNode next = Nodes.cast(Intervals.add(floor, Operand.Interval.of(unit.interval()), zone), value.getType());
        return Nodes.choose(Nodes.test(Form.EQUALS, floor, value), value, truncate(next, unit, zone));
    }

    private static RexNode timeBucket(Arguments arguments) {
        Operand.Interval width = arguments.interval(0);
        int months = (Integer) arguments.setting(width.months(), "width", 1);
        int days = (Integer) arguments.setting(width.days(), "width", 1);
        long micros = (Long) arguments.setting(width.micros(), "width", Moments.DAY);
        if (months < 0 || days < 0 || micros < 0 || (months > 0) == (days > 0 || micros > 0)) {
            throw arguments.invalid("needs a positive width, either of months and years or of weeks and less");
        }
        RexNode value = arguments.moment(1);
        ZoneConversions zone = arguments.zone(2);
        if (months > 0) {
            return onCalendar(value, zone, local -> months(local, months, EPOCH_MONTH));
        }
        long length = (Long) arguments.setting(
                Intervals.length(Operand.Interval.of(0, days, micros)), "width of under 290,000 years", 1L);
        if (length % Moments.DAY == 0) {
            boolean weeks = micros == 0 && days % 7 == 0;
            return onCalendar(value, zone, local -> fixed(local, length, weeks ? FIRST_MONDAY : Moments.EPOCH));
        }
        if (Nodes.kind(value) != Kind.INSTANT) {
            return fixed(Nodes.cast(value, Types.TIMESTAMP), length, Moments.EPOCH);
        }
        return length > Moments.DAY
                ? zone.toInstant(fixed(zone.toLocal(value), length, Moments.EPOCH))
                : onClock(value, length, zone);
    }

    /** An instant's bucket of less than a day. */
    private static RexNode onClock(RexNode instant, long length, ZoneConversions zone) {
        Optional<Instant> origin = zone.steadyOrigin(length);
        if (origin.isPresent()) {
            return Nodes.like(Scalar.BUCKET, instant, Constant.of(length), Constant.of(origin.get(), Types.INSTANT));
        }
        RexNode edge = fixed(zone.toLocal(instant), length, Moments.EPOCH);
        RexNode start = zone.firstInstant(edge);
        // An edge within an hour that the clocks repeat or skip can be read as a later instant than the value.
        return Nodes.choose(
                Nodes.test(Form.GREATER, start, instant),
                Nodes.like(
                        Scalar.ADD_MICROS,
                        instant,
                        Nodes.call(Scalar.MICROS_BETWEEN, Types.BIGINT, edge, zone.toLocal(instant))),
                start);
    }

    /** Applies a rounding of timestamps to some midnight, to a value of any of the three types. */
    private static RexNode onCalendar(RexNode value, ZoneConversions zone, UnaryOperator<RexNode> rounding) {
        RexNode midnight = rounding.apply(zone.convert(value, Kind.TIMESTAMP));
        return Nodes.kind(value) == Kind.INSTANT ? zone.startOfDay(midnight) : Nodes.cast(midnight, value.getType());
    }

    private static RexNode fixed(RexNode timestamp, long width, LocalDateTime origin) {
        return Stream.of(TimeUnits.WEEK, TimeUnits.DAY, TimeUnits.HOUR, TimeUnits.MINUTE, TimeUnits.SECOND)
                .filter(unit -> unit.micros() == width && (unit != TimeUnits.WEEK || origin.equals(FIRST_MONDAY)))
                .findFirst()
                .map(unit -> truncated(timestamp, unit))
                .orElseGet(() ->
                        Nodes.like(Scalar.BUCKET, timestamp, Constant.of(width), Constant.of(origin, Types.TIMESTAMP)));
    }

    /** The origin is in months since the year 0. */
    private static RexNode months(RexNode timestamp, int width, int origin) {
        for (TimeUnits unit : List.of(TimeUnits.YEAR, TimeUnits.QUARTER, TimeUnits.MONTH)) {
            if (unit.months() == width) {
                return truncated(timestamp, unit);
            }
        }
        // An origin before the year 0 keeps the remainder from being negative.
        RexNode since = Nodes.with(Scalar.PLUS, TimeFields.monthNumber(timestamp), Math.floorMod(-origin, width));
        RexNode back = Nodes.like(Scalar.NEGATE, Nodes.with(Scalar.MOD, since, width));
        return Nodes.like(
                Scalar.ADD_MONTHS, truncated(timestamp, TimeUnits.MONTH), Nodes.coalesce(back, Constant.of(0)));
    }

    private static RexNode truncated(RexNode timestamp, TimeUnits unit) {
        return Nodes.like(Scalar.DATE_TRUNC, timestamp, Constant.of(unit.id()));
    }
}
