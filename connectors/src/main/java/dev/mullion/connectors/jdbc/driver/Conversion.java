package dev.mullion.connectors.jdbc.driver;

import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.apache.calcite.rel.type.RelDataType;

/** Turns what a driver gives into a value of one planned type, or throws {@link UnfitValue}. */
public final class Conversion {
    /** Past this many digits a number fits no type, and rescaling it could take any amount of memory. */
    private static final int MAX_EXPONENT = 200_000;

    private static final DateTimeFormatter MOMENT = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .optionalStart()
            .appendOffset("+HH:mm", "Z")
            .optionalEnd()
            .optionalEnd()
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private final Kind kind;
    private final int precision;
    private final int scale;
    private final RoundingMode rounding;

    public Conversion(RelDataType type, RoundingMode rounding) {
        this.rounding = rounding;
        kind = Kind.of(type);
        precision = type.getPrecision();
        scale = Types.scale(type);
    }

    public Object apply(Object value) {
        try {
            return switch (kind.carrier()) {
                case BOOLEAN -> value instanceof Boolean ? value : truth(value);
                case INTEGER ->
                    value instanceof Integer ? value : (Object) rounded(value).intValueExact();
                case BIGINT ->
                    value instanceof Long ? value : (Object) rounded(value).longValueExact();
                case DECIMAL -> decimal(value);
                case REAL -> value instanceof Float ? value : (Object) real(value);
                case DOUBLE -> value instanceof Double ? value : (Object) floating(value);
                case TEXT -> Values.text(value);
                case BINARY -> bytes(value);
                case DATE ->
                    value instanceof LocalDate ? value : timestamp(value).toLocalDate();
                case TIME -> time(value).truncatedTo(ChronoUnit.MICROS);
                case TIMESTAMP -> timestamp(value);
                case INSTANT -> instant(value);
            };
        } catch (ArithmeticException | NumberFormatException | DateTimeException unfit) {
            throw new UnfitValue(value);
        }
    }

    private static boolean truth(Object value) {
        String text = value.toString().strip().toLowerCase(Locale.ROOT);
        boolean yes = text.equals("1") || text.equals("true");
        require(value, yes || text.equals("0") || text.equals("false"));
        return yes;
    }

    private BigDecimal decimal(Object value) {
        BigDecimal number = rounded(value);
        require(value, number.precision() <= precision);
        return number;
    }

    private BigDecimal rounded(Object value) {
        BigDecimal number = exact(value);
        require(value, Math.abs((long) number.scale()) <= MAX_EXPONENT);
        return number.setScale(scale, rounding);
    }

    private static BigDecimal exact(Object value) {
        if (value instanceof BigDecimal number) {
            return number;
        }
        if (value instanceof Long || value instanceof Integer) {
            return BigDecimal.valueOf(((Number) value).longValue());
        }
        if (value instanceof Boolean truth) {
            return truth ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        return new BigDecimal(value.toString().strip());
    }

    private static double floating(Object value) {
        if (value instanceof Float || value instanceof Double) {
            return ((Number) value).doubleValue();
        }
        double number = exact(value).doubleValue();
        require(value, Double.isFinite(number));
        return number;
    }

    private static float real(Object value) {
        double wide = floating(value);
        require(value, Float.isFinite((float) wide) || !Double.isFinite(wide));
        return (float) wide;
    }

    private static LocalTime time(Object value) {
        if (value instanceof LocalDateTime timestamp) {
            return timestamp.toLocalTime();
        }
        return value instanceof LocalTime time
                ? time
                : LocalTime.parse(value.toString().strip());
    }

    /** An instant becomes its wall-clock time in UTC. */
    private static LocalDateTime timestamp(Object value) {
        if (value instanceof LocalDateTime timestamp) {
            return timestamp.get(ChronoField.NANO_OF_SECOND) % 1000 == 0 || timestamp.equals(LocalDateTime.MAX)
                    ? timestamp
                    : timestamp.truncatedTo(ChronoUnit.MICROS);
        }
        if (value.equals(OffsetDateTime.MAX) || Values.isPositiveInfinity(value)) {
            return LocalDateTime.MAX;
        }
        if (value.equals(OffsetDateTime.MIN) || Values.isInfinite(value)) {
            return LocalDateTime.MIN;
        }
        if (value instanceof LocalDate date) {
            return date.atStartOfDay();
        }
        TemporalAccessor moment = value instanceof TemporalAccessor known
                ? known
                : MOMENT.parse(value.toString().strip().replace(' ', 'T'));
        return timestamp(LocalDateTime.ofInstant(Instant.from(moment), ZoneOffset.UTC));
    }

    private static Instant instant(Object value) {
        LocalDateTime utc = timestamp(value);
        if (Values.isInfinite(utc)) {
            return Values.isPositiveInfinity(utc) ? Instant.MAX : Instant.MIN;
        }
        return utc.toInstant(ZoneOffset.UTC);
    }

    private static byte[] bytes(Object value) {
        require(value, value instanceof byte[]);
        return (byte[]) value;
    }

    private static void require(Object value, boolean fits) {
        if (!fits) {
            throw new UnfitValue(value);
        }
    }
}
