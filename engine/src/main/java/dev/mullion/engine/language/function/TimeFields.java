package dev.mullion.engine.language.function;

import dev.mullion.engine.value.Moments;
import dev.mullion.engine.value.TimeUnits;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/** EXTRACT, and the functions that are named for a field. */
final class TimeFields {
    private static final List<String> NOT_UNITS = List.of("dow", "isodow", "doy", "isoyear", "epoch");
    private static final Map<String, String> ALIASES =
            Map.of("dayofweek", "dow", "dayofyear", "doy", "isoweek", "week");

    private TimeFields() {}

    static void addTo(FunctionDefinition.Table table) {
        table.add(
                "EXTRACT DATE_PART DATEPART",
                "(field, date or time or interval)",
                arguments -> extract(arguments.setting(0, "field", "day"), arguments, 1));
        Map.ofEntries(
                        Map.entry("YEAR", "year"),
                        Map.entry("QUARTER", "quarter"),
                        Map.entry("MONTH", "month"),
                        Map.entry("WEEK WEEKOFYEAR", "week"),
                        Map.entry("DAY DAYOFMONTH", "day"),
                        Map.entry("DAYOFYEAR", "doy"),
                        Map.entry("ISODOW", "isodow"),
                        Map.entry("ISOYEAR", "isoyear"),
                        Map.entry("HOUR", "hour"),
                        Map.entry("MINUTE", "minute"),
                        Map.entry("EPOCH TO_UNIXTIME", "epoch"))
                .forEach((names, field) ->
                        table.add(names, "(date or time)", arguments -> extract(field, arguments, 0)));
        table.add(
                "SECOND",
                "(date or time)",
                arguments -> Nodes.with(Scalar.DIVIDE, extract("microsecond", arguments, 0), Moments.SECOND));
        table.add("DAYOFWEEK", "(date or time)", arguments -> Nodes.with(Scalar.PLUS, extract("dow", arguments, 0), 1));
        table.add("UNIX_TIMESTAMP", "() or (date or timestamp)", arguments -> {
            RexNode instant = arguments.size() == 0
                    ? arguments.now()
                    : arguments.zone().convert(arguments.moment(0), Kind.INSTANT);
            return Nodes.cast(Nodes.call(Scalar.FLOOR, Types.decimal(14, 0), epoch(instant)), Types.BIGINT);
        });
    }

    static RexNode of(Scalar field, RexNode value) {
        return Nodes.call(field, Types.INTEGER, value);
    }

    /** The months since the year 0 of a date or timestamp. */
    static RexNode monthNumber(RexNode value) {
        return Nodes.sum(
                Nodes.with(Scalar.TIMES, of(Scalar.YEAR, value), 12),
                Nodes.with(Scalar.MINUS, of(Scalar.MONTH, value), 1));
    }

    private static RexNode extract(String written, Arguments arguments, int place) {
        String lower = written.toLowerCase(Locale.ROOT);
        String name = ALIASES.getOrDefault(lower, lower);
        String field = NOT_UNITS.contains(name)
                ? name
                : TimeUnits.find(name)
                        .orElseThrow(() -> TimeUnits.unknown(written, NOT_UNITS))
                        .id();
        boolean interval = arguments.is(place, Types::isInterval);
        RexNode value = interval ? arguments.value(place) : arguments.temporal(place);
        if (field.equals("epoch")) {
            return interval ? epoch(arguments.interval(place)) : epoch(value);
        }
        RexNode local = arguments.zone().wallClock(value);
        Optional<RexNode> found = interval
                ? ofInterval(
                        field, Types.isDuration(value.getType()) ? Intervals.inDays(value) : arguments.interval(place))
                : ofClock(field, Nodes.kind(local) == Kind.DATE ? Nodes.cast(local, Types.TIMESTAMP) : local)
                        .or(() -> Nodes.kind(local) == Kind.TIME ? Optional.empty() : ofCalendar(field, local));
        return found.orElseThrow(
                () -> arguments.invalid("finds no " + field + " in " + Types.shortName(value.getType())));
    }

