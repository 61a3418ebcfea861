package dev.mullion.engine.value.routine;

import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.value.CalendarInterval;
import dev.mullion.engine.value.Containment;
import dev.mullion.engine.value.Decimals;
import dev.mullion.engine.value.IntervalText;
import dev.mullion.engine.value.Json;
import dev.mullion.engine.value.JsonText;
import dev.mullion.engine.value.NestedCasts;
import dev.mullion.engine.value.NestedElements;
import dev.mullion.engine.value.SortKeys;
import dev.mullion.engine.value.TextValues;
import dev.mullion.engine.value.WideArithmetic;
import dev.mullion.engine.value.scalar.ScalarEvaluator;
import dev.mullion.plan.DecimalFit;
import dev.mullion.plan.Each;
import dev.mullion.plan.Form;
import dev.mullion.plan.JsonPath;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.WidestType;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * One use of a function that is computed in Java, for a constant as it is bound or for the rows of the executor. Used by one thread.
 */
public final class Routine {
    private static final NestedCasts CASTS = new NestedCasts(ZoneOffset.UTC);
    private static final Set<String> TAKING_NULLS = Stream.of(Scalar.values())
            .filter(Scalar::takesNulls)
            .map(Scalar::name)
            .collect(Collectors.toUnmodifiableSet());

    private static final int SHORT_RESULT = 1_000;

    private final String name;
    private final RelDataType type;
    private final List<RelDataType> types;

    // A path or a fit is a constant, so it is read once.
    private @Nullable List<Object> steps;
    private @Nullable DecimalFit fit;

    /** The name is that of a {@link Scalar} or a cast's {@link Form}; or KEY, for a value's sort key; or ELEMENTS, for an array's, a line each. */
    public Routine(String name, RelDataType type, List<RelDataType> types) {
        this.name = name;
        this.type = type;
        this.types = types;
    }

    /** Operands and result are null or of their types' Java classes. */
    public @Nullable Object apply(List<@Nullable Object> operands) {
        return !TAKING_NULLS.contains(name) && operands.stream().anyMatch(Objects::isNull) ? null : compute(operands);
    }

    /** How many characters of a result count as newly built, and not as its operands in another form. */
    public long built(List<@Nullable Object> operands, String result) {
        if (result.length() < SHORT_RESULT) {
            return 0;
        }
        return name.equals("ROUTINE") && GrowingRoutines.builds(text(operands, 0))
                ? result.length()
                : Math.max(
                        0,
                        result.length()
                                - 4
                                        * operands.stream()
                                                .mapToLong(each -> each instanceof String text
                                                        ? text.length()
                                                        : each instanceof byte[] bytes ? bytes.length : 0)
                                                .sum());
    }

    private @Nullable Object compute(List<@Nullable Object> operands) {
        return switch (name) {
            case "KEY" -> SortKeys.of(text(operands, 0), types.get(0));
            case "CAST" -> cast(text(operands, 0));
            case "TRY_CAST" -> tryCast(text(operands, 0));
            case "UNHEX" ->
                TextValues.unhex(text(operands, 0))
                        .orElseThrow(() -> ErrorCode.INVALID_VALUE.error(
                                "UNHEX takes pairs of hexadecimal digits, not " + TextValues.shown(text(operands, 0))));
            case "TIMES" -> Decimals.fit(number(operands, 0).multiply(number(operands, 1)), type);
            case "DIVIDE" -> WideArithmetic.divided(number(operands, 0), number(operands, 1), type);
            case "FITTED" -> fitted(operands);
            case "MAKE_INTERVAL" ->
                new CalendarInterval(
                                whole(operands, 0),
                                whole(operands, 1),
                                number(operands, 2).longValueExact())
                        .text();
            case "INTERVAL_PLUS" ->
                IntervalText.parse(text(operands, 0))
                        .plus(IntervalText.parse(text(operands, 1)))
                        .text();
            case "INTERVAL_NEGATED" ->
                IntervalText.parse(text(operands, 0))
                        .scaled(BigDecimal.ONE.negate(), BigDecimal.ONE)
                        .text();
            case "INTERVAL_PART" -> part(IntervalText.parse(text(operands, 0)), text(operands, 1));
            case "INTERVAL_SCALED" ->
                IntervalText.parse(text(operands, 0))
                        .scaled(number(operands, 1), number(operands, 2))
                        .text();
            case "JSON_QUERY" -> found(operands).map(Json::compact).orElse(null);
            case "JSON_TEXT" ->
                found(operands).filter(value -> !value.isNull()).map(Json::text).orElse(null);
            case "JSONB_TEXT" ->
                found(operands)
                        .filter(value -> !value.isNull())
                        .map(PostgreSqlText::unquoted)
                        .orElse(null);
            case "ROUTINE" -> RoutineTable.compute(type, types, operands);
            case "JSON_VALUE" ->
                found(operands)
                        .filter(value -> value instanceof Json.Leaf && !value.isNull())
                        .map(Json::text)
                        .orElse(null);
            case "JSON_FIELD" -> field(operands);
            case "JSON_ARRAY_LENGTH" ->
                json(operands, 0) instanceof Json.Items array ? array.items().size() : null;
            case "JSON_VALID" -> JsonText.isValid(text(operands, 0));
            case "ELEMENTS" ->
                Strings.emptyToNull(String.join("\n", Each.map(json(operands, 0).items(), Json::compact)));
            case "CONSTRUCT" -> constructed(operands);
            case "ELEMENT" -> NestedElements.read(element(operands), type, "an element");
            case "SLICE" -> slice(json(operands, 0).items(), whole(operands, 1), whole(operands, 2));
            case "ARRAY_CONCAT" ->
                operands.stream().allMatch(Objects::isNull)
                        ? null
                        : array(IntStream.range(0, 2)
                                .boxed()
                                .flatMap(side -> NestedElements.write(operands.get(side), type).items().stream()));
            case "MAP_PARTS" ->
                array(entries(operands).entrySet().stream()
                        .map(entry -> whole(operands, 1) == 0
                                ? CASTS.part(entry.getKey(), Types.element(type))
                                : entry.getValue()));
            case "ANY_ELEMENT" ->
                operands.get(0) == null
                        ? null
                        : Containment.any(text(operands, 0), operands.get(1), types.get(1), text(operands, 2));
            case "CONTAINS" -> Containment.contains(text(operands, 0), text(operands, 1), types.get(0));
            case "OVERLAPS" -> Containment.overlaps(text(operands, 0), text(operands, 1), types.get(0));
            default ->
                operands.get(0) == null
                        ? null
                        : ScalarEvaluator.call(
                                Scalar.valueOf(name),
                                type,
                                operands.stream()
                                        .<Object>map(Objects::requireNonNull)
                                        .toList());
        };
    }

