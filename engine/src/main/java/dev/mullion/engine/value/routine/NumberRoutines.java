package dev.mullion.engine.value.routine;

import com.google.common.math.BigIntegerMath;
import dev.mullion.engine.value.Decimals;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;

/** The functions of numbers that no source is sent. */
final class NumberRoutines {
    /** The factorial of a greater number has more than 38 digits. */
    private static final int GREATEST_FACTORIAL = 33;

    private NumberRoutines() {}

    static void addTo(RoutineTable table) {
        Map.<String, DoubleUnaryOperator>of(
                        "CBRT", Math::cbrt, "SINH", Math::sinh, "COSH", Math::cosh, "TANH", Math::tanh)
                .forEach((name, function) ->
                        table.add(name, "(double)", Types.DOUBLE, call -> function.applyAsDouble(call.floating(0))));
        Map.<String, LongBinaryOperator>of(
                        "BITWISE_AND",
                        (left, right) -> left & right,
                        "BITWISE_OR",
                        (left, right) -> left | right,
                        "BITWISE_XOR",
                        (left, right) -> left ^ right,
                        "GCD",
                        NumberRoutines::gcd,
                        "LCM",
                        (left, right) ->
                                left == 0 ? 0 : Math.absExact(Math.multiplyExact(left / gcd(left, right), right)))
                .forEach((name, function) -> table.add(
                        name,
                        "(bigint, bigint)",
                        Types.BIGINT,
                        call -> function.applyAsLong(call.whole(0), call.whole(1))));
        table.add(
                "BITWISE_LEFT_SHIFT",
                "(whole, integer)",
                RoutineTable.SAME,
                call -> shifted(call, (bits, places) -> bits << places));
        table.add(
                "BITWISE_RIGHT_SHIFT_ARITHMETIC",
                "(whole, integer)",
                RoutineTable.SAME,
                call -> shifted(call, (bits, places) -> bits >> places));
        table.add("FACTORIAL", "(integer)", Types.decimal(Types.MAX_PRECISION, 0), call -> {
            if (call.whole(0) > GREATEST_FACTORIAL) {
                throw Decimals.overflow("the result", call.type());
            }
            return new BigDecimal(BigIntegerMath.factorial((int) call.whole(0)));
        });
        table.add("TO_BASE", "(bigint, integer)", Types.TEXT, call -> Long.toString(call.whole(0), radix(call)));
        table.add("FROM_BASE", "(text, integer)", Types.BIGINT, call -> Long.parseLong(call.text(0), radix(call)));
        table.add(
                "_NUMBER_TEXT",
                "(number, text)",
                Types.TEXT,
                call -> new NumberPattern(call.text(1)).write(finite(call)));
        table.add("_NUMBER_IN", "(text, text)", Types.TEXT, call -> new NumberPattern(call.text(1)).read(call.text(0)));
        // As many digits as the type promises.
        table.add(
                "_SURE_DIGITS",
                "(value)",
                Types.TEXT,
                call -> finite(call)
                        .round(new MathContext(call.value(0) instanceof Float ? 6 : 15, RoundingMode.HALF_EVEN))
                        .toString());
    }

    private static BigDecimal finite(RoutineCall call) {
        if (!Double.isFinite(call.floating(0))) {
            throw RoutineCall.invalid(call.value(0) + " has no digits");
        }
        return Kind.of(call.types().get(0)).isFloating()
                ? new BigDecimal(call.floating(0))
                : Decimals.exact(call.value(0));
    }

    private static long gcd(long left, long right) {
        return BigInteger.valueOf(left).gcd(BigInteger.valueOf(right)).longValueExact();
    }

    /** Bits that leave the operand's own width are lost. */
    private static Object shifted(RoutineCall call, LongBinaryOperator shift) {
        boolean narrow = call.value(0) instanceof Integer;
        if (call.whole(1) < 0 || call.whole(1) >= (narrow ? Integer.SIZE : Long.SIZE)) {
            throw RoutineCall.invalid("cannot shift " + Types.name(call.type()) + " by " + call.whole(1) + " bits");
        }
        long bits = shift.applyAsLong(call.whole(0), call.whole(1));
        return narrow ? (Object) (int) bits : (Object) bits;
    }

    private static int radix(RoutineCall call) {
        if (call.whole(1) < Character.MIN_RADIX || call.whole(1) > Character.MAX_RADIX) {
            throw RoutineCall.invalid("a radix is from 2 to 36, not " + call.whole(1));
        }
        return (int) call.whole(1);
    }
}