    private static Optional<RexNode> ofCalendar(String field, RexNode value) {
        return Optional.ofNullable(
                switch (field) {
                    case "millennium" ->
                        Nodes.with(Scalar.DIVIDE, Nodes.with(Scalar.PLUS, of(Scalar.YEAR, value), 999), 1000);
                    case "century" ->
                        Nodes.with(Scalar.DIVIDE, Nodes.with(Scalar.PLUS, of(Scalar.YEAR, value), 99), 100);
                    case "decade" -> Nodes.with(Scalar.DIVIDE, of(Scalar.YEAR, value), 10);
                    case "year" -> of(Scalar.YEAR, value);
                    case "isoyear" -> of(Scalar.ISO_YEAR, value);
                    case "quarter" -> of(Scalar.QUARTER, value);
                    case "month" -> of(Scalar.MONTH, value);
                    case "week" -> of(Scalar.ISO_WEEK, value);
                    case "day" -> of(Scalar.DAY, value);
                    case "doy" -> of(Scalar.DAY_OF_YEAR, value);
                    case "isodow" -> of(Scalar.ISO_DAY_OF_WEEK, value);
                    case "dow" -> Nodes.with(Scalar.MOD, of(Scalar.ISO_DAY_OF_WEEK, value), 7);
                    default -> null;
                });
    }

    private static Optional<RexNode> ofClock(String field, RexNode value) {
        return switch (field) {
            case "hour" -> Optional.of(of(Scalar.HOUR, value));
            case "minute" -> Optional.of(of(Scalar.MINUTE, value));
            default -> ofSeconds(field, of(Scalar.MICROSECONDS, value));
        };
    }

    private static Optional<RexNode> ofInterval(String field, Operand.Interval interval) {
        RexNode micros = interval.micros();
        RexNode month = Nodes.with(Scalar.MOD, interval.months(), 12);
        return switch (field) {
            case "millennium", "century", "decade", "year" ->
                Optional.of(Nodes.with(
                        Scalar.DIVIDE, interval.months(), TimeUnits.named(field).months()));
            case "quarter" -> Optional.of(Nodes.with(Scalar.PLUS, Nodes.with(Scalar.DIVIDE, month, 3), 1));
            case "month" -> Optional.of(month);
            case "day" -> Optional.of(interval.days());
            case "hour" -> Optional.of(Nodes.cast(Nodes.with(Scalar.DIVIDE, micros, Moments.HOUR), Types.INTEGER));
            case "minute" ->
                Optional.of(Nodes.cast(
                        Nodes.with(Scalar.DIVIDE, Nodes.with(Scalar.MOD, micros, Moments.HOUR), Moments.MINUTE),
                        Types.INTEGER));
            default -> ofSeconds(field, Nodes.cast(Nodes.with(Scalar.MOD, micros, Moments.MINUTE), Types.INTEGER));
        };
    }

    /** As in PostgreSQL, a year counts 365.25 days here. */
    private static RexNode epoch(Operand.Interval interval) {
        RexNode years = Nodes.cast(Nodes.with(Scalar.DIVIDE, interval.months(), 12), Types.BIGINT);
        return pointMoved(
                Nodes.sum(Intervals.micros(interval), Nodes.with(Scalar.TIMES, years, 126 * Moments.HOUR)), 19, 6);
    }

    private static Optional<RexNode> ofSeconds(String field, RexNode microsOfMinute) {
        return Optional.ofNullable(
                switch (field) {
                    case "second" -> pointMoved(microsOfMinute, 8, 6);
                    case "millisecond" -> pointMoved(microsOfMinute, 8, 3);
                    case "microsecond" -> microsOfMinute;
                    default -> null;
                });
    }

    /** Seconds since 1970 began in UTC, for an instant; on the wall clock, for a date or timestamp. */
    private static RexNode epoch(RexNode value) {
        Kind kind = Nodes.kind(value);

        RexNode later = kind == Kind.DATE ? Nodes.cast(value, Types.TIMESTAMP) : value;
        RexNode start = kind == Kind.TIME
                ? Constant.of(LocalTime.MIDNIGHT, Types.TIME)
                : ZoneConversions.UTC.convert(Constant.of(Moments.EPOCH, Types.TIMESTAMP), Nodes.kind(later));
        return pointMoved(Nodes.call(Scalar.MICROS_BETWEEN, Types.BIGINT, later, start), 19, 6);
    }

    private static RexNode pointMoved(RexNode integer, int digits, int places) {
        return Nodes.call(
                Scalar.TIMES,
                Types.decimal(digits, places),
                Nodes.cast(integer, Types.decimal(digits, 0)),
                NumberConstants.decimal(BigDecimal.ONE.movePointLeft(places)));
    }
}
