package dev.mullion.connectors.jdbc.sqlite;

import dev.mullion.engine.value.Decimals;
import dev.mullion.plan.Digits;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/**
 * Arithmetic and casts that raise our errors, where SQLite would give NULL or slip into floating point. A function that
 * gives a decimal takes the result's precision and scale as its last two operands.
 */
final class NumberOperations {
    private final Map<String, Operation> operations = new HashMap<>();

    private NumberOperations() {}

    static Map<String, Operation> all() {
        NumberOperations numbers = new NumberOperations();
        numbers.integers();
        numbers.decimals();
        numbers.doubles();
        numbers.casts();
        return numbers.operations;
    }

    private void integers() {
        bigint("PLUS", Math::addExact);
        bigint("MINUS", Math::subtractExact);
        bigint("TIMES", Math::multiplyExact);
        bigint("DIVIDE", (left, right) -> right == -1 ? Math.negateExact(left) : left / divisor(right));
        bigint("MOD", (left, right) -> left % divisor(right));
        operations.put("ABS_BIGINT", call -> Math.absExact(call.whole(0)));
    }

    private void decimals() {
        decimal("PLUS", BigDecimal::add);
        decimal("MINUS", BigDecimal::subtract);
        decimal("TIMES", BigDecimal::multiply);
        decimal("MOD", (left, right) -> left.remainder(divisor(right)));
        operations.put(
                "DIVIDE_DECIMAL",
                call -> fit(call.exact(0).divide(divisor(call.exact(1)), call.integer(3), RoundingMode.HALF_UP), call));
        operations.put("NEGATE_DECIMAL", call -> call.exact(0).negate());
        operations.put("SIGNIFICANT_DECIMAL", NumberOperations::significant);
        operations.put("UNROUNDED_DECIMAL", call -> {
            if (Decimals.decimals(call.exact(0)) > call.integer(1)) {
                throw ValueFault.overflow("its scale");
            }
            return call.exact(0);
        });
        operations.put("ABS_DECIMAL", call -> call.exact(0).abs());
        operations.put("SIGN_DECIMAL", call -> call.exact(0).signum());
        operations.put("FLOOR_DECIMAL", call -> fit(call.exact(0).setScale(0, RoundingMode.FLOOR), call));
        operations.put("CEIL_DECIMAL", call -> fit(call.exact(0).setScale(0, RoundingMode.CEILING), call));
        operations.put("ROUND_DECIMAL", call -> toDigits(call, RoundingMode.HALF_UP));
        operations.put("TRUNCATE_DECIMAL", call -> toDigits(call, RoundingMode.DOWN));
    }

    private void doubles() {
        floating("PLUS", Double::sum);
        floating("MINUS", (left, right) -> left - right);
        floating("TIMES", (left, right) -> left * right);
        floating("DIVIDE", (left, right) -> left / divisor(right));
        floating("MOD", (left, right) -> left % divisor(right));
        floating("ATAN2", Math::atan2);
        floating("POWER", NumberOperations::power);
        operations.put("SIGN_DOUBLE", call -> (int) Math.signum(call.floating(0)));
        operations.put("FINITE_DOUBLE", call -> {
            if (!Double.isFinite(call.floating(0))) {
                throw ValueFault.invalid(call.text(1));
            }
            return call.floating(0);
        });
        unary("NEGATE", value -> -value, value -> false);
        unary("ABS", Math::abs, value -> false);
        unary("FLOOR", Math::floor, value -> false);
        unary("CEIL", Math::ceil, value -> false);
        unary("EXP", Math::exp, value -> false);
        unary("ATAN", Math::atan, value -> false);
        unary("SQRT", Math::sqrt, value -> value < 0);
        unary("LN", Math::log, value -> value <= 0);
        unary("LOG10", Math::log10, value -> value <= 0);
        unary("SIN", Math::sin, Double::isInfinite);
        unary("COS", Math::cos, Double::isInfinite);
        unary("TAN", Math::tan, Double::isInfinite);
        unary("ASIN", Math::asin, value -> Math.abs(value) > 1);
        unary("ACOS", Math::acos, value -> Math.abs(value) > 1);
    }

    private void casts() {
        operations.put("DECIMAL", call -> new BigDecimal(call.text(0)));
        operations.put("DOUBLE", call -> Double.parseDouble(call.text(0)));
        operations.put("TO_INTEGER", call -> rounded(call).intValueExact());
        operations.put("TO_BIGINT", call -> rounded(call).longValueExact());
        operations.put("TO_DECIMAL", call -> fit(number(call), call));
        // Java 17's BigDecimal.doubleValue is not always the nearest double.
        operations.put("TO_DOUBLE", call -> Double.parseDouble(call.exact(0).toString()));
        operations.put(
                "DECIMAL_TEXT",
                call -> call.exact(0)
                        .setScale(call.integer(1), RoundingMode.UNNECESSARY)
                        .toPlainString());
    }

