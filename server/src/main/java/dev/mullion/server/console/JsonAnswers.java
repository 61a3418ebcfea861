package dev.mullion.server.console;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mullion.engine.error.MullionException;
import java.time.Duration;

/** The pieces that the answers to all calls are made of. */
final class JsonAnswers {
    private JsonAnswers() {}

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    /** To two decimals. */
    static double millis(Duration duration) {
        return Math.round(duration.toNanos() / 1e4) / 100.0;
    }

    static ObjectNode error(MullionException failure) {
        ObjectNode json = object().put("code", failure.code().name()).put("message", failure.detail());
        failure.position().ifPresent(place -> json.put("line", place.line()).put("column", place.column()));
        return json;
    }
}
