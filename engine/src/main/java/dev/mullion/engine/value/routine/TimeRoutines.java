package dev.mullion.engine.value.routine;

import com.google.common.base.Strings;
import dev.mullion.engine.value.CalendarInterval;
import dev.mullion.engine.value.Decimals;
import dev.mullion.engine.value.Moments;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.joda.time.format.DateTimeFormat;
import org.joda.time.format.DateTimeFormatter;
import org.joda.time.format.ISODateTimeFormat;

/** The functions of times and intervals that no source is sent. */
final class TimeRoutines {
    private static final Pattern INTERVAL_FIELD =
            Pattern.compile("(?i)\"([^\"]*)\"|(FM)?(YYYY|YY|MM|DD|HH24|HH12|HH|MI|SSSS|SS|MS|US)|[a-z]");
    private static final Pattern RANGE = Pattern.compile("([\\[(])\"?([^,\"]*)\"?,\"?([^,\"]*)\"?([])])");

    private static final Set<String> REGIONS = ZoneId.getAvailableZoneIds();

    private TimeRoutines() {}

    static void addTo(RoutineTable table) {
        table.add(
                "_AGE",
                "(timestamp, timestamp)",
                Types.INTERVAL,
                call -> age(finite(call, 0), finite(call, 1)).text());
        table.add(
                "JUSTIFY_HOURS",
                "(interval)",
                Types.INTERVAL,
                call -> inDays(call.interval(0)).text());
        table.add(
                "JUSTIFY_DAYS",
                "(interval)",
                Types.INTERVAL,
                call -> inMonths(call.interval(0)).text());
        table.add(
                "JUSTIFY_INTERVAL",
                "(interval)",
                Types.INTERVAL,
                call -> inMonths(inDays(new CalendarInterval(
                                0, 0, call.interval(0).length().longValueExact())))
                        .text());
        table.add(
                "_INTERVAL_TEXT",
                "(interval, text)",
                Types.TEXT,
                call -> INTERVAL_FIELD
                        .matcher(call.text(1))
                        .replaceAll(field -> Matcher.quoteReplacement(
                                field.group(1) == null ? field(call.interval(0), field) : field.group(1))));
        table.add("_RANGE_HOLDS", "(text, value)", Types.BOOLEAN, TimeRoutines::holds);
        table.add(
                "_TO_LOCAL",
                "(instant, text)",
                Types.TIMESTAMP,
                call -> Moments.local((Instant) call.value(0), region(call.text(1))));
        table.add(
                "_TO_INSTANT",
                "(timestamp, text)",
                Types.INSTANT,
                call -> Moments.instant((LocalDateTime) call.value(0), region(call.text(1))));
        RoutineTable zoned = table.inZone();
        zoned.add(
                "FORMAT_DATETIME",
                "(instant, text)",
                Types.TEXT,
                call -> DateTimeFormat.forPattern(call.text(1))
                        .withLocale(Locale.ENGLISH)
                        .withZone(zone(call))
                        .print(((Instant) call.value(0)).toEpochMilli()));
        zoned.add(
                "_PARSE_DATETIME",
                "(text, text)",
                Types.INSTANT,
                call -> parsed(
                        DateTimeFormat.forPattern(call.text(1))
                                .withLocale(Locale.ENGLISH)
                                .withDefaultYear(1970),
                        call));
        zoned.add("_FROM_ISO8601", "(text)", Types.INSTANT, call -> parsed(ISODateTimeFormat.dateTimeParser(), call));
        zoned.add("_FROM_ISO8601_HERE", "(text)", Types.INSTANT, call -> {
            DateTime time = ISODateTimeFormat.dateTimeParser()
                    .withZone(zone(call))
                    .withOffsetParsed()
                    .parseDateTime(call.text(0));
            Instant instant = parsed(ISODateTimeFormat.dateTimeParser(), call);
            if (time.getZone().getOffset(time) != zone(call).getOffset(time)) {
                throw RoutineCall.invalid(TextValues.shown(call.text(0))
                        + " has an offset of its own, which a value does not keep; write AT TIME ZONE after the call");
            }
            return instant;
        });
        table.add(
                "FROM_ISO8601_DATE",
                "(text)",
                Types.DATE,
                call -> LocalDate.ofInstant(parsed(ISODateTimeFormat.dateElementParser(), call), ZoneOffset.UTC));
    }

    /** Systems differ in what an abbreviation or an offset means. */
    private static ZoneId region(String name) {
        if (!name.equals("UTC") && !(name.contains("/") && REGIONS.contains(name))) {
            throw RoutineCall.invalid(
                    "a time zone that is not a constant must be UTC or a region such as Europe/Berlin, not "
                            + TextValues.shown(name));
        }
        return ZoneId.of(name);
    }

