package dev.mullion.integration.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.connectors.Sources;
import dev.mullion.connectors.config.OptionMap;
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
import dev.mullion.plan.type.Values;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** An engine over one embedded database, named {@code db}, that a test has filled. */
final class Trial implements AutoCloseable {
    private final Engine engine;

    private Trial(String url, Map<String, ?> options) {
        SourceConfig config = SourceConfig.read("db", url, Path.of(""), OptionMap.of(options));
        engine = new Engine(List.of(Sources.open(config)), Limits.defaults(), Settings.DEFAULTS);
    }

    /** Runs the statements, each of which ends a line with a semicolon, and opens the database as a source. */
    static Trial of(String url, String script, Map<String, ?> options) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url)) {
            run(connection, script);
        }
        return new Trial(url, options);
    }

    static Trial of(String url, String script) throws SQLException {
        return of(url, script, Map.of());
    }

    static void run(Connection connection, String script) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String each : script.split(";\\s*(\n|$)", -1)) {
                if (!each.isBlank()) {
                    statement.execute(each);
                }
            }
        }
    }

    static String resource(String name) {
        try (InputStream bytes = Trial.class.getResourceAsStream(name)) {
            return new String(bytes.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static String line(List<?> values) {
        return values.stream()
                .map(value -> value == null ? "NULL" : Values.text(value))
                .collect(Collectors.joining("|"));
    }

    /** The rows of a query that the source takes whole, which must be the rows that the engine computes by itself. */
    List<String> pushed(String query) {
        assertThat(explain(query).get("kept"))
                .as("what stays in the engine of %s", query)
                .isEmpty();
        List<List<Object>> rows = rows("always", query);
        assertThat(rounded(rows)).as("%s%nsent as %s", query, sent(query)).isEqualTo(rounded(rows("never", query)));
        return rows.stream().map(Trial::line).toList();
    }

    /** The rows of a query that the source is not sent whole, for a reason that has these words. */
    List<String> kept(String query, String reason) {
        assertThat(explain(query).get("kept").toString()).contains(reason);
        return rows("always", query).stream().map(Trial::line).toList();
    }

    /** Checks that a query which the source takes whole fails there as it does in the engine. */
    void fails(String query, ErrorCode code, String... words) {
        assertThat(explain(query).get("kept"))
                .as("what stays in the engine of %s", query)
                .isEmpty();
        for (String pushdown : List.of("always", "never")) {
            assertThatThrownBy(() -> rows(pushdown, query), "%s under %s", query, pushdown)
                    .as("%s under %s", query, pushdown)
                    .isInstanceOfSatisfying(
                            MullionException.class,
                            error -> assertThat(error.code())
                                    .as("%s under %s: %s", query, pushdown, error)
                                    .isEqualTo(code))
                    .hasMessageContainingAll(words.length == 0 ? new String[] {""} : words);
        }
    }

    String sent(String query) {
        return explain(query).get("remote").get(0).get("text").asText();
    }

    List<List<Object>> rows(String pushdown, String query) {
        Result result = engine.openSession()
                .execute("SET pushdown = '" + pushdown + "'; " + query, List.of(), new QueryScope());
        List<List<Object>> rows = new ArrayList<>();
        try (BatchStream stream = ((Result.Rows) result).stream()) {
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    rows.add(batch.row(row));
                }
            }
        }
        return rows;
    }

    @Override
    public void close() {
        engine.close();
    }

    /** Doubles need agree only to rounding. */
    static List<String> rounded(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> line(row.stream()
                        .map(value -> value instanceof Double number
                                ? String.format(Locale.ROOT, "%.9e", number + 0.0)
                                : value)
                        .toList()))
                .toList();
    }

    JsonNode explain(String query) {
        try {
            return new ObjectMapper().readTree((String)
                    rows("always", "EXPLAIN (FORMAT JSON) " + query).get(0).get(0));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
