package dev.mullion.connectors.mongo.pipeline;

import dev.mullion.connectors.document.BsonValues;
import dev.mullion.connectors.document.ObservedType;
import dev.mullion.engine.value.Faults;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.bson.BsonValue;
import org.bson.types.Decimal128;
import org.jspecify.annotations.Nullable;

/**
 * How a BSON value becomes one of a column. {@link FieldChecks} does the same inside a pipeline, and the two must agree on every value.
 *
 * @param guessed whether the type is only that of a sample, so that a number is never rounded to it
 */
public record FieldReading(
        String table, List<String> path, RelDataType type, Mode mode, boolean misfitAsNull, boolean guessed) {
    /** Dates outside the years 1 to 9999 are misfits. */
    static final long FIRST_MILLI = Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();

    static final long LAST_MILLI = Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();
    static final long DAY_MILLIS = 86_400_000;

    /** Every whole number below this is a double. */
    static final long WHOLE_DOUBLES = 1L << 53;

    /** MongoDB turns a double into a decimal of 15 digits, which loses whole digits from here on. */
    private static final double DOUBLE_AS_DECIMAL_LIMIT = 1e15;

    private static final MathContext DOUBLE_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);

    /** Which values beyond those of the column's own type are read. */
    public enum Mode {
        /** None. */
        SAMPLED,
        /** Integers and booleans, as text. */
        DECLARED,
        /** UUIDs and the like, as text. A pipeline cannot. */
        WITH_OTHERS,
        /** Any whose text a CAST would read. A pipeline cannot. */
        THROUGH_TEXT,
        /** It was computed by the pipeline, within its type. */
        COMPUTED
    }

    static FieldReading computed(RelDataType type) {
        return new FieldReading("a MongoDB pipeline", List.of("result"), type, Mode.COMPUTED, false, false);
    }

    /** The types that a declared column reads without going through text. */
    static Set<ObservedType> nativeTypes(Kind kind) {
        return switch (kind.carrier()) {
            case BOOLEAN -> Set.of(ObservedType.BOOLEAN);
            case INTEGER, BIGINT, DECIMAL, REAL, DOUBLE ->
                Set.of(ObservedType.INTEGER, ObservedType.DECIMAL, ObservedType.DOUBLE);
            case TEXT -> Set.of(ObservedType.TEXT, ObservedType.INTEGER, ObservedType.BOOLEAN);
            case BINARY -> Set.of(ObservedType.BINARY);
            case DATE, TIMESTAMP, INSTANT -> Set.of(ObservedType.INSTANT);
            case TIME -> Set.of();
        };
    }

    String field() {
        return String.join(".", path);
    }

    /** What a message calls it. */
    String noun() {
        return path.size() == 1 ? "column" : "field";
    }

    public @Nullable Object read(BsonValue value) {
        if (BsonValues.isNull(value)) {
            return null;
        }
        if (Types.holdsJson(type)) {
            return BsonValues.json(value);
        }
        Object read = converted(value);
        if (read == null && (!misfitAsNull || isWidenedFor(value))) {
            throw Faults.misfit(table, field(), BsonValues.text(value), type);
        }
        return read;
    }

    /** Whether a misfit of this sort calls for a wider type, even where misfits read as NULL. */
    boolean widensForNumbers() {
        return guessed && mode == Mode.SAMPLED && (Kind.of(type).isNumber() || Kind.of(type) == Kind.TEXT);
    }

    private boolean isWidenedFor(BsonValue value) {
        return widensForNumbers() && BsonValues.exact(value) != null;
    }

    /** Whether a double gives a number back. */
    private static boolean isDouble(BsonValue value) {
        BigDecimal exact = value.isDouble() ? null : BsonValues.exact(value);
        if (exact == null || (!value.isDecimal128() && Math.abs(exact.doubleValue()) < WHOLE_DOUBLES)) {
            return true;
        }
        double near = Double.parseDouble(exact.toString());
        return Double.isFinite(near)
                && new BigDecimal(near).round(DOUBLE_DIGITS).compareTo(exact) == 0;
    }

    boolean fits(BsonValue value) {
        return Types.holdsJson(type) || converted(value) != null;
    }

    private @Nullable Object converted(BsonValue value) {
        Object read = direct(value);
        return read == null
                        && mode == Mode.THROUGH_TEXT
                        && !(value.isNumber() && Kind.of(type).isNumber())
                ? TextValues.tryParse(BsonValues.text(value), type, ZoneOffset.UTC)
                        .orElse(null)
                : read;
    }

    private @Nullable Object direct(BsonValue value) {
        return switch (Carrier.of(type)) {
            case BOOLEAN -> value.isBoolean() ? value.asBoolean().getValue() : null;
            case INTEGER -> {
                Long whole = whole(value);
                yield whole != null && whole == whole.intValue() ? Integer.valueOf(whole.intValue()) : null;
            }
            case BIGINT -> whole(value);
            case DECIMAL -> decimal(value);
            case REAL -> {
                Double number = floating(value);
                yield number == null || (Double.isFinite(number) && Float.isInfinite(number.floatValue()))
                        ? null
                        : Float.valueOf(number.floatValue());
            }
            case DOUBLE -> guessed && !isDouble(value) ? null : floating(value);
            case TEXT ->
                !isText(value)
                        ? null
                        : TextValues.tryParse(BsonValues.text(value), type, ZoneOffset.UTC)
                                .orElse(null);
            case BINARY -> value.isBinary() ? value.asBinary().getData() : null;
            case DATE, TIMESTAMP, INSTANT ->
                value.isDateTime() ? moment(value.asDateTime().getValue()) : null;
            case TIME -> null;
        };
    }

    private boolean isText(BsonValue value) {
        return value.isString()
                || value.isObjectId()
                || (mode == Mode.DECLARED && (value.isInt32() || value.isInt64() || value.isBoolean()))
                || (mode == Mode.WITH_OTHERS
                        && Set.of(ObservedType.OTHER, ObservedType.UUID).contains(BsonValues.observed(value)));
    }

    /** The shell stores many whole numbers as doubles, so the value counts and not its type. */
    private static @Nullable Long whole(BsonValue value) {
        if (value.isInt32() || value.isInt64()) {
            return value.asNumber().longValue();
        }
        BigDecimal exact = BsonValues.exact(value);
        try {
            return exact == null ? null : exact.longValueExact();
        } catch (ArithmeticException _notWhole) {
            return null;
        }
    }

    private @Nullable BigDecimal decimal(BsonValue value) {
        BigDecimal exact = BsonValues.exact(value);
        if (exact == null || (value.isDouble() && Math.abs(value.asDouble().getValue()) >= DOUBLE_AS_DECIMAL_LIMIT)) {
            return null;
        }
        BigDecimal rounded =
                (value.isDouble() ? exact.round(DOUBLE_DIGITS) : exact).setScale(type.getScale(), RoundingMode.HALF_UP);
        // A double is no decimal, however few digits it has.
        boolean lost = guessed && (value.isDouble() || rounded.compareTo(exact) != 0);
        return rounded.precision() <= type.getPrecision() && !lost ? rounded : null;
    }

    private static @Nullable Double floating(BsonValue value) {
        if (!value.isDecimal128()) {
            return value.isNumber() ? Double.valueOf(value.asNumber().doubleValue()) : null;
        }
        Decimal128 decimal = value.asDecimal128().getValue();
        double number = Double.parseDouble(decimal.toString());
        return Double.isInfinite(number) && decimal.isFinite() ? null : number;
    }

    private @Nullable Object moment(long millis) {
        if (mode != Mode.COMPUTED && (millis < FIRST_MILLI || millis > LAST_MILLI)) {
            return null;
        }
        Instant instant = Instant.ofEpochMilli(millis);
        if (Kind.of(type) == Kind.DATE) {
            return millis % DAY_MILLIS == 0 ? LocalDate.ofInstant(instant, ZoneOffset.UTC) : null;
        }
        return Kind.of(type) == Kind.INSTANT ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    }
}
