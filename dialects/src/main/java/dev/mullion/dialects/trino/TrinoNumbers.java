package dev.mullion.dialects.trino;

import static dev.mullion.dialects.trino.TrinoErrors.raise;
import static dev.mullion.dialects.trino.TrinoOperands.once;
import static dev.mullion.plan.type.Kind.BIGINT;
import static dev.mullion.plan.type.Kind.BOOLEAN;
import static dev.mullion.plan.type.Kind.DECIMAL;
import static dev.mullion.plan.type.Kind.DOUBLE;
import static dev.mullion.plan.type.Kind.INTEGER;
import static dev.mullion.plan.type.Kind.REAL;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.standard.BoundedDecimals;
import dev.mullion.dialects.standard.DecimalGuards;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.Map;
import java.util.function.BiFunction;

/** Arithmetic in Trino, whose quotients have their operands' scale and whose doubles never fail. */
final class TrinoNumbers {
    private static final int MAX = Types.MAX_PRECISION;

    /** From this version a result that needs more than 38 digits silently gives up decimals. */
    static final int DROPS_DECIMALS = 477;

    /** A whole number of so many digits is a double, so converting a decimal of them needs only one rounding. */
    private static final int DOUBLE_DIGITS = 15;

    private static final String WIDE = "where the result could pass 38 digits, from version " + DROPS_DECIMALS;
    private static final String CHECKED = "with a check that fails where Trino would give NaN or an infinity";
    private static final String TOO_LARGE = raise(Fault.OVERFLOW, "the result does not fit DOUBLE");
    private static final String BY_ZERO =
            "WHEN {1} = 0 AND {0} IS NOT NULL THEN " + raise(Fault.DIVISION_BY_ZERO, "the divisor is 0");

    private TrinoNumbers() {}

    static void addTo(CapabilityTable.Builder table) {
        DecimalGuards.addTo(table, DecimalGuards.BY_CAST);
        exact(table);
        doubles(table);
        casts(table);
    }

    /**
     * A quotient has the larger of its operands' scales. Moving both points left by as much gives it more, and unlike a
     * cast, needs no room.
     */
    static String quotient(FeatureCall call, String dividend, int dividendScale, String divisor, int divisorScale) {
        int scale = call.type().getScale();
        Refusal.when(
                Math.max(dividendScale, divisorScale) > scale,
                "Trino is not sent a division to fewer decimals than an operand has");
        Refusal.when(
                call.version().isAtLeast(DROPS_DECIMALS, 0),
                "from version " + DROPS_DECIMALS + " Trino rounds a quotient to a scale of its own");
        Refusal.when(scale + divisorScale - dividendScale >= MAX, "Trino cannot divide to so many decimals");
        int moved = scale - Math.max(dividendScale, divisorScale);
        String step = moved == 0
                ? ""
                : " * DECIMAL '" + BigDecimal.ONE.movePointLeft(moved).toPlainString() + "'";
        return "CAST((" + dividend + step + ") / (" + divisor + step + ") AS {type})";
    }

    private static void exact(CapabilityTable.Builder table) {
        table.scalars(Scalar.PLUS, Scalar.MINUS, Scalar.TIMES)
                .of(INTEGER, BIGINT)
                .natively(StandardSql.OPERATION);
        table.scalar(Scalar.DIVIDE, INTEGER, BIGINT)
                .emulated(
                        "a negation where the divisor is -1, which its division does not check",
                        call -> call.operand(1)
                                        .constant()
                                        .filter(divisor -> ((Number) divisor).longValue() != -1)
                                        .isPresent()
                                ? call.fill("({0} / {1})")
                                : once(call, "CASE WHEN {1} = -1 THEN - {0} ELSE {0} / {1} END"));
        table.scalar(Scalar.MOD, INTEGER, BIGINT).natively("({0} % {1})");
        table.scalars(Scalar.PLUS, Scalar.MINUS).of(DECIMAL).except(WIDE).natively(call -> {
            requireRoom(call, BoundedDecimals.alignedDigits(call) + 1);
            return call.fill("CAST({0} {op} {1} AS {type})");
        });
        table.scalar(Scalar.TIMES, DECIMAL)
                .except(WIDE)
                .emulated("in parts, where the unrounded product could pass 38 digits", TrinoNumbers::product);
        table.scalar(Scalar.DIVIDE, DECIMAL)
                .except("from version " + DROPS_DECIMALS)
                .emulated(
                        "both operands are given more decimals",
                        call -> call.fill(quotient(call, "{0}", scale(call, 0), "{1}", scale(call, 1))));
        table.scalar(Scalar.MOD, DECIMAL).natively("CAST({0} % {1} AS {type})");
        table.scalar(Scalar.NEGATE).natively("(- {0})");
        table.scalar(Scalar.ABS).natively("abs({0})");
        table.scalar(Scalar.SIGN).natively("CAST(sign({0}) AS integer)");
        table.scalars(Scalar.FLOOR, Scalar.CEIL, Scalar.ROUND, Scalar.TRUNCATE).natively("CAST({name}({*}) AS {type})");
        // It rounds within the operand's own digits, which a carry may pass.
        table.scalar(Scalar.ROUND, DECIMAL)
                .natively(call -> call.fill(
                        "CAST(round(CAST({0} AS decimal(" + MAX + ", " + scale(call, 0) + ")), {1}) AS {type})"));
    }

