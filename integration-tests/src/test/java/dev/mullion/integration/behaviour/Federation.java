package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.connectors.Sources;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.value.Name;
import dev.mullion.integration.postgres.WireClient;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Values;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An engine over some sources, with assertions on both plan and rows. Rows are written as text: values parted by
 * spaces, rows by commas, numbers without trailing zeros.
 */
final class Federation implements AutoCloseable {
    static final List<String> PUSHDOWNS = List.of("auto", "always", "never");

    /** What EXPLAIN says: the texts sent, what stayed here as {@code Operator: reason}, and the rules that fired. */
    record Plan(List<String> remote, List<String> kept, List<String> rules) {
        String sent() {
            assertThat(remote).hasSize(1);
            return remote.get(0);
        }
    }

    private final List<Source> sources;
    private final Engine engine;
    private final Optional<WireClient> wire;

    Federation(SourceConfig... configs) {
        this(Limits.defaults(), configs);
    }

    Federation(Limits limits, SourceConfig... configs) {
        sources = Stream.of(configs).map(Sources::open).toList();
        engine = new Engine(sources, limits, Settings.DEFAULTS);
        wire = WireClient.CHOSEN ? Optional.of(new WireClient(engine)) : Optional.empty();
    }

    static String resource(String name) {
        try (InputStream bytes = Federation.class.getResourceAsStream(name)) {
            return new String(bytes.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static String text(Object value) {
        if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
            return new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
        }
        return value == null ? "NULL" : Values.text(value);
    }

    Source source() {
        return sources.get(0);
    }

    /** The first source as a Calcite schema. */
    SourceSchema schema() {
        return engine.catalog().schema(source().name());
    }

    /** A table of the first source, as a statement finds it once what was known is no longer trusted. */
    SourceTable lookedAtAnew(String table) {
        return engine.catalog().asOf(System.nanoTime()).resolve(List.of(new Name(table, true)));
    }

    /** Checks the rows under every pushdown setting, and gives the default plan. */
    Plan answers(String query, String expected) {
        Plan plan = plan("auto", query);
        for (String pushdown : PUSHDOWNS) {
            assertThat(rows(pushdown, query))
                    .as("%s under %s; %s", query, pushdown, plan)
                    .isEqualTo(expected);
        }
        return plan;
    }

    /** Checks the rows, and that the source takes the whole query; gives what it is sent. */
    String pushes(String query, String expected) {
        Plan plan = answers(query, expected);
        assertThat(plan.kept()).as("what stays in the engine of %s", query).isEmpty();
        return plan.sent();
    }

    /** Checks the rows, and that something stays in the engine for a reason with these words. */
    Plan keeps(String query, String expected, String reason) {
        Plan plan = answers(query, expected);
        assertThat(plan.kept()).as("what stays in the engine of %s", query).anyMatch(kept -> kept.contains(reason));
        return plan;
    }

    /** Checks that the query fails alike under every pushdown setting. */
    void fails(String query, ErrorCode code, String... words) {
        for (String pushdown : PUSHDOWNS) {
            assertThatThrownBy(() -> rows(pushdown, query), "%s under %s", query, pushdown)
                    .as("%s under %s", query, pushdown)
                    .isInstanceOf(MullionException.class)
                    .hasMessageContainingAll(Stream.concat(Stream.of("[" + code + "]"), Stream.of(words))
                            .toArray(String[]::new));
        }
    }

    String rows(String pushdown, String query) {
        return rows("SET pushdown = '" + pushdown + "'; " + query);
    }

    /** Only a query that stands alone meets the plan cache. */
    String rows(String script) {
        List<String> rows = new ArrayList<>();
        try (BatchStream stream =
                wire.map(client -> client.rows(script)).orElseGet(() -> open(script, new QueryScope()))) {
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    rows.add(batch.row(row).stream().map(Federation::text).collect(Collectors.joining(" ")));
                }
            }
        }
        return String.join(", ", rows);
    }

    BatchStream open(String script, QueryScope scope) {
        return ((Result.Rows) engine.openSession().execute(script, List.of(), scope)).stream();
    }

    Plan plan(String pushdown, String query) {
        try {
            JsonNode plan = new ObjectMapper().readTree(rows(pushdown, "EXPLAIN (FORMAT JSON) " + query));
            return new Plan(
                    plan.get("remote").findValuesAsText("text"),
                    plan.get("kept")
                            .valueStream()
                            .map(kept -> kept.get("operator").asText() + ": "
                                    + kept.get("reason").asText())
                            .toList(),
                    plan.get("rules").valueStream().map(JsonNode::asText).toList());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() {
        wire.ifPresent(WireClient::close);
        engine.close();
    }
}
