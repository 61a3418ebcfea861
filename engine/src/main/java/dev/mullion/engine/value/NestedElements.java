package dev.mullion.engine.value;

import com.fasterxml.jackson.core.JsonToken;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.Digits;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The parts of arrays, rows and maps: from their JSON to values of their types, and back. */
public final class NestedElements {
    private static final Pattern NOT_FINITE = Pattern.compile("NaN|-?Infinity");

    private NestedElements() {}

    /** The values of a constant array's elements, as the type. */
    public static List<@Nullable Object> of(String array, RelDataType type) {
        return JsonText.parse(array).items().stream()
                .<@Nullable Object>map(item -> read(item, type, "an element"))
                .toList();
    }

    /**
     * The part's value. One of another type is a misfit, or NULL if no place is named. A number that another scale would hold is an overflow if this
     * one may be a guess.
     */
    public static @Nullable Object read(Json part, RelDataType type, String place) {
        if (part.isNull()) {
            return null;
        }
        Optional<Object> value = fitting(part, type);
        if (value.isEmpty() && Digits.mayOverflow(type) && number(part).isPresent()) {
            throw Decimals.overflow(TextValues.shown(part.text()), type);
        }
        if (value.isEmpty() && !place.isEmpty()) {
            throw misfit(place + " holds", part, Types.shortName(type));
        }
        return value.orElse(null);
    }

    public static MullionException misfit(String lead, Json part, String wanted) {
        return ErrorCode.MISFIT.error(lead + " " + TextValues.shown(part.text()) + ", which is not " + wanted);
    }

    /** Empty for a part that is no value of the type. Among text, a number or a boolean is its text. */
    static Optional<Object> fitting(Json part, RelDataType type) {
        Kind kind = Kind.of(type);
        if (kind.holdsJson()) {
            return Optional.of(part.compact());
        }
        if (!(part instanceof Json.Leaf leaf)) {
            return kind == Kind.OTHER ? Optional.of(part.compact()) : Optional.empty();
        }
        String text = leaf.text();
        if (kind.isExactNumber()) {
            return number(leaf)
                    .filter(value -> WideArithmetic.holds(type, value))
                    .flatMap(value -> TextValues.tryParse(text, type, ZoneOffset.UTC));
        }
        if (kind == Kind.BINARY) {
            String digits = text.startsWith("\\x") ? text.substring(2) : text;
            return leaf.isString() ? TextValues.unhex(digits).map(Object.class::cast) : Optional.empty();
        }
        // JSON has no way to write NaN and the infinities but as text.
        boolean suits = kind.isFloating()
                ? leaf.token().isNumeric() || NOT_FINITE.matcher(text).matches()
                : kind == Kind.BOOLEAN ? leaf.token().isBoolean() : leaf.isString() || kind.carrier() == Carrier.TEXT;
        return suits ? TextValues.tryParse(text, type, ZoneOffset.UTC) : Optional.empty();
    }

    /** The value of a finite number. */
    public static Optional<BigDecimal> number(Json part) {
        if (!(part instanceof Json.Leaf leaf) || !leaf.token().isNumeric()) {
            return Optional.empty();
        }
        return Decimals.parse(leaf.text());
    }

    /** As the executor's list aggregates write it. */
    public static Json write(@Nullable Object value, RelDataType type) {
        if (value == null) {
            return Json.Leaf.NULL;
        }
        if (Types.holdsJson(type)) {
            return JsonText.parse((String) value);
        }
        if (value instanceof Boolean truth) {
            return new Json.Leaf(truth ? JsonToken.VALUE_TRUE : JsonToken.VALUE_FALSE, truth.toString());
        }
        if (value instanceof Number number) {
            String text = Kind.of(type).isFloating() ? TextValues.floatingText(number) : Values.text(number);
            return new Json.Leaf(
                    Double.isFinite(number.doubleValue()) ? JsonToken.VALUE_NUMBER_FLOAT : JsonToken.VALUE_STRING,
                    text);
        }
        return Json.Leaf.string(
                Values.text(value) + (value instanceof Instant && !Values.isInfinite(value) ? "+00" : ""));
    }

    /** The elements at the bottom of an array of any dimensions, unless they are of a type that may be an array itself. */
    public static Stream<Json> leaves(Json array, RelDataType leaf) {
        boolean whole = Kind.of(leaf) == Kind.ARRAY || Types.isJson(leaf);
        return array.items().stream()
                .flatMap(item -> item instanceof Json.Items && !whole ? leaves(item, leaf) : Stream.of(item));
    }
}
