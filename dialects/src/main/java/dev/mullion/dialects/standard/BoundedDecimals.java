package dev.mullion.dialects.standard;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import org.apache.calcite.rel.type.RelDataType;

/**
 * Decimal arithmetic for a database that silently drops decimals once a result's type passes its most digits. Each
 * operation is sent only when its exact result has a type there.
 *
 * @param rounding turns {@code %s}, an exact result, into the call's type, half away from zero
 */
public record BoundedDecimals(String title, int maxDigits, String rounding) {
    /** A whole number of so many digits is a double, so converting a decimal of them needs only one rounding. */
    private static final int DOUBLE_DIGITS = 15;

    public void addTo(CapabilityTable.Builder table) {
        DecimalGuards.addTo(table, DecimalGuards.BY_CAST);
        String wide = "where the exact result could pass " + maxDigits + " digits";
        table.scalars(Scalar.PLUS, Scalar.MINUS)
                .of(Kind.DECIMAL)
                .except(wide)
                .natively(call -> operation(call, alignedDigits(call) + 1));
        table.scalar(Scalar.TIMES, Kind.DECIMAL)
                .except(wide)
                .natively(call -> operation(call, precision(call, 0) + precision(call, 1) + 1));
        table.castTo(Kind.DECIMAL, Kind.INTEGER, Kind.BIGINT, Kind.DECIMAL).natively(call -> {
            RelDataType from = call.operand(0).type();
            int kept = Math.min(Types.wholeDigits(from), Types.wholeDigits(call.type()));
            if (Kind.of(from) != Kind.DECIMAL || from.getPrecision() <= maxDigits) {
                require(kept + call.type().getScale());
            }
            return rounded(call, "{0}", Types.scale(from));
        });
        table.castTo(Kind.DOUBLE, Kind.DECIMAL)
                .except(
                        "from more than " + DOUBLE_DIGITS + " digits",
                        call -> precision(call, 0) > DOUBLE_DIGITS,
                        title + " does not promise the nearest double to a decimal of more than " + DOUBLE_DIGITS
                                + " digits")
                .natively("CAST({0} AS {type})");
    }

    /** Refuses an exact result of more digits than the database keeps. */
    public void require(int digits) {
        Refusal.when(
                digits > maxDigits,
                title + " keeps " + maxDigits + " digits, and the exact result could need " + digits);
    }

    /** A template's value, which has so many decimals, as the call's type. */
    public String rounded(FeatureCall call, String template, int decimals) {
        return call.fill(
                decimals > Types.scale(call.type())
                        ? rounding.replace("%s", template)
                        : "CAST(" + template + " AS {type})");
    }

    /** The digits that hold either operand at the scale of both. */
    public static int alignedDigits(FeatureCall call) {
        RelDataType left = call.operand(0).type();
        RelDataType right = call.operand(1).type();
        return Math.max(Types.wholeDigits(left), Types.wholeDigits(right))
                + Math.max(left.getScale(), right.getScale());
    }

    public static int precision(FeatureCall call, int operand) {
        RelDataType type = call.operand(operand).type();
        return Types.wholeDigits(type) + Types.scale(type);
    }

    private String operation(FeatureCall call, int digits) {
        require(digits);
        int left = call.operand(0).type().getScale();
        int right = call.operand(1).type().getScale();
        return rounded(call, "{0} {op} {1}", call.fill("{op}").equals("*") ? left + right : Math.max(left, right));
    }
}
