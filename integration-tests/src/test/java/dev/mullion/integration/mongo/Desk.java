package dev.mullion.integration.mongo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.mongodb.client.MongoDatabase;
import dev.mullion.connectors.Sources;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/** An engine to ask. An answer is its rows as text, such as {@code 1,a; 2,NULL}, or its error. */
final class Desk implements AutoCloseable {
    private final Engine engine;
    private List<String> warnings = List.of();

    Desk(SourceConfig... sources) {
        engine = new Engine(Stream.of(sources).map(Sources::open).toList(), Limits.defaults(), Settings.DEFAULTS);
    }

    /** Adds documents, given as the inside of an array of extended JSON. */
    static void insert(MongoDatabase database, String collection, String documents) {
        database.getCollection(collection, BsonDocument.class)
                .insertMany(BsonArray.parse("[" + documents + "]").stream()
                        .map(BsonValue::asDocument)
                        .toList());
    }

    Engine engine() {
        return engine;
    }

    /** The answer, which must be the same under each pushdown setting. */
    String answer(String query) {
        String local = answer(query, Pushdown.NEVER, new QueryScope());
        for (Pushdown setting : List.of(Pushdown.AUTO, Pushdown.ALWAYS)) {
            assertThat(answer(query, setting, new QueryScope()))
                    .as("%s under %s", query, setting)
                    .isEqualTo(local);
        }
        return local;
    }

    String answer(String query, Pushdown setting, QueryScope scope) {
        Session session = engine.openSession();
        session.set("pushdown", setting.name());
        List<String> rows = new ArrayList<>();
        try (BatchStream stream = ((Result.Rows) session.execute(query, List.of(), scope)).stream()) {
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    rows.add(batch.row(row).stream().map(Desk::text).collect(Collectors.joining(",")));
                }
            }
        } catch (MullionException failure) {
            return failure.code() + ": " + failure.detail();
        }
        warnings = scope.warnings();
        return String.join("; ", rows);
    }

    /** Those of the last query that succeeded. */
    List<String> warnings() {
        return warnings;
    }

    /** Why each operator that stays in the engine does. */
    List<String> kept(String query) {
        return plan(query).get("kept").findValuesAsText("reason");
    }

    String pipeline(String query) {
        return plan(query).get("remote").get(0).get("text").asText();
    }

    JsonNode plan(String query) {
        try {
            return new ObjectMapper()
                    .readTree(answer("EXPLAIN (FORMAT JSON) " + query, Pushdown.AUTO, new QueryScope()));
        } catch (JsonProcessingException failure) {
            throw new IllegalStateException(failure);
        }
    }

    @Override
    public void close() {
        engine.close();
    }

    private static String text(Object value) {
        if (value == null) {
            return "NULL";
        }
        return Values.text(value instanceof BigDecimal number ? number.stripTrailingZeros() : value);
    }
}
