package dev.mullion.integration.differential.reference;

import dev.mullion.integration.differential.model.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** CAST, and the widening that needs none. */
final class Conversions {
    private static final Pattern NUMBER = Pattern.compile(" *[+-]?(\\d+(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d{1,2})? *");

    private Conversions() {}

    static Object widen(Object value, Type type) {
        return value instanceof BigDecimal number && type.isExact() ? Numbers.fit(number, type) : cast(value, type, 38);
    }

    static Object cast(Object value, Type type, int precision) {
        if (value == null || value instanceof Fault || value instanceof Estimate) {
            return value;
        }
        return switch (type.family()) {
            case INTEGER, BIGINT, DECIMAL ->
                exact(value).map(number -> Numbers.fit(number, type, precision)).orElse(Fault.INVALID);
            case DOUBLE -> ((Number) value).doubleValue();
            case ESTIMATE -> new Estimate(((Number) value).doubleValue(), 0);
            case TEXT -> text(value);
            case BOOLEAN -> value instanceof BigDecimal number ? number.signum() != 0 : value;
            case DATE -> Times.timestamp(value).toLocalDate();
            case TIMESTAMP -> Times.timestamp(value);
            case INTERVAL, INSTANT, UUID, INET, ENUM, CITEXT, PERIOD, JSON, ARRAY -> value;
        };
    }

    private static Optional<BigDecimal> exact(Object value) {
        if (value instanceof String text) {
            return NUMBER.matcher(text).matches() ? Optional.of(new BigDecimal(text.strip())) : Optional.empty();
        }
        if (value instanceof Boolean truth) {
            return Optional.of(truth ? BigDecimal.ONE : BigDecimal.ZERO);
        }
        if (value instanceof Double number && !Double.isFinite(number)) {
            return Optional.empty();
        }
        return Optional.of(value instanceof Double number ? shortest(number) : (BigDecimal) value);
    }

    /** A double stands for the shortest decimal that reads back as it. */
    private static BigDecimal shortest(double number) {
        for (int digits = 1; ; digits++) {
            BigDecimal rounded = new BigDecimal(number).round(new MathContext(digits, RoundingMode.HALF_EVEN));
            if (rounded.doubleValue() == number) {
                return rounded;
            }
        }
    }

    private static String text(Object value) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        if (value instanceof LocalDateTime time) {
            String clock = time.equals(time.withNano(0)) ? " HH:mm:ss" : " HH:mm:ss.SSSSSS";
            return text(time.toLocalDate()) + DateTimeFormatter.ofPattern(clock).format(time);
        }
        return value instanceof LocalDate date ? date.toString().replace("+", "") : value.toString();
    }
}
