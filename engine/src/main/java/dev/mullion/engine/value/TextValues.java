package dev.mullion.engine.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.TextSyntax;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;

/** The one meaning of CAST from text and to text. {@link TextSyntax} says which text is read. */
public final class TextValues {
    private static final Pattern TRUE = Pattern.compile(TextSyntax.TRUE);
    private static final Pattern FALSE = Pattern.compile(TextSyntax.FALSE);
    private static final Pattern EXACT_NUMBER = Pattern.compile(TextSyntax.EXACT_NUMBER);
    private static final Pattern FLOATING_NUMBER = Pattern.compile(TextSyntax.FLOATING_NUMBER);
    private static final Pattern UUID = Pattern.compile("(?:\\p{XDigit}{4}-?){7}\\p{XDigit}{4}");
    private static final Pattern TIME = Pattern.compile(TextSyntax.TIME);
    private static final Pattern MOMENT = Pattern.compile(TextSyntax.MOMENT);

    /** Reading a number takes time in the square of its length. */
    private static final int MAX_NUMBER_LENGTH = 2000;

    private static final int CLOCK_GROUP = 5;

    private TextValues() {}

    /**
     * The value, of its {@link Kind}'s class, that CAST gives for the text. Surplus decimals are rounded half away from
     * zero, for integers too. JSON is not checked.
     *
     * @param zone the zone of an instant that is written with no offset
     * @throws MullionException INVALID_VALUE or OVERFLOW
     */
    public static Object parse(String text, RelDataType type, ZoneId zone) {
        return switch (Kind.of(type)) {
            case TEXT, CITEXT, OTHER, JSON -> text;
            case UUID -> uuid(text);
            case INET -> InetValue.parse(text).text();
            case ENUM -> Types.names(type).get(place(text, type));
            case INTERVAL -> IntervalText.parse(text).text();
            case ARRAY, ROW, MAP -> new NestedCasts(zone).parse(text, type).compact();
            case BINARY -> text.getBytes(StandardCharsets.UTF_8);
            case BOOLEAN -> truth(text);
            case INTEGER, BIGINT, DECIMAL -> Decimals.fit(exact(text, type), type);
            case REAL, DOUBLE -> floating(text, type);
            case TIME -> clock(matched(TIME, text, type), 1);
            case DATE -> Moments.date(timestamp(matched(MOMENT, text, type), type));
            case TIMESTAMP -> timestamp(matched(MOMENT, text, type), type);
            case INSTANT -> {
                Matcher parts = matched(MOMENT, text, type);
                String offset = parts.group(TextSyntax.MOMENT_OFFSET_GROUP);
                yield Moments.instant(
                        timestamp(parts, type), offset == null ? zone : ZoneId.of(offset.toUpperCase(Locale.ROOT)));
            }
        };
    }

    /** As {@link #parse}, with nothing in place of an error. */
    public static Optional<Object> tryParse(String text, RelDataType type, ZoneId zone) {
        try {
            return Optional.of(parse(text, type, zone));
        } catch (MullionException unreadable) {
            return Optional.empty();
        }
    }

    /** The narrowest of DATE, TIMESTAMP and INSTANT that loses nothing of the text, if it has the form of one. */
    public static Optional<RelDataType> momentType(String text) {
        Matcher parts = MOMENT.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        if (parts.group(TextSyntax.MOMENT_OFFSET_GROUP) != null) {
            return Optional.of(Types.INSTANT);
        }
        return Optional.of(parts.group(CLOCK_GROUP) == null ? Types.DATE : Types.TIMESTAMP);
    }

    /** A number with all the digits of its text; the type is named if it is not one. */
    public static BigDecimal exact(String text, RelDataType type) {
        if (text.length() > MAX_NUMBER_LENGTH) {
            throw unreadable(text, type);
        }
        return new BigDecimal(matched(EXACT_NUMBER, text, type).group().strip());
    }