    private Object cast(String value) {
        RelDataType from = types.get(0);
        if (!Types.holdsJson(from) || !Kind.of(type).isNested()) {
            return TextValues.parse(value, type, ZoneOffset.UTC);
        }
        return WidestType.reads(type, from)
                ? value
                : CASTS.convert(JsonText.parse(value), from, type).compact();
    }

    private @Nullable Object tryCast(String value) {
        try {
            return cast(value);
        } catch (MullionException unreadable) {
            return null;
        }
    }

    private Object fitted(List<@Nullable Object> operands) {
        fit = fit == null ? DecimalFit.parse(text(operands, 0)) : fit;
        return WideArithmetic.fitted(fit, number(operands, 1), number(operands, operands.size() - 1), type);
    }

    private static long part(CalendarInterval interval, String part) {
        return part.equals("months") ? interval.months() : part.equals("days") ? interval.days() : interval.micros();
    }

    private Optional<Json> found(List<@Nullable Object> operands) {
        steps = steps == null ? JsonPath.steps(text(operands, 1)) : steps;
        return JsonText.find(text(operands, 0), steps);
    }

    private @Nullable Object field(List<@Nullable Object> operands) {
        String text = text(operands, 0);
        String place = text(operands, 1);
        if (operands.size() > 2 && text.stripLeading().startsWith("{")) {
            return NestedElements.read(
                    JsonText.find(text, List.of(text(operands, 2))).orElse(Json.Leaf.NULL), type, place);
        }
        Json whole = JsonText.parse(text);
        if (operands.size() > 2 && !whole.isNull() && !place.isEmpty()) {
            throw NestedElements.misfit(place + " lies in", whole, "an object");
        }
        return operands.size() > 2 ? null : NestedElements.read(whole, type, place);
    }

    private @Nullable String constructed(List<@Nullable Object> operands) {
        List<Json> parts =
                Each.index(operands.size(), index -> NestedElements.write(operands.get(index), types.get(index)));
        if (Kind.of(type) != Kind.MAP) {
            return Kind.of(type) == Kind.ROW ? NestedCasts.row(type, parts).compact() : array(parts.stream());
        }
        if (parts.stream().anyMatch(Json::isNull)) {
            return null;
        }
        List<Json> keys = parts.get(0).items();
        Map<String, Json> entries = new LinkedHashMap<>();
        Streams.forEachPair(
                keys.stream(), parts.get(1).items().stream(), (key, value) -> entries.put(key.text(), value));
        if (keys.stream().anyMatch(Json::isNull)
                || entries.size() != keys.size()
                || keys.size() != parts.get(1).items().size()) {
            throw ErrorCode.INVALID_VALUE.error("MAP takes as many keys as values, none of them NULL or repeated");
        }
        return new Json.Members(entries).compact();
    }

    private Json element(List<@Nullable Object> operands) {
        if (Kind.of(types.get(0)) == Kind.ARRAY) {
            List<Json> items = json(operands, 0).items();
            int index = whole(operands, 1);
            return index >= 1 && index <= items.size() ? items.get(index - 1) : Json.Leaf.NULL;
        }
        RelDataType keyType = types.get(1);
        String wanted = SortKeys.of(NestedElements.write(operands.get(1), keyType), keyType);
        return entries(operands).entrySet().stream()
                .filter(entry -> SortKeys.of(CASTS.part(entry.getKey(), keyType), keyType)
                        .equals(wanted))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(Json.Leaf.NULL);
    }

    private static Map<String, Json> entries(List<@Nullable Object> operands) {
        Json map = json(operands, 0);
        if (map instanceof Json.Members object) {
            return object.members();
        }
        throw NestedElements.misfit("a map holds", map, "an object");
    }

    private static String slice(List<Json> items, int first, int last) {
        return array(items.stream().limit(Math.max(0, last)).skip(Math.max(1, first) - 1));
    }

    private static String array(Stream<Json> items) {
        return new Json.Items(items.toList()).compact();
    }

    private static Json json(List<@Nullable Object> operands, int index) {
        return JsonText.parse(text(operands, index));
    }

    private static String text(List<@Nullable Object> operands, int index) {
        return (String) Objects.requireNonNull(operands.get(index));
    }

    private static int whole(List<@Nullable Object> operands, int index) {
        return (Integer) Objects.requireNonNull(operands.get(index));
    }

    private static BigDecimal number(List<@Nullable Object> operands, int index) {
        Object value = Objects.requireNonNull(operands.get(index));
        return value instanceof String text ? TextValues.exact(text, Types.of(Kind.DECIMAL)) : Decimals.exact(value);
    }
}
