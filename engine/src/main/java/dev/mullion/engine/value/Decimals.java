package dev.mullion.engine.value;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;

/** Numbers as exact values. */
public final class Decimals {
    /** Of a number that a client gives. It is checked before anything writes it out, since 1E+999999999 is short on the wire. */
    public static final int MOST_GIVEN_DIGITS = 1_000;

    private Decimals() {}

    /** An exact number as it is, and a finite floating one as its shortest decimal. */
    public static BigDecimal exact(Object number) {
        if (number instanceof BigDecimal decimal) {
            return decimal;
        }
        if (number instanceof Double || number instanceof Float) {
            return TextValues.shortest((Number) number);
        }
        return BigDecimal.valueOf(((Number) number).longValue());
    }

    /** From the two words of an unscaled value. */
    public static BigDecimal of(long high, long low, int scale) {
        return high == low >> 63
                ? BigDecimal.valueOf(low, scale)
                : new BigDecimal(
                        new BigInteger(ByteBuffer.allocate(2 * Long.BYTES)
                                .putLong(high)
                                .putLong(low)
                                .array()),
                        scale);
    }

    /** Empty for text that is no finite number. */
    public static Optional<BigDecimal> parse(String text) {
        try {
            return Optional.of(new BigDecimal(text));
        } catch (NumberFormatException other) {
            return Optional.empty();
        }
    }

    /** Whether a number that a type of guessed scale does not hold is worth another guess. Only a type of 38 digits can gain whole ones. */
    public static boolean mayFitAnotherScale(BigDecimal number, RelDataType type) {
        return magnitude(number)
                <= (type.getPrecision() == Types.MAX_PRECISION ? Types.MAX_PRECISION : Types.wholeDigits(type));
    }

    /** Whether a double gives the number back, when it is written with as many digits. */
    public static boolean spellsDouble(BigDecimal number) {
        BigDecimal bare = number.stripTrailingZeros();
        double near = Double.parseDouble(bare.toString());
        return Double.isFinite(near)
                && new BigDecimal(near)
                                .round(new MathContext(bare.precision(), RoundingMode.HALF_EVEN))
                                .compareTo(bare)
                        == 0;
    }

    /** The number as a value of an exact type, rounded half away from zero. */
    public static Object fit(BigDecimal number, RelDataType type) {
        BigDecimal rounded = number.setScale(Types.scale(type), RoundingMode.HALF_UP);
        Kind kind = Kind.of(type);
        int bits = rounded.unscaledValue().bitLength();
        if (kind == Kind.INTEGER && bits < Integer.SIZE) {
            return rounded.intValueExact();
        }
        if (kind == Kind.BIGINT && bits < Long.SIZE) {
            return rounded.longValueExact();
        }
        if (kind == Kind.DECIMAL && rounded.precision() <= type.getPrecision()) {
            return rounded;
        }
        throw overflow(TextValues.shown(number.toString()), type);
    }

    /** The digits before the point; for a fraction, less than 1 by the zeros that follow the point. */
    public static int magnitude(BigDecimal number) {
        return number.signum() == 0 ? 0 : number.precision() - number.scale();
    }

    /** The decimals that the value needs. */
    public static int decimals(BigDecimal number) {
        return Math.max(0, number.stripTrailingZeros().scale());
    }

    public static MullionException overflow(String value, RelDataType type) {
        return ErrorCode.OVERFLOW.error("numeric overflow: " + value + " does not fit " + Types.shortName(type));
    }

    /** A number that a client gave for what is named, with no negative scale. */
    public static BigDecimal given(BigDecimal value, String name) {
        if (Math.abs((long) value.scale()) > MOST_GIVEN_DIGITS || value.precision() > MOST_GIVEN_DIGITS) {
            throw ErrorCode.OVERFLOW.error(name + " has too many digits for a DECIMAL");
        }
        return value.scale() < 0 ? value.setScale(0) : value;
    }
}
