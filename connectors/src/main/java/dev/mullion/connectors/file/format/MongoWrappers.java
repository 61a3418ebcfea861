package dev.mullion.connectors.file.format;

import com.fasterxml.jackson.core.JsonParser;
import dev.mullion.connectors.document.BsonValues;
import dev.mullion.connectors.document.ObservedType;
import dev.mullion.connectors.file.format.Cell.Token;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bson.BSONException;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** The objects by which mongoexport writes what JSON has no type for, such as <code>{"$date": ...}</code>. */
final class MongoWrappers {
    private static final Pattern WRAPPER = Pattern.compile(
            "\\{\"\\$(?:date|oid|number(?:Int|Long|Double|Decimal)|binary|uuid|timestamp|regularExpression|symbol|undefined|m(?:in|ax)Key)\":");

    private MongoWrappers() {}

    /** Whether compact JSON has one at any depth. */
    static boolean areIn(String json) {
        return json.contains("{\"$") && WRAPPER.matcher(json).find();
    }

    /** Sets the cell to the value of compact JSON, with each wrapper read as MongoDB would give it. */
    static void unwrap(String name, String json, Cell cell) throws IOException {
        BsonValue whole = WRAPPER.matcher(json).lookingAt() ? value(json) : null;
        if (whole == null) {
            cell.set(name, Token.NESTED, inside(json));
        } else if (whole.isNumber() || whole.isDecimal128()) {
            cell.set(name, Token.NUMBER, number(whole));
        } else {
            ObservedType type = BsonValues.observed(whole);
            cell.set(
                    name,
                    BsonValues.isNull(whole)
                            ? Token.NULL
                            : type == ObservedType.BINARY
                                    ? Token.BYTES
                                    : type == ObservedType.UUID ? Token.UUID : Token.STRING,
                    BsonValues.text(whole));
        }
        cell.markUnportable();
    }

    /** A quote inside a string is escaped, so the pattern matches only where an object begins. */
    private static String inside(String json) throws IOException {
        StringBuilder plain = new StringBuilder();
        Matcher wrapper = WRAPPER.matcher(json);
        char[] text = json.toCharArray();
        int done = 0;
        while (wrapper.find(done)) {
            try (JsonParser parser =
                    JsonFields.JSON.createParser(text, wrapper.start(), text.length - wrapper.start())) {
                parser.nextToken();
                int end = wrapper.start()
                        + (int) parser.skipChildren().currentLocation().getCharOffset();
                String wrapped = json.substring(wrapper.start(), end);
                BsonValue value = value(wrapped);
                plain.append(json, done, wrapper.start()).append(value == null ? wrapped : BsonValues.json(value));
                done = end;
            }
        }
        return plain.append(json, done, json.length()).toString();
    }

    /** Null for an object that only looks like a wrapper. */
    private static @Nullable BsonValue value(String wrapped) {
        try {
            BsonValue value = BsonDocument.parse("{v:" + wrapped + "}").get("v");
            return value == null || value.isDocument() ? null : value;
        } catch (org.bson.json.JsonParseException
                | BSONException
                | IllegalArgumentException
                | DateTimeException other) {
            return null;
        }
    }

    /** An exponent is what makes a number a DOUBLE. */
    private static String number(BsonValue value) {
        BigDecimal exact = BsonValues.exact(value);
        String text = BsonValues.text(value);
        if (exact == null) {
            return text;
        }
        return !value.isDouble() ? exact.toPlainString() : text.contains("E") ? text : text + "e0";
    }
}
