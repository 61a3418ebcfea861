package dev.mullion.connectors.document;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.mullion.engine.value.Decimals;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HexFormat;
import java.util.stream.Collectors;
import org.bson.BsonBinarySubType;
import org.bson.BsonDocument;
import org.bson.BsonType;
import org.bson.BsonValue;
import org.bson.types.Decimal128;
import org.jspecify.annotations.Nullable;

/** What BSON values are, in the terms of documents at large. */
public final class BsonValues {
    private BsonValues() {}

    /** Counts a value, and all that it holds. */
    public static void count(BsonValue value, TypeCensus place) {
        if (isNull(value)) {
            return;
        }
        ObservedType type = observed(value);
        BigDecimal exact = type == ObservedType.INTEGER || type == ObservedType.DECIMAL ? exact(value) : null;
        if (exact == null) {
            place.add(type);
        } else if (type == ObservedType.INTEGER) {
            place.addInteger(exact.precision(), 1);
        } else {
            place.addDecimal(
                    Math.max(0, exact.precision() - exact.scale()),
                    exact.scale() > Types.USUAL_SCALE
                            ? Math.max(Types.USUAL_SCALE, Decimals.decimals(exact))
                            : Math.max(0, exact.scale()),
                    1);
        }
        if (exact != null) {
            place.note(exact);
        }
        if (value.isDocument()) {
            value.asDocument().forEach((name, member) -> count(member, place.field(name)));
        } else if (value.isArray()) {
            value.asArray().forEach(element -> count(element, place.element()));
        }
    }

    public static boolean isNull(BsonValue value) {
        return value.isNull() || value.getBsonType() == BsonType.UNDEFINED;
    }

    public static ObservedType observed(BsonValue value) {
        return switch (value.getBsonType()) {
            case INT32, INT64 -> ObservedType.INTEGER;
            case DOUBLE -> ObservedType.DOUBLE;
            case DECIMAL128 -> ObservedType.DECIMAL;
            case STRING, OBJECT_ID -> ObservedType.TEXT;
            case BOOLEAN -> ObservedType.BOOLEAN;
            case DATE_TIME -> ObservedType.INSTANT;
            case BINARY -> isUuid(value) ? ObservedType.UUID : ObservedType.BINARY;
            case DOCUMENT -> ObservedType.OBJECT;
            case ARRAY -> ObservedType.ARRAY;
            case REGULAR_EXPRESSION, DB_POINTER, JAVASCRIPT, JAVASCRIPT_WITH_SCOPE, SYMBOL, TIMESTAMP ->
                ObservedType.OTHER;
            case MIN_KEY, MAX_KEY, NULL, UNDEFINED, END_OF_DOCUMENT -> ObservedType.OTHER;
        };
    }

    /** The value of a finite number; null for anything else. */
    public static @Nullable BigDecimal exact(BsonValue value) {
        if (value.isDecimal128()) {
            Decimal128 decimal = value.asDecimal128().getValue();
            // Through text, since the driver refuses to convert a negative zero.
            return decimal.isFinite() ? new BigDecimal(decimal.toString()) : null;
        }
        if (value.isDouble()) {
            double number = value.asDouble().getValue();
            return Double.isFinite(number) ? new BigDecimal(number) : null;
        }
        return value.isNumber() ? BigDecimal.valueOf(value.asNumber().longValue()) : null;
    }

    /** A scalar's own text, and an object's or array's JSON. */
    public static String text(BsonValue value) {
        return switch (value.getBsonType()) {
            case STRING -> value.asString().getValue();
            case OBJECT_ID -> value.asObjectId().getValue().toHexString();
            case INT32, INT64 -> Long.toString(value.asNumber().longValue());
            case DOUBLE -> Double.toString(value.asDouble().getValue());
            case DECIMAL128 -> value.asDecimal128().getValue().toString();
            case BOOLEAN -> Boolean.toString(value.asBoolean().getValue());
            case DATE_TIME ->
                Instant.ofEpochMilli(value.asDateTime().getValue()).toString();
            case BINARY ->
                isUuid(value)
                        ? value.asBinary().asUuid().toString()
                        : HexFormat.of().formatHex(value.asBinary().getData());
            case SYMBOL -> value.asSymbol().getSymbol();
            case JAVASCRIPT -> value.asJavaScript().getCode();
            case REGULAR_EXPRESSION ->
                "/" + value.asRegularExpression().getPattern() + "/"
                        + value.asRegularExpression().getOptions();
            case DOCUMENT, ARRAY, NULL, UNDEFINED -> json(value);
            case DB_POINTER, JAVASCRIPT_WITH_SCOPE, TIMESTAMP, MIN_KEY, MAX_KEY, END_OF_DOCUMENT -> {
                String wrapped = new BsonDocument("v", value).toJson();
                yield wrapped.substring(wrapped.indexOf(':') + 1, wrapped.length() - 1)
                        .strip();
            }
        };
    }

    /** Plain JSON: what it has no type for is a string. */
    public static String json(BsonValue value) {
        if (isNull(value)) {
            return "null";
        }
        if (value.isDocument()) {
            return value.asDocument().entrySet().stream()
                    .map(member -> quoted(member.getKey()) + ":" + json(member.getValue()))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        if (value.isArray()) {
            return value.asArray().stream().map(BsonValues::json).collect(Collectors.joining(",", "[", "]"));
        }
        boolean bare = value.isDouble()
                ? Double.isFinite(value.asDouble().getValue())
                : value.isBoolean() || exact(value) != null;
        return bare ? text(value) : quoted(text(value));
    }

    private static String quoted(String text) {
        return "\"" + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + "\"";
    }

    private static boolean isUuid(BsonValue binary) {
        return binary.asBinary().getType() == BsonBinarySubType.UUID_STANDARD.getValue()
                && binary.asBinary().getData().length == 16;
    }
}
