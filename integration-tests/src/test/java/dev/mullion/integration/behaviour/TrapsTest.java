package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertAll;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.engine.error.MullionException;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Small inputs on which federating engines are known to answer differently from place to place. */
class TrapsTest {
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private final TimeZone original = TimeZone.getDefault();

    @AfterEach
    void restoreZone() {
        TimeZone.setDefault(original);
    }

    @TestFactory
    Stream<DynamicTest> everyCaseInEveryZone() throws IOException {
        JsonNode all = JSON.readTree(Federation.resource("traps.json")).get("cases");
        List<DynamicTest> tests = new ArrayList<>();
        for (String name : TestDatabases.names()) {
            String listed = Map.of("mariadb", "mysql", "trino", "duckdb").getOrDefault(name, name);
            List<JsonNode> cases = all.valueStream()
                    .filter(each -> each.get("on")
                            .valueStream()
                            .anyMatch(on -> on.asText().equals(listed)))
                    .toList();
            if (!cases.isEmpty()) {
                tests.add(DynamicTest.dynamicTest(name, () -> run(TestDatabases.create(name), cases)));
            }
        }
        return tests.stream();
    }

    private static void run(TestDatabase database, List<JsonNode> cases) {
        Map<String, Object> tables = new HashMap<>();
        for (JsonNode trap : cases) {
            database.createTable(
                    table(trap), trap.get("columns").asText(), trap.get("rows").asText());
            if (trap.has("source_options")) {
                tables.put(table(trap), JSON.convertValue(trap.get("source_options"), Map.class));
            }
        }
        for (String zone : List.of("UTC", "Europe/Berlin")) {
            TimeZone.setDefault(TimeZone.getTimeZone(zone));
            try (Federation federation =
                    new Federation(database.config("db", Map.of("tables", tables, "windows", true)))) {
                assertAll(zone, cases.stream().map(trap -> () -> check(federation, trap)));
            }
        }
    }

    private static void check(Federation federation, JsonNode trap) {
        String query = trap.get("query").asText().replace("{t}", "db." + table(trap));
        if (trap.has("error_names")) {
            for (String pushdown : Federation.PUSHDOWNS) {
                assertThatThrownBy(() -> federation.rows(pushdown, query), "%s under %s", query, pushdown)
                        .isInstanceOf(MullionException.class)
                        .hasMessageContaining(trap.get("error_names").asText());
            }
            return;
        }
        String expected = trap.get("expect")
                .valueStream()
                .map(row -> row.valueStream().map(TrapsTest::text).collect(Collectors.joining(" ")))
                .collect(Collectors.joining(", "));
        Federation.Plan plan = federation.answers(query, expected);
        // Otherwise the engine would only be compared with itself.
        if (!query.contains(" OVER ")) {
            assertThat(plan.kept()).as(query).isEmpty();
        }
    }

    private static String text(JsonNode value) {
        return value.isNull() ? "NULL" : value.isNumber() ? Federation.text(value.decimalValue()) : value.asText();
    }

    private static String table(JsonNode trap) {
        return "t_" + trap.get("id").asText().replace('-', '_');
    }
}
