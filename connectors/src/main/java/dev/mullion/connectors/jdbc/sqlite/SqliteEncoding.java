package dev.mullion.connectors.jdbc.sqlite;

import dev.mullion.plan.type.Carrier;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import org.apache.calcite.rel.type.RelDataType;

/**
 * How a computed value is held inside a SQLite statement: in a form that SQLite's own comparison puts in our order. A
 * decimal is a {@link DecimalKey}, a date its day since 1970, other times microseconds, and NaN, which SQLite would make
 * NULL, is text, which it sorts above every number.
 */
public final class SqliteEncoding {
    static final long MICROS_PER_SECOND = 1_000_000;
    static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

    private static final String NAN = "NaN";

    private SqliteEncoding() {}

    /** The value of a computed result column, from the Integer, Long, Double, String or bytes that the driver gives. */
    public static Object decode(Object held, RelDataType type) {
        return switch (Carrier.of(type)) {
            case BOOLEAN -> whole(held) != 0;
            case INTEGER -> Math.toIntExact(whole(held));
            case BIGINT -> whole(held);
            case DECIMAL -> DecimalKey.decode((byte[]) held).setScale(type.getScale(), RoundingMode.UNNECESSARY);
            case REAL -> (float) floating(held);
            case DOUBLE -> floating(held);
            case TEXT, BINARY -> held;
            case DATE -> LocalDate.ofEpochDay(whole(held));
            case TIME -> LocalTime.ofNanoOfDay(whole(held) * 1000);
            case TIMESTAMP -> timestamp(whole(held));
            case INSTANT -> timestamp(whole(held)).toInstant(ZoneOffset.UTC);
        };
    }

    /** A value of any kind as a Long, a Double, a String or bytes. */
    static Object encode(Object value) {
        if (value instanceof BigDecimal decimal) {
            return DecimalKey.encode(decimal);
        }
        if (value instanceof Double || value instanceof Float) {
            double number = ((Number) value).doubleValue();
            return Double.isNaN(number) ? NAN : (Object) number;
        }
        if (value instanceof Integer number) {
            return number.longValue();
        }
        if (value instanceof Boolean truth) {
            return truth ? 1L : 0L;
        }
        if (value instanceof LocalDate date) {
            return date.toEpochDay();
        }
        if (value instanceof LocalTime time) {
            return time.toNanoOfDay() / 1000;
        }
        if (value instanceof Instant instant) {
            return micros(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
        }
        return value instanceof LocalDateTime timestamp ? micros(timestamp) : value;
    }

    static double floating(Object held) {
        return held instanceof Number number ? number.doubleValue() : Double.NaN;
    }

    static LocalDateTime timestamp(long micros) {
        int nanos = (int) Math.floorMod(micros, MICROS_PER_SECOND) * 1000;
        return LocalDateTime.ofEpochSecond(Math.floorDiv(micros, MICROS_PER_SECOND), nanos, ZoneOffset.UTC);
    }

    static long micros(LocalDateTime timestamp) {
        long whole = Math.multiplyExact(timestamp.toEpochSecond(ZoneOffset.UTC), MICROS_PER_SECOND);
        return Math.addExact(whole, timestamp.get(ChronoField.MICRO_OF_SECOND));
    }

    private static long whole(Object held) {
        return ((Number) held).longValue();
    }
}
