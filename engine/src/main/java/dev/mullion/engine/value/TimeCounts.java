package dev.mullion.engine.value;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.type.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/**
 * Dates and times as counts: days for a date, and else microseconds, since the start of 1970 or of the day. The
 * extremes stand for infinity.
 */
public final class TimeCounts {
    public static final long INFINITY = Long.MAX_VALUE;

    private static final long MICROS_PER_SECOND = 1_000_000;

    private TimeCounts() {}

    /** The count of a date, time, timestamp or instant. */
    public static long of(Object value) {
        if (value instanceof LocalTime time) {
            return time.toNanoOfDay() / 1000;
        }
        if (Values.isInfinite(value)) {
            return Values.isPositiveInfinity(value) ? INFINITY : -INFINITY;
        }
        if (value instanceof LocalDate date) {
            return date.toEpochDay();
        }
        Instant instant = value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
        try {
            return Math.addExact(
                    Math.multiplyExact(instant.getEpochSecond(), MICROS_PER_SECOND), instant.getNano() / 1000);
        } catch (ArithmeticException overflow) {
            throw outOfRange(value);
        }
    }

    public static MullionException outOfRange(Object time) {
        return ErrorCode.OVERFLOW.error("the time " + Values.text(time) + " is out of range");
    }

    public static LocalDate date(long days) {
        if (Math.abs(days) == INFINITY) {
            return days > 0 ? LocalDate.MAX : LocalDate.MIN;
        }
        return LocalDate.ofEpochDay(days);
    }

    public static LocalTime time(long micros) {
        return LocalTime.MIDNIGHT.plus(micros, ChronoUnit.MICROS);
    }

    public static LocalDateTime timestamp(long micros) {
        if (Math.abs(micros) == INFINITY) {
            return micros > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
        }
        return LocalDateTime.ofEpochSecond(Math.floorDiv(micros, MICROS_PER_SECOND), nanos(micros), ZoneOffset.UTC);
    }

    public static Instant instant(long micros) {
        if (Math.abs(micros) == INFINITY) {
            return micros > 0 ? Instant.MAX : Instant.MIN;
        }
        return Instant.ofEpochSecond(Math.floorDiv(micros, MICROS_PER_SECOND), nanos(micros));
    }

    private static int nanos(long micros) {
        return (int) Math.floorMod(micros, MICROS_PER_SECOND) * 1000;
    }
}
