package dev.mullion.engine.language.function;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Digits;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexNode;

/** Numbers as constants. */
final class NumberConstants {
    private static final Pattern LITERAL = Pattern.compile("(?i)[+-]?(?:\\d+(?:\\.\\d*)?|\\.\\d+)(e[+-]?\\d+)?");

    private NumberConstants() {}

    /** Whole numbers take the narrowest type that holds them, others their own digits; an exponent makes a DOUBLE. */
    static RexNode literal(String text) {
        Matcher parts = LITERAL.matcher(text);
        if (parts.matches() && parts.group(1) != null) {
            return Constant.of(TextValues.parse(text, Types.DOUBLE, ZoneOffset.UTC), Types.DOUBLE);
        }
        BigDecimal value = TextValues.exact(text, Types.of(Kind.DECIMAL));
        return text.contains(".") ? decimal(value) : narrowest(value);
    }

    static RexNode narrowest(BigDecimal value) {
        int bits = value.scale() > 0 ? Long.SIZE : value.toBigInteger().bitLength();
        if (bits < Integer.SIZE) {
            return Constant.of(value.intValueExact());
        }
        return bits < Long.SIZE ? Constant.of(value.longValueExact()) : decimal(value);
    }

    /** A decimal constant of just the value's digits; decimals past the 38th digit are rounded. */
    static RexNode decimal(BigDecimal value) {
        long whole = value.signum() == 0 ? 0 : Math.max(0, (long) value.precision() - value.scale());
        if (whole > Types.MAX_PRECISION) {
            throw ErrorCode.OVERFLOW.error(
                    "numeric overflow: an exact number has at most 38 digits; write an exponent to make it a DOUBLE");
        }
        int scale = (int) Math.max(0, Math.min(value.scale(), Types.MAX_PRECISION - whole));
        // Rounding away an exponent of millions would take minutes.
        boolean vanishes = (long) value.scale() - value.precision() > Types.MAX_PRECISION;
        BigDecimal rounded = (vanishes ? BigDecimal.ZERO : value).setScale(scale, RoundingMode.HALF_UP);
        if (rounded.precision() > Types.MAX_PRECISION) {
            return decimal(rounded);
        }
        if (rounded.precision() < Digits.TRUSTED && rounded.compareTo(value) != 0) {
            throw ErrorCode.OVERFLOW.error(
                    "numeric overflow: an exact number has at most 38 decimals; write an exponent to make it a DOUBLE");
        }
        return Constant.of(rounded, Types.decimal(rounded.precision(), scale));
    }
}
