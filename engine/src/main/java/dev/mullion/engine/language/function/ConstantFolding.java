package dev.mullion.engine.language.function;

import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.value.Decimals;
import dev.mullion.engine.value.Moments;
import dev.mullion.engine.value.Routine;
import dev.mullion.engine.value.TextValues;
import dev.mullion.engine.value.TimeUnits;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Computes calls on constants, so that a source sees a literal and can use its index. A call that would fail is left as
 * it is: it may stand in a branch that is never taken.
 */
final class ConstantFolding {
    private static final Set<Scalar> ROUTINES = EnumSet.of(
            Scalar.UNHEX,
            Scalar.MAKE_INTERVAL,
            Scalar.INTERVAL_PART,
            Scalar.INTERVAL_SCALED,
            Scalar.JSON_QUERY,
            Scalar.CONSTRUCT,
            Scalar.ELEMENT,
            Scalar.SLICE,
            Scalar.ARRAY_CONCAT);

    private ConstantFolding() {}

    static boolean isRoutine(Scalar function) {
        return ROUTINES.contains(function);
    }

    /** The constant that a {@link Routine} gives for constants. */
    static Optional<RexNode> routine(String name, RelDataType type, List<RexNode> constants) {
        try {
            Routine routine = new Routine(
                    name, type, constants.stream().map(RexNode::getType).toList());
            return Optional.of(Constant.of(
                    routine.apply(constants.stream()
                            .<@Nullable Object>map(Constant::value)
                            .toList()),
                    type));
        } catch (MullionException leftForRunTime) {
            return Optional.empty();
        }
    }

    /** The value of a function of values other than NULL, if it is computed here. */
    static Optional<Object> call(Scalar function, RelDataType type, List<Object> values) {
        return attempt(() -> compute(function, type, values));
    }

    /** The value of a cast of a value other than NULL, if it is computed here. */
    static Optional<Object> cast(Object value, RelDataType type) {
        return Moments.isOrdinary(value) ? attempt(() -> convert(value, type)) : Optional.empty();
    }

    private static Optional<Object> attempt(Supplier<@Nullable Object> computation) {
        try {
            return Optional.ofNullable(computation.get()).filter(Moments::isOrdinary);
        } catch (MullionException | ArithmeticException | DateTimeException leftForRunTime) {
            return Optional.empty();
        }
    }

    private static @Nullable Object compute(Scalar function, RelDataType type, List<Object> values) {
        Object first = values.get(0);
        Object last = values.get(values.size() - 1);
        boolean finite = values.stream().noneMatch(Values::isInfinite);
        return switch (function) {
            case PLUS, MINUS, TIMES, DIVIDE, MOD ->
                first instanceof Double left
                        ? floating(function, left, (Double) last)
                        : Decimals.fit(exact(function, Decimals.exact(first), Decimals.exact(last), type), type);
            case NEGATE ->
                first instanceof Double number
                        ? (Object) (-number)
                        : Decimals.fit(Decimals.exact(first).negate(), type);
            case ABS ->
                first instanceof Double number
                        ? (Object) Math.abs(number)
                        : Decimals.fit(Decimals.exact(first).abs(), type);
            case FLOOR -> rounded(first, 0, RoundingMode.FLOOR, type);
            case CEIL -> rounded(first, 0, RoundingMode.CEILING, type);
            case ROUND -> rounded(first, (Integer) last, RoundingMode.HALF_UP, type);
            case TRUNCATE -> rounded(first, (Integer) last, RoundingMode.DOWN, type);
            case HEX ->
                first instanceof byte[] bytes ? HexFormat.of().withUpperCase().formatHex(bytes) : null;
            case CONCAT -> values.stream().map(String.class::cast).collect(Collectors.joining());
            case LENGTH -> ((String) first).codePointCount(0, ((String) first).length());
            // Beyond ASCII, the JVM and the databases may follow different versions of Unicode.
            case UPPER -> isAscii((String) first) ? ((String) first).toUpperCase(Locale.ROOT) : null;
            case LOWER -> isAscii((String) first) ? ((String) first).toLowerCase(Locale.ROOT) : null;
            case YEAR,
                    QUARTER,
                    MONTH,
                    DAY,
                    DAY_OF_YEAR,
                    ISO_YEAR,
                    ISO_WEEK,
                    ISO_DAY_OF_WEEK,
                    HOUR,
                    MINUTE,
                    MICROSECONDS -> finite ? field(function, (TemporalAccessor) first) : null;
            case DATE_TRUNC -> finite ? truncated((LocalDateTime) first, (String) last) : first;
            case BUCKET -> finite ? bucket((Temporal) first, (Long) values.get(1), (Temporal) last) : first;
            case ADD_MONTHS -> finite ? ((Temporal) first).plus((Integer) last, ChronoUnit.MONTHS) : first;
            case ADD_DAYS -> finite ? ((LocalDate) first).plusDays((Integer) last) : first;
            case ADD_MICROS -> finite ? ((Temporal) first).plus((Long) last, ChronoUnit.MICROS) : first;
            case DAYS_BETWEEN ->
                finite ? Math.toIntExact(ChronoUnit.DAYS.between((LocalDate) last, (LocalDate) first)) : null;
            case MICROS_BETWEEN -> finite ? micros((Temporal) last, (Temporal) first) : null;
            case TO_LOCAL -> Moments.local((Instant) first, ZoneId.of((String) last));
            case TO_INSTANT -> Moments.instant((LocalDateTime) first, ZoneId.of((String) last));
            default -> null;
        };
    }

