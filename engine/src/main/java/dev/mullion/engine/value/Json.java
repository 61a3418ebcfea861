package dev.mullion.engine.value;

import com.fasterxml.jackson.core.JsonToken;
import java.util.List;
import java.util.Map;

/** A JSON value whose numbers keep their spelling. */
public sealed interface Json {
    /** A string without its quotes, or any other scalar as it is written. */
    record Leaf(JsonToken token, String text) implements Json {
        public static final Leaf NULL = new Leaf(JsonToken.VALUE_NULL, "null");

        public static Leaf string(String text) {
            return new Leaf(JsonToken.VALUE_STRING, text);
        }

        public boolean isString() {
            return token == JsonToken.VALUE_STRING;
        }
    }

    record Items(List<Json> items) implements Json {}

    /** Of two members of one name, the last counts. */
    record Members(Map<String, Json> members) implements Json {}

    default boolean isNull() {
        return equals(Leaf.NULL);
    }

    /** The members of an object; any other value is an error. */
    default Map<String, Json> members() {
        throw NestedElements.misfit("an object was expected, and the value is", this, "one");
    }

    /** With no spaces. */
    default String compact() {
        return JsonText.write(this);
    }

    /** A scalar's own text, and the JSON of anything else. */
    default String text() {
        return compact();
    }

    /** Any value but an array or null counts as an array of itself. */
    default List<Json> items() {
        return isNull() ? List.of() : List.of(this);
    }
}
