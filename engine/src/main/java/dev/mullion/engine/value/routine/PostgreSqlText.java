package dev.mullion.engine.value.routine;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.common.collect.Streams;
import dev.mullion.engine.value.CalendarInterval;
import dev.mullion.engine.value.Decimals;
import dev.mullion.engine.value.IntervalText;
import dev.mullion.engine.value.Json;
import dev.mullion.engine.value.JsonText;
import dev.mullion.engine.value.Moments;
import dev.mullion.engine.value.NestedElements;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;

/** Values as PostgreSQL writes them. */
public final class PostgreSqlText {
    private static final Pattern FORMAT = Pattern.compile("(?s)%(?:(\\d{1,4})\\$)?(-)?(\\d{1,4})?(.?)");
    private static final Comparator<String> BY_LENGTH = Comparator.<String>comparingInt(
                    name -> name.getBytes(StandardCharsets.UTF_8).length)
            .thenComparing(Values::compare);

    private PostgreSqlText() {}

    static void addTo(RoutineTable table) {
        RoutineTable zoned = table.inZone();
        zoned.add(
                "_POSTGRESQL_TEXT",
                "(value)",
                Types.TEXT,
                call -> of(call.value(0), call.types().get(0), call.zone()));
        zoned.takingNulls()
                .add(
                        "ARRAY_TO_STRING",
                        "(array, text [, text])",
                        Types.TEXT,
                        call -> call.has(0) && call.has(1)
                                ? NestedElements.leaves(
                                                call.json(0), leaf(call.types().get(0)))
                                        .filter(item -> !item.isNull() || call.has(2))
                                        .map(item -> item.isNull()
                                                ? call.text(2)
                                                : of(item, leaf(call.types().get(0)), call.zone()))
                                        .collect(Collectors.joining(call.text(1)))
                                : null);
        zoned.takingNulls()
                .add(
                        "_POSTGRESQL_FORMAT",
                        "(text [, value, ...])",
                        Types.TEXT,
                        call -> call.has(0) ? formatted(call) : null);
        table.add("QUOTE_LITERAL", "(text)", Types.TEXT, call -> literal(call.text(0)));
        table.add("JSONB_PRETTY", "(json)", Types.TEXT, call -> jsonb(call.json(0), "\n"));
        table.add("_POSTGRESQL_BYTES", "(text)", Types.BINARY, call -> bytes(call.text(0)));
    }

    /** The bytes that a text stands for. */
    public static byte[] bytes(String text) {
        if (!text.contains("\\")) {
            return text.getBytes(StandardCharsets.UTF_8);
        }
        return Optional.of(text)
                .filter(_text -> text.startsWith("\\x"))
                .flatMap(_text -> TextValues.unhex(text.substring(2)))
                .orElseThrow(
                        () -> RoutineCall.invalid(
                                "bytes are written as \\x and pairs of hexadecimal digits; the escape format is not supported"));
    }

    /** A decimal as it is shown. The usual scale is what a number with none of its own is read at, so its zeros say nothing. */
    public static BigDecimal shown(BigDecimal number, RelDataType type) {
        return type.equals(Types.of(Kind.DECIMAL)) ? number.setScale(Decimals.decimals(number)) : number;
    }

    /** A duration is in days and less, as the difference of two times is. */
    public static CalendarInterval interval(Object value) {
        return value instanceof Long micros
                ? new CalendarInterval(0, (int) (micros / Moments.DAY), micros % Moments.DAY)
                : IntervalText.parse((String) value);
    }

    /** The text of a value of its type's Java class. */
    public static String of(Object value, RelDataType type, ZoneId zone) {
        if (Types.holdsJson(type)) {
            return of(JsonText.parse((String) value), type, zone);
        }
        if (Types.isDuration(type)) {
            return interval(value).text();
        }
        String plain = Values.text(value, zone);
        return switch (Carrier.of(type)) {
            case BOOLEAN -> plain.substring(0, 1);
            case INTEGER, BIGINT, TEXT, DATE -> plain;
            case DECIMAL -> shown((BigDecimal) value, type).toPlainString();
            case REAL, DOUBLE -> floating((Number) value);
            case BINARY -> "\\x" + plain;
            case TIME, TIMESTAMP -> plain.replaceFirst("(\\.\\d*[1-9])0+$", "$1");
            case INSTANT ->
                Values.isInfinite(value)
                        ? plain
                        : plain.replaceFirst("(\\.\\d*[1-9])0+$", "$1")
                                + zone.getRules()
                                        .getOffset((Instant) value)
                                        .getId()
                                        .replace("Z", "+00")
                                        .replaceFirst(":00$", "");
        };
    }

