package dev.mullion.connectors.jdbc.sqlite;

import static dev.mullion.connectors.jdbc.sqlite.SqliteEncoding.MICROS_PER_DAY;
import static dev.mullion.connectors.jdbc.sqlite.SqliteEncoding.MICROS_PER_SECOND;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.HashMap;
import java.util.Map;

/** Calendar functions over days and microseconds since 1970. SQLite's own stop at milliseconds. */
final class TimeOperations {
    private static final Map<String, TemporalField> FIELDS = Map.of(
            "YEAR", ChronoField.YEAR,
            "QUARTER", IsoFields.QUARTER_OF_YEAR,
            "MONTH", ChronoField.MONTH_OF_YEAR,
            "DAY", ChronoField.DAY_OF_MONTH,
            "DAY_OF_YEAR", ChronoField.DAY_OF_YEAR,
            "ISO_YEAR", IsoFields.WEEK_BASED_YEAR,
            "ISO_WEEK", IsoFields.WEEK_OF_WEEK_BASED_YEAR,
            "ISO_DAY_OF_WEEK", ChronoField.DAY_OF_WEEK);

    private TimeOperations() {}

    static Map<String, Operation> all() {
        Map<String, Operation> operations = new HashMap<>();
        FIELDS.forEach((name, field) -> {
            operations.put(name + "_DATE", call -> date(call).get(field));
            operations.put(name + "_TIMESTAMP", call -> timestamp(call).get(field));
        });
        // A time of day is held as that time on the first day of 1970.
        operations.put("HOUR", call -> timestamp(call).getHour());
        operations.put("MINUTE", call -> timestamp(call).getMinute());
        operations.put("MICROSECONDS", call -> Math.floorMod(call.whole(0), 60 * MICROS_PER_SECOND));
        operations.put("DATE_TRUNC", call -> truncated(timestamp(call), call.text(1)));
        operations.put("BUCKET", call -> bucket(call.whole(0), call.whole(1), call.whole(2)));
        operations.put("ADD_MONTHS_DATE", call -> inRange(date(call).plusMonths(call.whole(1))));
        operations.put("ADD_MONTHS_TIMESTAMP", call -> timestamp(call).plusMonths(call.whole(1)));
        operations.put("ADD_DAYS", call -> inRange(date(call).plusDays(call.whole(1))));
        operations.put(
                "ADD_MICROS_TIME",
                call -> Math.floorMod(call.whole(0) + call.whole(1) % MICROS_PER_DAY, MICROS_PER_DAY));
        operations.put("TO_DATE", call -> Math.floorDiv(call.whole(0), MICROS_PER_DAY));
        operations.put("TO_TIME", call -> Math.floorMod(call.whole(0), MICROS_PER_DAY));
        operations.put("TO_TIMESTAMP", call -> date(call).atStartOfDay());
        return operations;
    }

    private static LocalDate date(SqliteOperands call) {
        return LocalDate.ofEpochDay(call.whole(0));
    }

    private static LocalDateTime timestamp(SqliteOperands call) {
        return SqliteEncoding.timestamp(call.whole(0));
    }

    /** The executor counts days in 32 bits. */
    private static int inRange(LocalDate date) {
        return Math.toIntExact(date.toEpochDay());
    }

    private static long bucket(long value, long width, long origin) {
        return Math.subtractExact(value, Math.floorMod(Math.subtractExact(value, origin), width));
    }

    private static LocalDateTime truncated(LocalDateTime value, String unit) {
        LocalDateTime day = value.truncatedTo(ChronoUnit.DAYS);
        return switch (unit) {
            case "year" -> day.withDayOfYear(1);
            case "quarter" -> day.with(IsoFields.DAY_OF_QUARTER, 1);
            case "month" -> day.withDayOfMonth(1);
            case "week" -> day.with(DayOfWeek.MONDAY);
            case "day" -> day;
            case "hour" -> value.truncatedTo(ChronoUnit.HOURS);
            case "minute" -> value.truncatedTo(ChronoUnit.MINUTES);
            case "second" -> value.truncatedTo(ChronoUnit.SECONDS);
            case "millisecond" -> value.truncatedTo(ChronoUnit.MILLIS);
            default -> throw new IllegalArgumentException("not a unit of DATE_TRUNC: " + unit);
        };
    }
}