    /** The parts have the product's sign, and only that of the two fractions has more decimals than the result. */
    private static String product(FeatureCall call) {
        int digits = BoundedDecimals.precision(call, 0) + BoundedDecimals.precision(call, 1);
        int decimals = scale(call, 0) + scale(call, 1);
        requireRoom(call, digits + 1);
        Refusal.when(decimals > MAX, "Trino keeps " + MAX + " decimals, and the exact product needs " + decimals);
        if (digits <= MAX || decimals <= call.type().getScale()) {
            return call.fill("CAST({0} * {1} AS {type})");
        }
        String fraction = "({0} - truncate({0}))";
        return once(
                call,
                "CAST(truncate({0}) * {1} + " + fraction + " * truncate({1}) + CAST(" + fraction
                        + " * ({1} - truncate({1})) AS {type}) AS {type})");
    }

    private static void doubles(CapabilityTable.Builder table) {
        table.scalars(Scalar.PLUS, Scalar.MINUS, Scalar.TIMES)
                .of(DOUBLE)
                .emulated(CHECKED, once(finite("", "{0} {op} {1}")));
        table.scalar(Scalar.DIVIDE, DOUBLE).emulated(CHECKED, once(finite(BY_ZERO + " ", "{0} / {1}")));
        table.scalar(Scalar.MOD, DOUBLE).emulated(CHECKED, once("CASE " + BY_ZERO + " ELSE {0} % {1} END"));
        table.scalar(Scalar.SIGN, DOUBLE)
                .emulated(
                        "by comparing, since NaN has no sign there",
                        once("CASE WHEN {0} > 0 THEN 1 WHEN {0} < 0 THEN -1 WHEN {0} IS NOT NULL THEN 0 END"));
        table.scalars(Scalar.ROUND, Scalar.TRUNCATE).of(DOUBLE).kept("it rounds a double's binary value");
        table.scalars(Scalar.ATAN, Scalar.ATAN2, Scalar.RANDOM).natively(StandardSql.CALL);
        Map.of(
                        Scalar.SQRT, "{0} < 0",
                        Scalar.LN, "{0} <= 0",
                        Scalar.LOG10, "{0} <= 0",
                        Scalar.ASIN, "abs({0}) > 1",
                        Scalar.ACOS, "abs({0}) > 1",
                        Scalar.SIN, "is_infinite({0})",
                        Scalar.COS, "is_infinite({0})",
                        Scalar.TAN, "is_infinite({0})")
                .forEach((function, outside) -> table.scalar(function)
                        .emulated(
                                CHECKED,
                                once("CASE WHEN " + outside + " THEN "
                                        + raise(Fault.INVALID_VALUE, "an argument is outside the domain of " + function)
                                        + " ELSE " + function + "({0}) END")));
        table.scalar(Scalar.EXP)
                .emulated(
                        CHECKED,
                        once("CASE WHEN is_infinite(exp({0})) AND is_finite({0}) THEN " + TOO_LARGE
                                + " ELSE exp({0}) END"));
        String special = "WHEN {0} < 0 AND {1} <> floor({1}) AND NOT is_nan({1}) THEN "
                + raise(Fault.INVALID_VALUE, "a negative number has no fractional power")
                + " WHEN ({0} = 1 AND is_nan({1})) OR (abs({0}) = 1 AND is_infinite({1})) THEN 1e0 ";
        table.scalar(Scalar.POWER).emulated(CHECKED, once(finite(special, "power({0}, {1})")));
        table.scalar(Scalar.FINITE)
                .natively(once("CASE WHEN NOT is_finite({0}) THEN " + TrinoErrors.raiseWith(Fault.INVALID_VALUE, "{1}")
                        + " ELSE {0} END"));
    }

    private static void casts(CapabilityTable.Builder table) {
        for (boolean orNull : new boolean[] {false, true}) {
            String cast = (orNull ? "TRY_CAST" : "CAST") + "({0} AS {type})";
            BiFunction<Kind, Kind[], CapabilityTable.Builder.Rows> to = orNull ? table::tryCastTo : table::castTo;
            to.apply(BOOLEAN, new Kind[] {INTEGER}).natively(cast);
            to.apply(INTEGER, new Kind[] {BOOLEAN, BIGINT, DECIMAL, DOUBLE}).natively(cast);
            to.apply(BIGINT, new Kind[] {INTEGER, DECIMAL, DOUBLE}).natively(cast);
            to.apply(DECIMAL, new Kind[] {INTEGER, BIGINT, DECIMAL, DOUBLE}).natively(cast);
            to.apply(REAL, new Kind[] {INTEGER, BIGINT}).natively(cast);
            to.apply(DOUBLE, new Kind[] {INTEGER, BIGINT, REAL}).natively(cast);
            to.apply(DOUBLE, new Kind[] {DECIMAL})
                    .emulated(
                            "through text past " + DOUBLE_DIGITS + " digits, where it would round twice",
                            call -> call.fill(
                                    BoundedDecimals.precision(call, 0) <= DOUBLE_DIGITS
                                            ? "CAST({0} AS double)"
                                            : "CAST(CAST({0} AS varchar) AS double)"));
        }
    }

    private static String finite(String earlierCases, String result) {
        return "CASE " + earlierCases + "WHEN is_infinite(" + result + ") AND is_finite({0}) AND is_finite({1}) THEN "
                + TOO_LARGE + " ELSE " + result + " END";
    }

    private static void requireRoom(FeatureCall call, int digits) {
        Refusal.when(
                digits > MAX && call.version().isAtLeast(DROPS_DECIMALS, 0),
                "from version " + DROPS_DECIMALS + " Trino drops decimals of a result that could need " + digits
                        + " digits");
    }

    private static int scale(FeatureCall call, int operand) {
        return Types.scale(call.operand(operand).type());
    }
}