    private static boolean isAscii(String text) {
        return text.chars().allMatch(character -> character < 0x80);
    }

    private static BigDecimal exact(Scalar function, BigDecimal left, BigDecimal right, RelDataType type) {
        return switch (function) {
            case PLUS -> left.add(right);
            case MINUS -> left.subtract(right);
            case TIMES -> left.multiply(right);
            case MOD -> left.remainder(right);
            case DIVIDE ->
                left.divide(
                        right, Types.scale(type), Kind.of(type).isInteger() ? RoundingMode.DOWN : RoundingMode.HALF_UP);
            default -> throw new IllegalArgumentException("not arithmetic: " + function);
        };
    }

    private static @Nullable Double floating(Scalar function, double left, double right) {
        double result = switch (function) {
            case PLUS -> left + right;
            case MINUS -> left - right;
            case TIMES -> left * right;
            case MOD -> left % right;
            case DIVIDE -> left / right;
            default -> throw new IllegalArgumentException("not arithmetic: " + function);
        };
        return Double.isFinite(result) ? result : null;
    }

    private static @Nullable Object rounded(Object number, int digits, RoundingMode mode, RelDataType type) {
        return number instanceof BigDecimal decimal ? Decimals.fit(decimal.setScale(digits, mode), type) : null;
    }

    private static int field(Scalar function, TemporalAccessor value) {
        return switch (function) {
            case YEAR -> value.get(ChronoField.YEAR);
            case QUARTER -> value.get(IsoFields.QUARTER_OF_YEAR);
            case MONTH -> value.get(ChronoField.MONTH_OF_YEAR);
            case DAY -> value.get(ChronoField.DAY_OF_MONTH);
            case DAY_OF_YEAR -> value.get(ChronoField.DAY_OF_YEAR);
            case ISO_YEAR -> value.get(IsoFields.WEEK_BASED_YEAR);
            case ISO_WEEK -> value.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case ISO_DAY_OF_WEEK -> value.get(ChronoField.DAY_OF_WEEK);
            case HOUR -> value.get(ChronoField.HOUR_OF_DAY);
            case MINUTE -> value.get(ChronoField.MINUTE_OF_HOUR);
            case MICROSECONDS -> (int) (value.getLong(ChronoField.MICRO_OF_DAY) % Moments.MINUTE);
            default -> throw new IllegalArgumentException("not a field: " + function);
        };
    }

    private static LocalDateTime truncated(LocalDateTime value, String unit) {
        LocalDateTime day = value.truncatedTo(ChronoUnit.DAYS);
        return switch (unit) {
            case "year" -> day.withDayOfYear(1);
            case "quarter" -> day.with(IsoFields.DAY_OF_QUARTER, 1);
            case "month" -> day.withDayOfMonth(1);
            case "week" -> day.with(DayOfWeek.MONDAY);
            default -> (LocalDateTime) bucket(value, TimeUnits.named(unit).micros(), day);
        };
    }

    private static Temporal bucket(Temporal value, long width, Temporal origin) {
        return value.minus(Math.floorMod(micros(origin, value), width), ChronoUnit.MICROS);
    }

    /** Java 17 counts microseconds between instants through nanoseconds, which overflow after 292 years. */
    private static long micros(Temporal earlier, Temporal later) {
        Duration between = Duration.between(earlier, later);
        return between.dividedBy(ChronoUnit.MICROS.getDuration());
    }

    private static @Nullable Object convert(Object value, RelDataType type) {
        if (value instanceof String text) {
            return TextValues.parse(text, type, ZoneOffset.UTC);
        }
        boolean floating = value instanceof Double || value instanceof Float;
        Kind kind = Kind.of(type);
        if (kind != Kind.DECIMAL && kind.javaClass().isInstance(value)) {
            return value;
        }
        return switch (kind.carrier()) {
            case TEXT -> {
                if (value instanceof byte[]) {
                    yield null;
                }
                yield floating ? TextValues.floatingText((Number) value) : Values.text(value);
            }
            case BOOLEAN -> (Integer) value != 0;
            case INTEGER, BIGINT, DECIMAL -> {
                if (value instanceof Boolean truth) {
                    yield truth ? 1 : 0;
                }
                if (floating && !Double.isFinite(((Number) value).doubleValue())) {
                    yield null;
                }
                yield Decimals.fit(
                        floating && kind.isInteger()
                                ? new BigDecimal(((Number) value).doubleValue())
                                : Decimals.exact(value),
                        type);
            }
            case DOUBLE ->
                value instanceof BigDecimal ? Double.parseDouble(value.toString()) : ((Number) value).doubleValue();
            case REAL -> {
                float narrow = value instanceof BigDecimal
                        ? Float.parseFloat(value.toString())
                        : ((Number) value).floatValue();
                yield Float.isFinite(narrow) ? narrow : null;
            }
            case DATE -> Moments.date((LocalDateTime) value);
            case TIMESTAMP -> Moments.timestamp((LocalDate) value);
            case TIME -> Values.isInfinite(value) ? null : ((LocalDateTime) value).toLocalTime();
            case BINARY, INSTANT -> null;
        };
    }
}