    /** The same for a part of a nested value. */
    static String of(Json part, RelDataType type, ZoneId zone) {
        Kind kind = Kind.of(type);
        if (kind == Kind.ARRAY || (part instanceof Json.Items && !kind.holdsJson())) {
            RelDataType element = kind == Kind.ARRAY ? Types.element(type) : type;
            return part.items().stream()
                    .map(item -> item.isNull()
                            ? "NULL"
                            : item instanceof Json.Items && !Types.isJson(element)
                                    ? of(item, element, zone)
                                    : quoted(of(item, element, zone), "(?si)|null|.*[{},\"\\\\\\s].*", "\\\\$0"))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        if (kind == Kind.ROW) {
            return Streams.zip(
                            RoutineCall.fields(part, type).stream(),
                            Types.parts(type).stream(),
                            (field, inner) -> field.isNull()
                                    ? ""
                                    : quoted(of(field, inner, zone), "(?s)|.*[(),\"\\\\\\s].*", "$0$0"))
                    .collect(Collectors.joining(",", "(", ")"));
        }
        return kind.holdsJson()
                ? jsonb(part, "")
                : of(Objects.requireNonNull(NestedElements.read(part, type, "an element")), type, zone);
    }

    /** What {@code ->>} gives for a part that is not null. */
    static String unquoted(Json part) {
        return part instanceof Json.Leaf leaf && leaf.isString() ? leaf.text() : jsonb(part, "");
    }

    private static String quoted(String text, String needing, String escaped) {
        return text.matches(needing) ? '"' + text.replaceAll("[\"\\\\]", escaped) + '"' : text;
    }

    /** The line's start is empty to write all on one line. */
    private static String jsonb(Json value, String line) {
        if (value instanceof Json.Leaf) {
            return NestedElements.number(value)
                    .filter(number -> Math.abs(number.scale()) <= 1000)
                    .map(BigDecimal::toPlainString)
                    .orElseGet(value::compact);
        }
        String inner = line.isEmpty() ? "" : line + "    ";
        boolean array = value instanceof Json.Items;
        Stream<String> parts = array
                ? value.items().stream().map(item -> jsonb(item, inner))
                : value.members().entrySet().stream()
                        .sorted(Map.Entry.comparingByKey(BY_LENGTH))
                        .map(member -> JsonText.quoted(member.getKey()) + ": " + jsonb(member.getValue(), inner));
        return parts.map(part -> inner + part)
                .collect(
                        Collectors.joining(line.isEmpty() ? ", " : ",", array ? "[" : "{", line + (array ? "]" : "}")));
    }

    /** The shortest digits, with an exponent below 1e-4 and past the digits that the type promises. */
    public static String floating(Number value) {
        double size = Math.abs(value.doubleValue());
        if (size >= 1e-3 && size < 1e6) {
            String plain = value instanceof Float
                    ? NumberOutput.toString(value.floatValue(), true)
                    : NumberOutput.toString(value.doubleValue(), true);
            return plain.endsWith(".0") ? plain.substring(0, plain.length() - 2) : plain;
        }
        if (!Double.isFinite(value.doubleValue()) || value.doubleValue() == 0) {
            return value.toString().replace(".0", "");
        }
        BigDecimal digits = TextValues.shortest(value).stripTrailingZeros();
        int exponent = Decimals.magnitude(digits) - 1;
        return exponent >= -4 && exponent < (value instanceof Float ? 6 : 15)
                ? digits.toPlainString()
                : digits.scaleByPowerOfTen(-exponent).toPlainString() + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    private static RelDataType leaf(RelDataType type) {
        return Kind.of(type) == Kind.ARRAY ? leaf(Types.element(type)) : type;
    }

    private static String literal(String text) {
        return (text.contains("\\") ? "E'" : "'") + text.replaceAll("['\\\\]", "$0$0") + "'";
    }

    private static String formatted(RoutineCall call) {
        AtomicInteger last = new AtomicInteger();
        return FORMAT.matcher(call.text(0)).replaceAll(field -> {
            if (field.group().equals("%%")) {
                return "%";
            }
            int index =
                    last.updateAndGet(before -> field.group(1) == null ? before + 1 : Integer.parseInt(field.group(1)));
            if (!field.group(4).matches("[sIL]") || index < 1 || index >= call.size()) {
                throw RoutineCall.invalid(
                        "FORMAT takes %s, %I and %L, each with an argument, and cannot write " + field.group());
            }
            String value = call.has(index) ? of(call.value(index), call.types().get(index), call.zone()) : "";
            if (field.group(4).equals("I") && !call.has(index)) {
                throw RoutineCall.invalid("FORMAT cannot write NULL as a name");
            }
            String text = field.group(4).equals("s")
                    ? value
                    : field.group(4).equals("I")
                            ? CatalogRoutines.quoted(value)
                            : call.has(index) ? literal(value) : "NULL";
            String padding = " "
                    .repeat(
                            field.group(3) == null
                                    ? 0
                                    : Math.max(
                                            0,
                                            Integer.parseInt(field.group(3)) - text.codePointCount(0, text.length())));
            return Matcher.quoteReplacement(field.group(2) == null ? padding + text : text + padding);
        });
    }
}
