package dev.mullion.integration.differential.reference;

import dev.mullion.integration.differential.model.Operation;
import dev.mullion.integration.differential.model.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** Arithmetic, on operands that are neither null nor faulty. */
final class Numbers {
    private static final int MAX_DIGITS = 38;

    private Numbers() {}

    /** The number as a computed value of an exact type. A decimal that passes 38 digits may fit at another scale than its usual one. */
    static Object fit(BigDecimal number, Type type) {
        Object fitted = type.scale() > MAX_DIGITS ? Fault.OVERFLOW : fit(number, type, MAX_DIGITS);
        return fitted instanceof Fault && !type.isInteger() ? Fault.AVOIDABLE : fitted;
    }

    /** Which digits are given for a quotient that its usual scale leaves fewer than 12 is open. */
    static Object quotient(BigDecimal dividend, BigDecimal divisor, Type type) {
        BigDecimal quotient = dividend.divide(divisor, type.scale(), RoundingMode.HALF_UP);
        return dividend.signum() != 0 && quotient.precision() < 12 ? Fault.AVOIDABLE : fit(quotient, type);
    }

    /** The number rounded half away from zero to an exact type, or an overflow. */
    static Object fit(BigDecimal number, Type type, int precision) {
        BigDecimal rounded = number.setScale(type.scale(), RoundingMode.HALF_UP);
        boolean fits = type.isInteger()
                ? rounded.unscaledValue().bitLength() < (type.equals(Type.INTEGER) ? Integer.SIZE : Long.SIZE)
                : rounded.precision() <= precision;
        return fits ? rounded : Fault.OVERFLOW;
    }

    static Object apply(Operation operation, List<Object> operands, Type type) {
        Number left = (Number) operands.get(0);
        Number right = (Number) operands.get(operands.size() - 1);
        boolean divides = operation == Operation.DIVIDE || operation == Operation.REMAINDER;
        if (right.doubleValue() == 0 && (divides || operation == Operation.SAFE_DIVIDE)) {
            return divides ? Fault.INVALID : null;
        }
        if (type.family() == Type.Family.DECIMAL
                && (operation == Operation.DIVIDE || operation == Operation.SAFE_DIVIDE)) {
            return quotient((BigDecimal) left, (BigDecimal) right, type);
        }
        if (!Double.isFinite(left.doubleValue()) && (operation == Operation.ROUND || operation == Operation.TRUNC)) {
            return left;
        }
        if (operation == Operation.SIGN) {
            return BigDecimal.valueOf((long) Math.signum(left.doubleValue()));
        }
        return type.isExact()
                ? fit(exact(operation, (BigDecimal) left, (BigDecimal) right), type)
                : floating(operation, left.doubleValue(), right.doubleValue());
    }

    private static BigDecimal exact(Operation operation, BigDecimal left, BigDecimal right) {
        return switch (operation) {
            case ADD -> left.add(right);
            case SUBTRACT -> left.subtract(right);
            case MULTIPLY -> left.multiply(right);
            case DIVIDE -> left.divide(right, 0, RoundingMode.DOWN);
            case REMAINDER -> left.remainder(right);
            case NEGATE -> left.negate();
            case ABS -> left.abs();
            case FLOOR -> left.setScale(0, RoundingMode.FLOOR);
            case CEIL -> left.setScale(0, RoundingMode.CEILING);
            case ROUND -> left.setScale(right.intValueExact(), RoundingMode.HALF_UP);
            case TRUNC -> left.setScale(right.intValueExact(), RoundingMode.DOWN);
            default -> throw new IllegalArgumentException("not exact arithmetic: " + operation);
        };
    }

    private static Object floating(Operation operation, double left, double right) {
        return switch (operation) {
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE, SAFE_DIVIDE -> left / right;
            case REMAINDER -> left % right;
            case NEGATE -> -left;
            case ABS -> Math.abs(left);
            case FLOOR -> Math.floor(left);
            case CEIL -> Math.ceil(left);
            case ROUND -> new BigDecimal(left).setScale(0, RoundingMode.HALF_UP).doubleValue();
            case TRUNC -> new BigDecimal(left).setScale(0, RoundingMode.DOWN).doubleValue();
            case SQRT -> left < 0 ? Fault.INVALID : new Estimate(Math.sqrt(left), 0);
            case LN -> left <= 0 ? Fault.INVALID : new Estimate(Math.log(left), 1e-15);
            default -> throw new IllegalArgumentException("not arithmetic: " + operation);
        };
    }
}