    /** The text of a REAL or DOUBLE: its shortest digits, with an exponent below 1e-4 and from 1e16. */
    public static String floatingText(Number value) {
        double number = value.doubleValue();
        if (!Double.isFinite(number) || number == 0) {
            return Double.toString(number);
        }
        BigDecimal digits = shortest(value).stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        if (exponent >= -4 && exponent < 16) {
            return digits.setScale(Math.max(1, digits.scale())).toPlainString();
        }
        return digits.movePointLeft(exponent).stripTrailingZeros().toPlainString()
                + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    /** The shortest decimal that reads back as this finite Float or Double; before Java 19, toString may be longer. */
    public static BigDecimal shortest(Number value) {
        BigDecimal digits = new BigDecimal(
                value instanceof Float
                        ? NumberOutput.toString(value.floatValue(), true)
                        : NumberOutput.toString(value.doubleValue(), true));
        // That gives two digits where they are nearer than one.
        BigDecimal one = digits.round(new MathContext(1, RoundingMode.HALF_EVEN));
        double read = value instanceof Float ? Float.parseFloat(one.toString()) : Double.parseDouble(one.toString());
        return read == value.doubleValue() ? one : digits.stripTrailingZeros();
    }

    /** Where a label stands in its enum, from 0. */
    static int place(String label, RelDataType type) {
        int place = Types.names(type).indexOf(label);
        if (place < 0) {
            throw unreadable(label, type);
        }
        return place;
    }

    public static Optional<byte[]> unhex(String digits) {
        return digits.length() % 2 == 0 && digits.chars().allMatch(HexFormat::isHexDigit)
                ? Optional.of(HexFormat.of().parseHex(digits))
                : Optional.empty();
    }

    /** The spellings are PostgreSQL's. */
    private static String uuid(String text) {
        String bare = text.startsWith("{") && text.endsWith("}") ? text.substring(1, text.length() - 1) : text;
        if (!UUID.matcher(bare).matches()) {
            throw unreadable(text, Types.UUID);
        }
        return new StringBuilder(bare.replace("-", "").toLowerCase(Locale.ROOT))
                .insert(20, '-')
                .insert(16, '-')
                .insert(12, '-')
                .insert(8, '-')
                .toString();
    }

    private static boolean truth(String text) {
        if (TRUE.matcher(text).matches()) {
            return true;
        }
        matched(FALSE, text, Types.BOOLEAN);
        return false;
    }

    private static Object floating(String text, RelDataType type) {
        String word = matched(FLOATING_NUMBER, text, type).group().strip().toLowerCase(Locale.ROOT);
        String spelled = word.replaceFirst("inf(inity)?", "Infinity").replace("nan", "NaN");
        double number = Kind.of(type) == Kind.REAL ? Float.parseFloat(spelled) : Double.parseDouble(spelled);
        if (Double.isInfinite(number) && !word.contains("inf")) {
            throw Decimals.overflow(shown(text), type);
        }
        if (Kind.of(type) == Kind.REAL) {
            return (float) number;
        }
        return number;
    }

    private static LocalDateTime timestamp(Matcher parts, RelDataType type) {
        if (parts.group(2) == null) {
            return parts.group(1).startsWith("-") ? LocalDateTime.MIN : LocalDateTime.MAX;
        }
        try {
            LocalDate date = LocalDate.of(field(parts, 2), field(parts, 3), field(parts, 4));
            return date.atTime(clock(parts, CLOCK_GROUP));
        } catch (DateTimeException noSuchDay) {
            throw unreadable(parts.group(), type);
        }
    }

    private static LocalTime clock(Matcher parts, int first) {
        String fraction = Objects.requireNonNullElse(parts.group(first + 3), "") + "000000";
        int micros = Integer.parseInt(fraction.substring(0, 6));
        return LocalTime.of(field(parts, first), field(parts, first + 1), field(parts, first + 2), micros * 1000);
    }

    private static int field(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }

    private static Matcher matched(Pattern syntax, String text, RelDataType type) {
        Matcher parts = syntax.matcher(text);
        if (!parts.matches()) {
            throw unreadable(text, type);
        }
        return parts;
    }

    public static MullionException unreadable(String text, RelDataType type) {
        return ErrorCode.INVALID_VALUE.error("cannot read " + shown(text) + " as " + Types.shortName(type));
    }

    /** The text in quotes, short enough for a message. */
    public static String shown(String text) {
        boolean cut = text.codePointCount(0, text.length()) > 80;
        return "'" + (cut ? text.substring(0, text.offsetByCodePoints(0, 80)) + "..." : text) + "'";
    }
}
