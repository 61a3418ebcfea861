package dev.mullion.engine.value;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.DecimalFit;
import dev.mullion.plan.Digits;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.apache.calcite.rel.type.RelDataType;

/** Decimal arithmetic with all digits. A result's digits depend on its value and on its {@link DecimalFit}, never on the scale that holds it. */
public final class WideArithmetic {
    /** In the words of an overflow that no scale mends. */
    static final String BEYOND = " fits no DECIMAL; CAST an operand to DOUBLE";

    /** The decimals that a large result keeps if it has room for them. */
    private static final int LEAST_DECIMALS = 10;

    /** How many decimals a small result gains at a time. */
    private static final int STEP = 8;

    private WideArithmetic() {}

    /** The result, with the decimals that it needs. */
    public static BigDecimal value(DecimalFit fit, BigDecimal left, BigDecimal right) {
        if (right.signum() == 0
                && (fit.operation() == DecimalFit.Operation.DIVIDE || fit.operation() == DecimalFit.Operation.MOD)) {
            throw divisionByZero();
        }
        if (fit.operation() == DecimalFit.Operation.DIVIDE) {
            return endless(fit, left, right);
        }
        BigDecimal exact = exact(fit.operation(), left, right);
        int magnitude = Decimals.magnitude(exact);
        int decimals = Decimals.decimals(exact);
        if (fit.scale() > 0 || Math.max(0, magnitude) + decimals > Types.MAX_PRECISION) {
            return endless(fit, exact, BigDecimal.ONE);
        }
        return exact.setScale(
                fit.loose() ? Math.max(0, Math.min(decimals, Digits.TRUSTED - magnitude)) : decimals,
                RoundingMode.HALF_UP);
    }

    /** The result as a value of the type, or an overflow that says what it needs. */
    public static BigDecimal fitted(DecimalFit fit, BigDecimal left, BigDecimal right, RelDataType type) {
        BigDecimal value = value(fit, left, right);
        if (holds(type, value)) {
            return value.setScale(type.getScale(), RoundingMode.UNNECESSARY);
        }
        BigDecimal loose = value(new DecimalFit(fit.operation(), fit.site(), fit.scale(), true), left, right);
        int whole = Math.max(0, Decimals.magnitude(value));
        throw ErrorCode.OVERFLOW.error(
                DecimalScales.need(fit.site(), whole, Decimals.decimals(value), Decimals.decimals(loose)));
    }

    public static boolean holds(RelDataType type, BigDecimal value) {
        return Decimals.decimals(value) <= Types.scale(type) && Decimals.magnitude(value) <= Types.wholeDigits(type);
    }

    /** The quotient at the type's scale. */
    public static Object divided(BigDecimal left, BigDecimal right, RelDataType type) {
        if (right.signum() == 0) {
            throw divisionByZero();
        }
        return Decimals.fit(left.divide(right, type.getScale(), RoundingMode.HALF_UP), type);
    }

    private static BigDecimal exact(DecimalFit.Operation operation, BigDecimal left, BigDecimal right) {
        return switch (operation) {
            case PLUS -> left.add(right);
            case MINUS -> left.subtract(right);
            case TIMES -> left.multiply(right);
            case MOD -> left.remainder(right);
            case VALUE -> left;
            case COMPARE -> BigDecimal.valueOf(left.compareTo(right));
            case DIVIDE -> throw new IllegalArgumentException("a quotient may have no end");
        };
    }

    private static BigDecimal endless(DecimalFit fit, BigDecimal dividend, BigDecimal divisor) {
        if (dividend.signum() == 0) {
            return BigDecimal.ZERO;
        }
        BigDecimal rough = dividend.divide(divisor, new MathContext(Digits.SIGNIFICANT, RoundingMode.DOWN));
        int magnitude = Decimals.magnitude(rough);
        int decimals = fit.scale() > 0 ? fit.scale() : Digits.QUOTIENT_SCALE;
        if (fit.loose()) {
            decimals = Math.max(
                    Math.max(0, Digits.SIGNIFICANT - magnitude), Math.min(LEAST_DECIMALS, Digits.TRUSTED - magnitude));
        } else if (magnitude + decimals > Types.MAX_PRECISION) {
            decimals = magnitude + LEAST_DECIMALS > Types.MAX_PRECISION ? 0 : LEAST_DECIMALS;
        }
        decimals = Math.min(decimals, Types.MAX_PRECISION);
        BigDecimal result = dividend.divide(divisor, decimals, RoundingMode.HALF_UP);
        while (isFaded(result) && decimals < Types.MAX_PRECISION) {
            decimals = Math.min(decimals + STEP, Types.MAX_PRECISION);
            result = dividend.divide(divisor, decimals, RoundingMode.HALF_UP);
        }
        if (Decimals.magnitude(result) > Types.MAX_PRECISION
                || (isFaded(result) && result.multiply(divisor).compareTo(dividend) != 0)) {
            throw ErrorCode.OVERFLOW.error(
                    "a result of about " + rough.round(new MathContext(3)).stripTrailingZeros() + BEYOND);
        }
        return result;
    }

    private static boolean isFaded(BigDecimal rounded) {
        return rounded.precision() < Digits.SIGNIFICANT;
    }

    private static MullionException divisionByZero() {
        return ErrorCode.DIVISION_BY_ZERO.error("division by zero");
    }
}
