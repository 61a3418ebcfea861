package dev.mullion.engine.value.scalar;

import static dev.mullion.engine.value.scalar.ScalarEvaluator.invalid;
import static dev.mullion.engine.value.scalar.ScalarEvaluator.whole;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.Decimals;
import dev.mullion.plan.Digits;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Arithmetic that raises our errors, where Java would wrap around or give an infinity. */
final class NumberScalars {
    private static final Set<Scalar> OF_LONGS = EnumSet.of(Scalar.PLUS, Scalar.MINUS, Scalar.TIMES);

    private NumberScalars() {}

    static @Nullable Object exact(Scalar function, RelDataType type, List<Object> operands) {
        if (Kind.of(type) == Kind.BIGINT && OF_LONGS.contains(function)) {
            long left = whole(operands, 0);
            long right = whole(operands, 1);
            return function == Scalar.TIMES
                    ? Math.multiplyExact(left, right)
                    : function == Scalar.PLUS ? Math.addExact(left, right) : Math.subtractExact(left, right);
        }
        BigDecimal first = Decimals.exact(operands.get(0));
        BigDecimal last = operands.get(operands.size() - 1) instanceof Number number ? Decimals.exact(number) : first;
        BigDecimal result = switch (function) {
            case PLUS -> first.add(last);
            case MINUS -> first.subtract(last);
            case TIMES -> first.multiply(last);
            case MOD -> first.remainder(divisor(last));
            case DIVIDE ->
                first.divide(
                        divisor(last),
                        Types.scale(type),
                        Kind.of(type).isInteger() ? RoundingMode.DOWN : RoundingMode.HALF_UP);
            case NEGATE -> first.negate();
            case ABS -> first.abs();
            case SIGN -> BigDecimal.valueOf(first.signum());
            case FLOOR -> first.setScale(0, RoundingMode.FLOOR);
            case CEIL -> first.setScale(0, RoundingMode.CEILING);
            case ROUND -> first.setScale(digits(last), RoundingMode.HALF_UP);
            case TRUNCATE -> first.setScale(digits(last), RoundingMode.DOWN);
            case UNROUNDED -> unless(Decimals.decimals(first) > digits(last), first);
            case SIGNIFICANT ->
                unless(
                        first.signum() == 0
                                ? operands.size() > 1
                                        && operands.stream()
                                                .skip(1)
                                                .allMatch(factor ->
                                                        Decimals.exact(factor).signum() != 0)
                                : Decimals.magnitude(first) + type.getScale() < Digits.SIGNIFICANT,
                        first);
            default -> null;
        };
        return result == null ? null : Decimals.fit(result, type);
    }

    static @Nullable Object floating(Scalar function, double first, List<Object> operands) {
        if (function == Scalar.FINITE && !Double.isFinite(first)) {
            throw invalid((String) operands.get(1));
        }
        double last = operands.get(operands.size() - 1) instanceof Double number ? number : first;
        if (isOutsideDomain(function, first, last)) {
            throw invalid(function + " is not defined for " + first + (operands.size() > 1 ? " and " + last : ""));
        }
        Number result = switch (function) {
            case PLUS -> first + last;
            case MINUS -> first - last;
            case TIMES -> first * last;
            case DIVIDE -> first / divisor(last);
            case MOD -> first % divisor(last);
            case NEGATE -> -first;
            case ABS -> Math.abs(first);
            case SIGN -> Integer.valueOf((int) Math.signum(first));
            case FINITE -> first;
            case FLOOR -> Math.floor(first);
            case CEIL -> Math.ceil(first);
            case SQRT -> Math.sqrt(first);
            case EXP -> Math.exp(first);
            case LN -> Math.log(first);
            case LOG10 -> Math.log10(first);
            // Java gives NaN for these, where C's pow, and so every database, gives 1.
            case POWER -> first == 1 || (first == -1 && Double.isInfinite(last)) ? 1.0 : Math.pow(first, last);
            case SIN -> Math.sin(first);
            case COS -> Math.cos(first);
            case TAN -> Math.tan(first);
            case ASIN -> Math.asin(first);
            case ACOS -> Math.acos(first);
            case ATAN -> Math.atan(first);
            case ATAN2 -> Math.atan2(first, last);
            default -> null;
        };
        if (result != null
                && Double.isInfinite(result.doubleValue())
                && Double.isFinite(first)
                && Double.isFinite(last)) {
            throw Decimals.overflow("the result", Types.DOUBLE);
        }
        return result;
    }

    private static boolean isOutsideDomain(Scalar function, double first, double last) {
        return switch (function) {
            case SQRT -> first < 0;
            case LN, LOG10 -> first <= 0;
            case SIN, COS, TAN -> Double.isInfinite(first);
            case ASIN, ACOS -> Math.abs(first) > 1;
            case POWER -> (first == 0 && last < 0) || (first < 0 && Math.abs(last % 1) > 0);
            default -> false;
        };
    }

    private static int digits(BigDecimal wanted) {
        return Math.max(-Types.MAX_PRECISION - 1, Math.min(Types.MAX_PRECISION + 1, wanted.intValue()));
    }

    private static BigDecimal unless(boolean needsAnotherScale, BigDecimal value) {
        if (needsAnotherScale) {
            throw ErrorCode.OVERFLOW.error("numeric overflow: the result does not fit its scale");
        }
        return value;
    }

    private static <N extends Number> N divisor(N value) {
        if (value instanceof BigDecimal exact ? exact.signum() == 0 : value.doubleValue() == 0) {
            throw ErrorCode.DIVISION_BY_ZERO.error("division by zero");
        }
        return value;
    }
}
