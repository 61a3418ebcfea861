package dev.mullion.connectors.jdbc.sqlite;

import dev.mullion.engine.value.TimeCounts;
import dev.mullion.plan.type.Carrier;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.temporal.Temporal;
import org.apache.calcite.rel.type.RelDataType;

/**
 * How a computed value is held inside a SQLite statement: in a form that SQLite's own comparison puts in our order. A
 * decimal is a {@link DecimalKey}, a date its day since 1970, other times microseconds, and NaN, which SQLite would make
 * NULL, is text, which it sorts above every number.
 */
public final class SqliteEncoding {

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
            case DATE -> TimeCounts.date(whole(held));
            case TIME -> TimeCounts.time(whole(held));
            case TIMESTAMP -> TimeCounts.timestamp(whole(held));
            case INSTANT -> TimeCounts.instant(whole(held));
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
        return value instanceof Temporal ? TimeCounts.of(value) : value;
    }

    static double floating(Object held) {
        return held instanceof Number number ? number.doubleValue() : Double.NaN;
    }

    private static long whole(Object held) {
        return ((Number) held).longValue();
    }
}
