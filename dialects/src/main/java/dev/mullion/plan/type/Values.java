package dev.mullion.plan.type;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** How values compare, and how they are written as text in results and in the literals that dialects build. */
public final class Values {
    private static final long MICROS_PER_SECOND = 1_000_000;

    private Values() {}

    /**
     * The text of a value of any {@link Kind}. Times are {@code 2026-01-01 12:00:00[.ffffff]}; an instant is shown in
     * the given zone, with no offset.
     */
    public static String text(Object value, ZoneId zone) {
        if (isInfinite(value)) {
            return isPositiveInfinity(value) ? "infinity" : "-infinity";
        }
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        if (value instanceof LocalTime time) {
            return clock(time.getHour(), time.getMinute(), time.getSecond(), time.getNano() / 1000);
        }
        if (value instanceof LocalDateTime timestamp) {
            return timestamp.toLocalDate() + " " + text(timestamp.toLocalTime(), zone);
        }
        if (value instanceof Instant instant) {
            return text(LocalDateTime.ofInstant(instant, zone), zone);
        }
        return value.toString();
    }

    /** The text of a value, with instants in UTC. */
    public static String text(Object value) {
        return text(value, ZoneOffset.UTC);
    }

    /** An interval as {@code [-][n day[s] ]hh:mm:ss[.ffffff]}. */
    public static String intervalText(long micros) {
        long seconds = Math.abs(micros / MICROS_PER_SECOND);
        long days = micros / MICROS_PER_SECOND / 86_400;
        String prefix = (days == 0 ? "" : days + (days == 1 ? " day " : " days "))
                + (micros % (86_400 * MICROS_PER_SECOND) < 0 ? "-" : "");
        return prefix
                + clock(seconds / 3600 % 24, seconds / 60 % 60, seconds % 60, Math.abs(micros % MICROS_PER_SECOND));
    }

    /** The order of two values of a kind that {@linkplain Kind#sortsAsCarried sorts as carried}: text by code point, bytes unsigned, NaN above every number. */
    @SuppressWarnings("unchecked") // every other class that Carrier names compares with itself
    public static int compare(Object left, Object right) {
        if (left instanceof String text) {
            return byCodePoint(text, (String) right);
        }
        if (left instanceof byte[] bytes) {
            return Arrays.compareUnsigned(bytes, (byte[]) right);
        }
        if (left instanceof Double || left instanceof Float) {
            // Adding zero makes the two zeros one.
            return Double.compare(((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
        }
        return ((Comparable<Object>) left).compareTo(right);
    }

    /** Whether the value is an infinite date, timestamp or instant. */
    public static boolean isInfinite(Object value) {
        return isPositiveInfinity(value)
                || value.equals(LocalDate.MIN)
                || value.equals(LocalDateTime.MIN)
                || value.equals(Instant.MIN);
    }

    public static boolean isPositiveInfinity(Object value) {
        return value.equals(LocalDate.MAX) || value.equals(LocalDateTime.MAX) || value.equals(Instant.MAX);
    }

    /** Whether the value is an integer that needs more than 32 bits. */
    public static boolean isWideInteger(@Nullable Object value) {
        return value instanceof Long number && number != number.intValue();
    }

    private static int byCodePoint(String left, String right) {
        for (int index = 0; index < Math.min(left.length(), right.length()); index++) {
            if (left.charAt(index) != right.charAt(index)) {
                return Integer.compare(left.codePointAt(index), right.codePointAt(index));
            }
        }
        return Integer.compare(left.length(), right.length());
    }

    private static String clock(long hour, long minute, long second, long micros) {
        String whole = padded(hour, 2) + ":" + padded(minute, 2) + ":" + padded(second, 2);
        return micros == 0 ? whole : whole + "." + padded(micros, 6);
    }

    private static String padded(long number, int width) {
        String digits = Long.toString(number);
        return "0".repeat(width - digits.length()) + digits;
    }

    /** The text that users see for a value. */
    public static String text(Object value, RelDataType type, ZoneId zone) {
        return Types.isDuration(type) ? intervalText((Long) value) : text(value, zone);
    }
}
