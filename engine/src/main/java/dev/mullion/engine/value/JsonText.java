package dev.mullion.engine.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.type.Types;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and writes {@link Json}. */
public final class JsonText {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            // DuckDB writes NaN bare, and PostgreSQL its escapes in lower case.
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private JsonText() {}

    public static boolean isValid(String text) {
        try {
            find(text, List.of(""));
            return true;
        } catch (MullionException malformed) {
            return false;
        }
    }

    /** The JSON of a string. */
    public static String quoted(String text) {
        return write(Json.Leaf.string(text));
    }

    public static Json parse(String text) {
        return find(text, List.of()).orElseThrow();
    }

    /** The value at the end of some steps, each a key or an index from 0, or from -1 at the end. Only that value is built. */
    public static Optional<Json> find(String text, List<Object> steps) {
        try (JsonParser parser = FACTORY.createParser(text)) {
            if (parser.nextToken() != null) {
                Optional<Json> found = Optional.ofNullable(find(parser, steps));
                if (parser.nextToken() == null) {
                    return found;
                }
            }
            throw TextValues.unreadable(text, Types.JSON);
        } catch (IOException malformed) {
            throw TextValues.unreadable(text, Types.JSON);
        }
    }

    static String write(Json value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            write(value, out);
        } catch (IOException tooDeep) {
            throw ErrorCode.LIMIT_EXCEEDED.error("a value is nested too deeply");
        }
        return text.toString();
    }

    private static @Nullable Json find(JsonParser parser, List<Object> steps) throws IOException {
        if (steps.isEmpty()) {
            return read(parser);
        }
        List<Object> rest = steps.subList(1, steps.size());
        if (steps.get(0) instanceof String key && parser.isExpectedStartObjectToken()) {
            Json found = null;
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                found = name.equals(key) ? find(parser, rest) : found;
                parser.skipChildren();
            }
            return found;
        }
        if (steps.get(0) instanceof Integer index && parser.isExpectedStartArrayToken()) {
            List<@Nullable Json> found = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                found.add(index < 0 || index == found.size() ? find(parser, rest) : null);
                parser.skipChildren();
            }
            int place = index < 0 ? found.size() + index : index;
            return place >= 0 && place < found.size() ? found.get(place) : null;
        }
        parser.skipChildren();
        return null;
    }

    private static Json read(JsonParser parser) throws IOException {
        if (parser.isExpectedStartArrayToken()) {
            List<Json> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(read(parser));
            }
            return new Json.Items(items);
        }
        if (!parser.isExpectedStartObjectToken()) {
            return new Json.Leaf(parser.currentToken(), parser.getText());
        }
        Map<String, Json> members = new LinkedHashMap<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            members.put(name, read(parser));
        }
        return new Json.Members(members);
    }

    private static void write(Json value, JsonGenerator out) throws IOException {
        if (value instanceof Json.Members object) {
            out.writeStartObject();
            for (Map.Entry<String, Json> member : object.members().entrySet()) {
                out.writeFieldName(member.getKey());
                write(member.getValue(), out);
            }
            out.writeEndObject();
        } else if (value instanceof Json.Leaf leaf) {
            if (leaf.isString()) {
                out.writeString(leaf.text());
            } else {
                out.writeRawValue(leaf.text());
            }
        } else {
            out.writeStartArray();
            for (Json item : value.items()) {
                write(item, out);
            }
            out.writeEndArray();
        }
    }
}