    private void bigint(String name, LongBinaryOperator operator) {
        operations.put(name + "_BIGINT", call -> operator.applyAsLong(call.whole(0), call.whole(1)));
    }

    private void decimal(String name, BinaryOperator<BigDecimal> operator) {
        operations.put(name + "_DECIMAL", call -> fit(operator.apply(call.exact(0), call.exact(1)), call));
    }

    private void floating(String name, DoubleBinaryOperator operator) {
        operations.put(name + "_DOUBLE", call -> {
            double left = call.floating(0);
            double right = call.floating(1);
            return finiteIf(Double.isFinite(left) && Double.isFinite(right), operator.applyAsDouble(left, right));
        });
    }

    private void unary(String name, DoubleUnaryOperator operator, DoublePredicate outsideDomain) {
        operations.put(name + "_DOUBLE", call -> {
            double value = call.floating(0);
            if (outsideDomain.test(value)) {
                throw ValueFault.invalid(name + " is not defined for " + value);
            }
            return finiteIf(Double.isFinite(value), operator.applyAsDouble(value));
        });
    }

    private static double finiteIf(boolean expected, double result) {
        if (expected && Double.isInfinite(result)) {
            throw ValueFault.overflow("DOUBLE");
        }
        return result;
    }

    private static double power(double base, double exponent) {
        // Java gives NaN for these, where C's pow, and so every database, gives 1.
        if (base == 1 || (base == -1 && Double.isInfinite(exponent))) {
            return 1;
        }
        if ((base == 0 && exponent < 0) || (base < 0 && Math.abs(exponent % 1) > 0)) {
            throw ValueFault.invalid("POWER is not defined for " + base + " and " + exponent);
        }
        return Math.pow(base, exponent);
    }

    private static BigDecimal significant(SqliteOperands call) {
        BigDecimal value = call.exact(0);
        int factors = call.count() - 3;
        boolean faded = Decimals.magnitude(value) + call.integer(call.count() - 1) < Digits.SIGNIFICANT;
        if (value.signum() == 0
                ? factors > 0
                        && IntStream.rangeClosed(1, factors)
                                .allMatch(factor -> call.exact(factor).signum() != 0)
                : faded) {
            throw ValueFault.overflow("its scale");
        }
        return value;
    }

    private static BigDecimal toDigits(SqliteOperands call, RoundingMode mode) {
        int limit = Types.MAX_PRECISION + 1;
        return fit(call.exact(0).setScale(Math.max(-limit, Math.min(limit, call.integer(1))), mode), call);
    }

    /** A double is rounded at its exact value, which past 2^53 is not its shortest form. */
    private static BigDecimal rounded(SqliteOperands call) {
        BigDecimal value = isExact(call) ? call.exact(0) : new BigDecimal(finite(call));
        return value.setScale(0, RoundingMode.HALF_UP);
    }

    private static BigDecimal number(SqliteOperands call) {
        return isExact(call) ? call.exact(0) : StoredValues.shortest(finite(call));
    }

    private static boolean isExact(SqliteOperands call) {
        Object held = call.held(0);
        return held instanceof Long || held instanceof byte[];
    }

    private static double finite(SqliteOperands call) {
        double value = call.floating(0);
        if (!Double.isFinite(value)) {
            throw ValueFault.overflow("an exact number");
        }
        return value;
    }

    private static BigDecimal fit(BigDecimal value, SqliteOperands call) {
        return fit(value, call.integer(call.count() - 2), call.integer(call.count() - 1));
    }

    static BigDecimal fit(BigDecimal value, int precision, int scale) {
        BigDecimal rounded = value.setScale(scale, RoundingMode.HALF_UP);
        if (rounded.precision() > precision) {
            throw ValueFault.overflow(Types.name(Types.decimal(precision, scale)));
        }
        return rounded;
    }

    private static long divisor(long value) {
        if (value == 0) {
            throw ValueFault.divisionByZero();
        }
        return value;
    }

    private static double divisor(double value) {
        if (value == 0) {
            throw ValueFault.divisionByZero();
        }
        return value;
    }

    private static BigDecimal divisor(BigDecimal value) {
        if (value.signum() == 0) {
            throw ValueFault.divisionByZero();
        }
        return value;
    }
}
