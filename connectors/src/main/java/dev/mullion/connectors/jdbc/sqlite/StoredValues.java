package dev.mullion.connectors.jdbc.sqlite;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.sqlite.Sqlite;
import dev.mullion.engine.value.Decimals;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;

/** Turns what a SQLite column holds into a value of its type. A scan and pushed SQL both read through this. */
public final class StoredValues {
    /** No more than SQLite itself takes for a number, so a numeric column never holds such text. */
    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(?:\\d{1,400}(?:\\.\\d{0,400})?|\\.\\d{1,400})(?:[eE][+-]?\\d{1,3})?");

    private static final Map<String, Boolean> TRUTHS =
            Map.of("true", true, "t", true, "1", true, "false", false, "f", false, "0", false);

    /** The digits that SQLite itself shows of a double; the rest are the traces of arithmetic. */
    private static final MathContext DOUBLE_DIGITS = new MathContext(15);

    private static final int SHOWN = 80;

    private StoredValues() {}

    /**
     * The value, or empty for a misfit.
     *
     * @param stored an Integer, Long, Double, String or bytes, as the driver gives it
     * @param rounds whether a number with more decimals than the type fits it
     */
    public static Optional<?> read(Object stored, RelDataType type, boolean rounds) {
        return switch (Carrier.of(type)) {
            case BOOLEAN -> truth(stored);
            case INTEGER ->
                whole(stored).filter(value -> value == value.intValue()).map(Long::intValue);
            case BIGINT -> whole(stored);
            case DECIMAL ->
                number(stored)
                        .map(value -> stored instanceof Double && Decimals.decimals(value) > type.getScale() && !rounds
                                ? value.round(DOUBLE_DIGITS)
                                : value)
                        .filter(value -> rounds || Decimals.decimals(value) <= type.getScale())
                        .map(value -> value.setScale(type.getScale(), RoundingMode.HALF_UP))
                        .filter(value -> value.precision() <= type.getPrecision());
            case REAL ->
                floating(stored)
                        .filter(value -> value.isInfinite() || Float.isFinite(value.floatValue()))
                        .map(Double::floatValue);
            case DOUBLE -> floating(stored);
            case TEXT -> text(stored, type);
            case BINARY -> Optional.of(stored).filter(byte[].class::isInstance);
            case DATE ->
                timestamp(stored)
                        .filter(value -> value.toLocalTime().equals(LocalTime.MIDNIGHT))
                        .map(LocalDateTime::toLocalDate);
            case TIME -> stored instanceof String text ? IsoTimes.time(text) : Optional.empty();
            case TIMESTAMP -> timestamp(stored);
            case INSTANT -> timestamp(stored).map(value -> value.toInstant(ZoneOffset.UTC));
        };
    }

    /** Whether a value that {@link #read} did not take is a number that it might at another scale. */
    static boolean mayFitAnotherScale(Object stored, RelDataType type) {
        return number(stored)
                .filter(value -> Decimals.mayFitAnotherScale(value, type))
                .isPresent();
    }

    private static Optional<?> text(Object stored, RelDataType type) {
        Kind kind = Sqlite.readAs(type);
        if (stored instanceof byte[] && kind != Kind.UUID) {
            return Optional.empty();
        }
        return kind == Kind.TEXT
                ? Optional.of(text(stored))
                : TextValues.tryParse(Values.text(stored), type, ZoneOffset.UTC);
    }

    /** The error for a value that {@link #read} did not take. */
    static Fault.Found misfit(String table, String column, Object stored, RelDataType type) {
        String value = Values.text(stored);
        String shown = value.length() > SHOWN ? value.substring(0, SHOWN) + "..." : value;
        return new Fault.Found(
                Fault.MISFIT,
                "column " + column + " of " + table + " holds '" + shown + "', which is not " + Types.shortName(type));
    }

    /** The shortest decimal that gives the double back: what was inserted. Java 17's own text is sometimes longer. */
    static BigDecimal shortest(double value) {
        return new BigDecimal(text(value));
    }

    private static String text(Object stored) {
        return stored instanceof Double value ? NumberOutput.toString(value, true) : stored.toString();
    }

    private static Optional<Boolean> truth(Object stored) {
        if (stored instanceof String text) {
            return Optional.ofNullable(TRUTHS.get(text.toLowerCase(Locale.ROOT)));
        }
        return whole(stored).filter(value -> value == 0 || value == 1).map(value -> value == 1);
    }

    private static Optional<Long> whole(Object stored) {
        if (stored instanceof Long || stored instanceof Integer) {
            return Optional.of(((Number) stored).longValue());
        }
        // A double counts at its exact value here, which is how SQLite compares it with an integer.
        Optional<BigDecimal> number = stored instanceof Double value && Double.isFinite(value)
                ? Optional.of(new BigDecimal(value))
                : number(stored);
        return number.filter(value -> value.stripTrailingZeros().scale() <= 0)
                .map(BigDecimal::toBigInteger)
                .filter(value -> value.bitLength() < Long.SIZE)
                .map(BigInteger::longValue);
    }

    private static Optional<Double> floating(Object stored) {
        if (stored instanceof Number value) {
            return Optional.of(value.doubleValue());
        }
        return number(stored).map(value -> Double.parseDouble(value.toString())).filter(Double::isFinite);
    }

    private static Optional<BigDecimal> number(Object stored) {
        if (stored instanceof Double value) {
            return Double.isFinite(value) ? Optional.of(shortest(value)) : Optional.empty();
        }
        if (stored instanceof Number value) {
            return Optional.of(BigDecimal.valueOf(value.longValue()));
        }
        return stored instanceof String text && NUMBER.matcher(text).matches()
                ? Optional.of(new BigDecimal(text))
                : Optional.empty();
    }

    private static Optional<LocalDateTime> timestamp(Object stored) {
        return stored instanceof String text ? IsoTimes.timestamp(text) : Optional.empty();
    }
}
