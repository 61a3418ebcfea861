package dev.mullion.engine.value;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.calcite.rel.type.RelDataType;

/** For a value of any type, a text that compares by code point as the value does. No key is the start of another. */
public final class SortKeys {
    private static final char END = 1;
    private static final char ESCAPE = 2;

    /** Keeps an exponent, or a count of elements, positive and of one width. */
    private static final long BIAS = 50_000_000_000L;

    private final StringBuilder key = new StringBuilder();

    private SortKeys() {}

    public static String of(String value, RelDataType type) {
        if (!Types.holdsJson(type)) {
            return new SortKeys().scalar(value, type).key.toString();
        }
        Json json = JsonText.parse(value);
        // PostgreSQL's jsonb has the empty array below all else.
        return Types.isJson(type) && json.equals(new Json.Items(List.of())) ? "0" : of(json, type);
    }

    public static String of(Json part, RelDataType type) {
        return new SortKeys().typed(part, type).key.toString();
    }

    /** A document may hold what its type does not foresee, which then counts as JSON. */
    private SortKeys typed(Json value, RelDataType type) {
        Kind kind = Kind.of(type);
        if (kind == Kind.JSON) {
            return json(value);
        }
        if (value.isNull()) {
            return mark('9');
        }
        if (kind == Kind.ARRAY && value instanceof Json.Items array) {
            mark('1');
            array.items().forEach(item -> typed(item, Types.element(type)));
            return mark('0');
        }
        if (kind.isNested() && kind != Kind.ARRAY && value instanceof Json.Members object) {
            return kind == Kind.ROW
                    ? mark('1').row(object.members(), type)
                    : mark('1').map(object.members(), type);
        }
        Optional<?> scalar = kind.isNested()
                ? Optional.empty()
                : kind.isExactNumber() ? NestedElements.number(value) : NestedElements.fitting(value, type);
        return scalar.isPresent()
                ? mark('1').scalar(scalar.get(), type)
                : mark('2').json(value);
    }

    private SortKeys row(Map<String, Json> members, RelDataType type) {
        Map<String, Json> others = new LinkedHashMap<>(members);
        Streams.forEachPair(
                Types.names(type).stream(),
                Types.parts(type).stream(),
                (name, field) -> typed(Objects.requireNonNullElse(others.remove(name), Json.Leaf.NULL), field));
        others.values().removeIf(Json::isNull);
        return json(new Json.Members(others));
    }

    private SortKeys map(Map<String, Json> entries, RelDataType type) {
        NestedCasts casts = new NestedCasts(ZoneOffset.UTC);
        List<RelDataType> parts = Types.parts(type);
        entries.entrySet().stream()
                .map(entry ->
                        of(casts.part(entry.getKey(), parts.get(0)), parts.get(0)) + of(entry.getValue(), parts.get(1)))
                .sorted(Values::compare)
                .forEach(key::append);
        return mark('0');
    }

    private SortKeys scalar(Object value, RelDataType type) {
        return switch (Kind.of(type)) {
            case BOOLEAN -> mark(value.equals(true) ? '1' : '0');
            case INTEGER, BIGINT, DECIMAL -> number(Decimals.exact(value));
            case REAL, DOUBLE -> floating(((Number) value).doubleValue());
            case TEXT, UUID, OTHER, BINARY -> text(Values.text(value));
            case DATE, TIME, TIMESTAMP, INSTANT -> number(BigDecimal.valueOf(TimeCounts.of(value)));
            case INET -> text(InetValue.parse((String) value).key());
            case ENUM -> count(TextValues.place((String) value, type));
            case CITEXT ->
                text(((String) value)
                        .codePoints()
                        .map(Character::toLowerCase)
                        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                        .toString());
            case INTERVAL -> number(IntervalText.parse((String) value).length());
            case JSON, ARRAY, ROW, MAP -> typed(JsonText.parse((String) value), type);
        };
    }

    /** As jsonb: null, strings, numbers, booleans, arrays, objects. The last two go by their size first, and members by their names' length. */
    private SortKeys json(Json value) {
        if (value instanceof Json.Members object) {
            mark('8').count(object.members().size());
            object.members().entrySet().stream()
                    .sorted(Map.Entry.comparingByKey(
                            Comparator.<String>comparingInt(name -> name.getBytes(StandardCharsets.UTF_8).length)
                                    .thenComparing(Values::compare)))
                    .forEach(member -> text(member.getKey()).json(member.getValue()));
            return this;
        }
        if (!(value instanceof Json.Leaf leaf)) {
            mark('7').count(value.items().size());
            value.items().forEach(this::json);
            return this;
        }
        if (leaf.token().isNumeric()) {
            mark('4');
            return NestedElements.number(leaf)
                    .map(this::number)
                    .orElseGet(() -> floating(Double.parseDouble(leaf.text())));
        }
        return leaf.isNull() ? mark('2') : mark(leaf.isString() ? '3' : '5').text(leaf.text());
    }

    private SortKeys floating(double value) {
        return Double.isFinite(value) ? number(new BigDecimal(value)) : mark(value < 0 ? '1' : value > 0 ? '5' : '6');
    }

    private SortKeys number(BigDecimal value) {
        if (value.signum() == 0) {
            return mark('3');
        }
        boolean negative = value.signum() < 0;
        long magnitude = (long) value.precision() - value.scale();
        mark(negative ? '2' : '4').count(negative ? -magnitude : magnitude);
        CharMatcher.is('0')
                .trimTrailingFrom(value.unscaledValue().abs().toString())
                .chars()
                .forEach(digit -> mark((char) (negative ? '9' + '0' - digit : digit)));
        return mark(negative ? ':' : END);
    }

    private SortKeys count(long count) {
        key.append(BIAS + count);
        return this;
    }

    private SortKeys text(String text) {
        text.chars().forEach(unit -> {
            if (unit <= ESCAPE) {
                mark(ESCAPE).mark((char) ('0' + unit));
            } else {
                mark((char) unit);
            }
        });
        return mark(END);
    }

    private SortKeys mark(char sign) {
        key.append(sign);
        return this;
    }
}
