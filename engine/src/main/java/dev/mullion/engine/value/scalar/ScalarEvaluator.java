package dev.mullion.engine.value.scalar;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.value.Decimals;
import dev.mullion.engine.value.Moments;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * Computes scalar functions and casts of plain values in Java: for constants as they are bound, and for the rows of
 * SQLite. No operand is NULL. An integer operand may be of either width.
 */
public final class ScalarEvaluator {
    private ScalarEvaluator() {}

    /** The result as a value of the type, or null if it is not computed here. An error in a value is thrown. */
    public static @Nullable Object call(Scalar function, RelDataType type, List<Object> operands) {
        Object first = operands.get(0);
        return inRange(type, () -> {
            if (first instanceof String text) {
                return TextScalars.call(function, text, operands);
            }
            if (first instanceof Temporal time) {
                return TimeScalars.call(function, time, operands);
            }
            if (first instanceof byte[] bytes) {
                return function == Scalar.HEX ? HexFormat.of().withUpperCase().formatHex(bytes) : null;
            }
            if (!(first instanceof Number) || first instanceof Float) {
                return null;
            }
            return first instanceof Double number
                    ? NumberScalars.floating(function, number, operands)
                    : NumberScalars.exact(function, type, operands);
        });
    }

    /** The same for a cast to a type that is not rich. */
    public static @Nullable Object cast(Object value, RelDataType type) {
        if (value instanceof String text) {
            return TextValues.parse(text, type, ZoneOffset.UTC);
        }
        Kind kind = Kind.of(type);
        if (kind != Kind.DECIMAL && kind.javaClass().isInstance(value)) {
            return value;
        }
        boolean floating = value instanceof Double || value instanceof Float;
        return inRange(type, () -> switch (kind.carrier()) {
            case TEXT ->
                floating
                        ? TextValues.floatingText((Number) value)
                        : value instanceof byte[] ? null : Values.text(value);
            case BOOLEAN -> (Integer) value != 0;
            case INTEGER, BIGINT, DECIMAL ->
                value instanceof Boolean truth ? (Object) (truth ? 1 : 0) : exact((Number) value, floating, type);
            // Java 17's BigDecimal.doubleValue is not always the nearest double.
            case DOUBLE ->
                value instanceof BigDecimal ? Double.parseDouble(value.toString()) : ((Number) value).doubleValue();
            case REAL -> {
                float narrow = value instanceof BigDecimal
                        ? Float.parseFloat(value.toString())
                        : ((Number) value).floatValue();
                yield Float.isFinite(narrow) ? narrow : null;
            }
            case DATE -> Moments.date((LocalDateTime) value);
            case TIMESTAMP -> Moments.timestamp((LocalDate) value);
            case TIME -> Values.isInfinite(value) ? null : ((LocalDateTime) value).toLocalTime();
            case BINARY, INSTANT -> null;
        });
    }

    /** A double becomes an integer at its exact value, which past 2^53 is not its shortest form. */
    private static Object exact(Number value, boolean floating, RelDataType type) {
        if (floating && !Double.isFinite(value.doubleValue())) {
            throw Decimals.overflow(value.toString(), type);
        }
        if (value instanceof Long whole && Kind.of(type) == Kind.INTEGER) {
            return Math.toIntExact(whole);
        }
        return Decimals.fit(
                floating && Kind.of(type).isInteger() ? new BigDecimal(value.doubleValue()) : Decimals.exact(value),
                type);
    }

    private static @Nullable Object inRange(RelDataType type, Supplier<@Nullable Object> computation) {
        try {
            return computation.get();
        } catch (ArithmeticException | DateTimeException outOfRange) {
            throw Decimals.overflow("the result", type);
        }
    }

    static long whole(List<Object> operands, int index) {
        return ((Number) operands.get(index)).longValue();
    }

    static MullionException invalid(String detail) {
        return ErrorCode.INVALID_VALUE.error(detail);
    }
}