    private static Instant parsed(DateTimeFormatter format, RoutineCall call) {
        return Instant.ofEpochMilli(format.withZone(zone(call)).parseMillis(call.text(0)));
    }

    private static DateTimeZone zone(RoutineCall call) {
        return DateTimeZone.forTimeZone(TimeZone.getTimeZone(call.zone()));
    }

    private static LocalDateTime finite(RoutineCall call, int index) {
        if (Values.isInfinite(call.value(index))) {
            throw RoutineCall.invalid("an infinite time has no age");
        }
        return (LocalDateTime) call.value(index);
    }

    /** Field by field. A month that is borrowed has the days of the earlier time's. */
    private static CalendarInterval age(LocalDateTime later, LocalDateTime earlier) {
        if (later.isBefore(earlier)) {
            LocalDateTime first = later;
            LocalDateTime second = earlier;
            return age(second, first).scaled(BigDecimal.ONE.negate(), BigDecimal.ONE);
        }
        long micros = ChronoUnit.MICROS.between(earlier.toLocalTime(), later.toLocalTime());
        int days = later.getDayOfMonth() - earlier.getDayOfMonth() - (micros < 0 ? 1 : 0);
        int months = (later.getYear() - earlier.getYear()) * 12 + later.getMonthValue() - earlier.getMonthValue();
        return new CalendarInterval(
                months - (days < 0 ? 1 : 0),
                days + (days < 0 ? earlier.toLocalDate().lengthOfMonth() : 0),
                Math.floorMod(micros, Moments.DAY));
    }

    private static CalendarInterval inDays(CalendarInterval interval) {
        long micros = Math.addExact(Math.multiplyExact(interval.days(), Moments.DAY), interval.micros());
        return new CalendarInterval(interval.months(), (int) (micros / Moments.DAY), micros % Moments.DAY);
    }

    private static CalendarInterval inMonths(CalendarInterval interval) {
        long days = (long) interval.months() * CalendarInterval.DAYS_PER_MONTH + interval.days();
        return new CalendarInterval(
                Math.toIntExact(days / CalendarInterval.DAYS_PER_MONTH),
                (int) (days % CalendarInterval.DAYS_PER_MONTH),
                interval.micros());
    }

    private static String field(CalendarInterval interval, MatchResult token) {
        String code = Objects.requireNonNullElse(token.group(3), token.group()).toUpperCase(Locale.ROOT);
        long micros = interval.micros();
        long value = switch (code) {
            case "YYYY" -> interval.months() / 12;
            case "YY" -> interval.months() / 12 % 100;
            case "MM" -> interval.months() % 12;
            case "DD" -> interval.days();
            case "HH24" -> micros / Moments.HOUR;
            case "HH12", "HH" -> micros / Moments.HOUR % 12 == 0 ? 12 : micros / Moments.HOUR % 12;
            case "MI" -> micros / Moments.MINUTE % 60;
            case "SSSS" -> micros / Moments.SECOND;
            case "SS" -> micros / Moments.SECOND % 60;
            case "MS" -> micros / 1000 % 1000;
            case "US" -> micros % Moments.SECOND;
            default ->
                throw RoutineCall.invalid("TO_CHAR of an interval does not know " + TextValues.shown(code)
                        + "; other letters go in double quotes");
        };
        int width = Map.of("YYYY", 4, "SSSS", 1, "MS", 3, "US", 6).getOrDefault(code, token.group(2) == null ? 2 : 1);
        return (value < 0 ? "-" : "") + Strings.padStart(Long.toString(Math.abs(value)), width, '0');
    }

    /** Whether one of PostgreSQL's ranges, which come as their text, holds a number or a time. */
    private static boolean holds(RoutineCall call) {
        if (call.text(0).equals("empty")) {
            return false;
        }
        Matcher range = RANGE.matcher(call.text(0));
        if (!range.matches()) {
            throw RoutineCall.invalid(TextValues.shown(call.text(0)) + " is not a range");
        }
        return isInside(call, range.group(2), 1, range.group(1).equals("["))
                && isInside(call, range.group(3), -1, range.group(4).equals("]"));
    }

    private static boolean isInside(RoutineCall call, String bound, int side, boolean closed) {
        if (bound.isEmpty()) {
            return true;
        }
        RelDataType type = call.types().get(1);
        int order = side
                * (Types.isNumber(type)
                        ? Decimals.exact(call.value(1)).compareTo(TextValues.exact(bound, type))
                        : Values.compare(call.value(1), TextValues.parse(bound, type, ZoneOffset.UTC)));
        return order > 0 || (order == 0 && closed);
    }
}
