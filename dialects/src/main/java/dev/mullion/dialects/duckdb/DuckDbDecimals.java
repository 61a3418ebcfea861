package dev.mullion.dialects.duckdb;

import static dev.mullion.dialects.duckdb.DuckDbText.cast;
import static dev.mullion.dialects.duckdb.DuckDbText.let;

import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.plan.Each;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/**
 * Exact decimal arithmetic in DuckDB. Each operation has a quick form, and for values so large that a step of that
 * would pass 38 digits, a slow one in Java. The slow one is left out where the types rule it out.
 */
final class DuckDbDecimals {
    private static final int MAX = Types.MAX_PRECISION;

    /** DuckDB keeps a product of decimals this narrow in 64 bits, even when it overflows. */
    private static final int NARROW = 18;

    /** The digits that a sum can gain over its terms: a trillion rows. */
    private static final int ROW_DIGITS = 12;

    /** The greatest scale at which a sum of money is made an integer within 64 bits. */
    private static final int SMALL_SCALE = 4;

    private DuckDbDecimals() {}

    static String times(FeatureCall call) {
        RelDataType left = call.operand(0).type();
        RelDataType right = call.operand(1).type();
        RelDataType result = call.type();
        int digits = left.getPrecision() + right.getPrecision();
        int scale = left.getScale() + right.getScale();
        if (digits <= NARROW) {
            return call.fill("CAST({0} * {1} AS {type})");
        }
        RelDataType wide = Types.decimal(Math.max(left.getPrecision(), NARROW + 1), left.getScale());
        if (scale <= MAX && (digits <= MAX || scale <= result.getScale())) {
            return cast(
                    cast(call.operand(0).text(), wide) + " * " + call.operand(1).text(), result);
        }
        String body = slowly(Scalar.TIMES, result);
        if (scale < MAX) {
            body = "CASE WHEN abs(CAST(_a AS DOUBLE) * CAST(_b AS DOUBLE)) >= 1e" + (MAX - 1 - scale) + " THEN " + body
                    + " ELSE " + cast(cast("_a", wide) + " * _b", result) + " END";
        }
        return let(body, call.operand(0).text(), call.operand(1).text());
    }

    static String divide(FeatureCall call) {
        RelDataType dividend = call.operand(0).type();
        String body = quotient(
                Types.wholeDigits(dividend),
                dividend.getScale(),
                call.operand(1).type(),
                call.type());
        return let(body, call.operand(0).text(), call.operand(1).text());
    }

    static String average(FeatureCall call) {
        RelDataType argument = call.operand(0).type();
        RelDataType count = Types.decimal(NARROW, 0);
        String sum = call.fill("SUM({distinct}{0}){over}");
        int scale = Types.scale(argument);
        String body = quotient(Types.wholeDigits(argument) + ROW_DIGITS, scale, count, call.type());
        return let(
                scale <= SMALL_SCALE ? smallAverage(scale, call.type(), body) : body,
                call.operand(0).kind() == Kind.DECIMAL ? sum : cast(sum, Types.decimal(MAX, 0)),
                cast(call.fill("NULLIF(COUNT({distinct}{0}){over}, 0)"), count));
    }

    /** Most averages can be divided in 64 bits, the remainder by itself, which is five times quicker; a window does it every row. */
    private static String smallAverage(int scale, RelDataType result, String otherwise) {
        int whole = NARROW - 1 - 2 * scale;
        BigInteger doubled = BigInteger.TEN.pow(result.getScale() - scale).shiftLeft(1);
        long mostRows = Long.MAX_VALUE / (doubled.longValueExact() + 1);
        RelDataType narrow = Types.decimal(NARROW, 0);
        String unscaled =
                cast(cast("_a", Types.decimal(whole + scale, scale)) + " * 1" + "0".repeat(scale), Types.BIGINT);
        String quotient = cast(cast("_u // _n", narrow) + " * " + unit(scale), result);
        String rest = cast(
                cast("(_u % _n * " + doubled + " + sign(_u) * _n) // (2 * _n)", narrow) + " * "
                        + unit(result.getScale()),
                result);
        String largest = "9".repeat(whole);
        return "CASE WHEN _b <= " + mostRows + " AND _a BETWEEN -" + largest + " AND " + largest
                + " THEN invoke(lambda _u, _n: " + quotient + " + " + rest + ", " + unscaled + ", "
                + cast("_b", Types.BIGINT) + ") ELSE " + otherwise + " END";
    }

    /** With operands of two types whose digits add up to over 38, DuckDB would take the remainder of doubles. */
    static String mod(FeatureCall call) {
        RelDataType left = call.operand(0).type();
        RelDataType right = call.operand(1).type();
        int scale = Math.max(left.getScale(), right.getScale());
        RelDataType both = Types.decimal(Math.max(Types.wholeDigits(left), Types.wholeDigits(right)) + scale, scale);
        return cast(
                cast(call.operand(0).text(), both) + " % "
                        + cast(call.operand(1).text(), both),
                call.type());
    }

    /** DuckDB rounds within the operand's own digits, which a carry may pass. */
    static String round(FeatureCall call) {
        RelDataType operand = call.operand(0).type();
        RelDataType roomy = Types.decimal(operand.getPrecision() + 1, operand.getScale());
        return cast(
                "round(" + cast(call.operand(0).text(), roomy) + ", "
                        + call.operand(1).text() + ")",
                call.type());
    }

    /**
     * decimal_division rounds half to even. Moving the dividend away from zero by less than any true distance from a
     * tie breaks every tie outward and changes nothing else.
     */
    private static String quotient(int wholeDigits, int leftScale, RelDataType divisor, RelDataType result) {
        int rightScale = divisor.getScale();
        int fine = Math.max(result.getScale() + rightScale, leftScale) + 1;
        String slow = slowly(Scalar.DIVIDE, result);
        if (fine >= MAX) {
            return slow;
        }
        String nudged = cast("_a", Types.decimal(MAX, fine)) + " + sign(_a) * " + unit(fine);
        String quick = cast("decimal_division(" + nudged + ", _b, " + result.getScale() + ")", result);
        List<String> tooLarge = new ArrayList<>();
        if (wholeDigits > MAX - fine) {
            tooLarge.add("abs(CAST(_a AS DOUBLE)) >= 1e" + (MAX - fine - 1));
        }
        // The dividend's extra digit is matched by multiplying the divisor by ten.
        if (divisor.getPrecision() == MAX) {
            tooLarge.add("abs(CAST(_b AS DOUBLE)) >= 1e" + (MAX - rightScale - 2));
        }
        return tooLarge.isEmpty()
                ? quick
                : "CASE WHEN " + String.join(" OR ", tooLarge) + " THEN " + slow + " ELSE " + quick + " END";
    }

    /** Of {@code _a} and {@code _b}. */
    private static String slowly(Scalar function, RelDataType result) {
        return DuckDbRoutines.call(
                function.name(),
                result,
                Each.map(List.of("_a", "_b"), name -> DuckDbRoutines.operand(cast(name, Types.TEXT), Types.TEXT)));
    }

    private static String unit(int scale) {
        String text = BigDecimal.ONE.movePointLeft(scale).toPlainString();
        return scale < MAX ? text : cast("'" + text + "'", Types.decimal(scale, scale));
    }
}
