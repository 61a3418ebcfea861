package dev.mullion.connectors.http;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What a JSON page says beside its records.
 *
 * @param fields the text of each scalar outside the arrays, by its dotted path; empty text for null
 * @param longestArray how many elements the longest array has; -1 if there is none
 */
record PageEnvelope(Map<String, String> fields, long longestArray) {
    static final PageEnvelope NONE = new PageEnvelope(Map.of(), -1);

    private static final int MOST_FIELDS = 10_000;

    /** That of the object whose opening brace is next, and nothing for any other text. */
    static PageEnvelope read(JsonParser parser) throws IOException {
        Map<String, String> fields = new LinkedHashMap<>();
        long longest = parser.nextToken() == JsonToken.START_OBJECT ? members(parser, "", fields) : -1;
        return new PageEnvelope(fields, longest);
    }

    /** Empty text for null and false, at the path or on the way to it. */
    Optional<String> field(String path) {
        if (fields.containsKey(path)) {
            return Optional.of(fields.get(path)).map(text -> text.equals("false") ? "" : text);
        }
        int dot = path.lastIndexOf('.');
        return dot < 0 ? Optional.empty() : field(path.substring(0, dot)).filter(String::isEmpty);
    }

    private static long members(JsonParser parser, String prefix, Map<String, String> fields) throws IOException {
        long longest = -1;
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            JsonToken token = parser.nextToken();
            if (token == JsonToken.START_OBJECT) {
                longest = Math.max(longest, members(parser, prefix + name + ".", fields));
            } else if (token == JsonToken.START_ARRAY && name.matches("_?links?")) {
                links(parser, prefix + name + ".", fields);
            } else if (token == JsonToken.START_ARRAY) {
                long length = 0;
                for (; parser.nextToken() != JsonToken.END_ARRAY; length++) {
                    parser.skipChildren();
                }
                longest = Math.max(longest, length);
            } else if (fields.size() < MOST_FIELDS || !prefix.contains(".")) {
                fields.put(prefix + name, token == JsonToken.VALUE_NULL ? "" : parser.getText());
            }
        }
        return longest;
    }

    /** A list of links is taken as an object of their targets, named by their relations. */
    private static void links(JsonParser parser, String prefix, Map<String, String> fields) throws IOException {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            Map<String, String> link = new HashMap<>();
            if (parser.currentToken() == JsonToken.START_OBJECT) {
                members(parser, "", link);
            }
            parser.skipChildren();
            fields.put(
                    prefix + link.getOrDefault("rel", link.get("relation")),
                    link.getOrDefault("href", link.getOrDefault("url", "")));
        }
    }
}
