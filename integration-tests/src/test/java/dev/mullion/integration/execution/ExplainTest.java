package dev.mullion.integration.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.connectors.Sources;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.plan.type.Types;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which rules fire and which must not, what each source is then sent, and the forms of EXPLAIN. */
class ExplainTest {
    private static final String WINDOW =
            "(SELECT id, g, f, SUM(v) OVER (PARTITION BY g, f ORDER BY id) AS s FROM a.t) w";

    private static Engine engine;

    @BeforeAll
    static void start() {
        TestDatabase first = TestDatabases.create("h2");
        first.createTable(
                "t",
                "id INTEGER, g INTEGER, f DOUBLE PRECISION, v INTEGER",
                "(1, 1, 0, 10), (2, 1, 0, 20), (3, 2, 0, 30)");
        first.createTable("u", "id INTEGER, k INTEGER", "(1, 7), (3, 8)");
        TestDatabase second = TestDatabases.create("sqlite");
        second.createTable("n", "g INTEGER, name TEXT", "(1, 'one'), (2, 'two')");
        engine = new Engine(
                List.of(
                        Sources.open(first.config("a", Map.of("disable", "function.abs"))),
                        Sources.open(second.config("b"))),
                Limits.defaults(),
                Settings.DEFAULTS);
    }

    @AfterAll
    static void stop() {
        engine.close();
    }

    private static List<String> rows(String script) {
        List<String> rows = new ArrayList<>();
        try (BatchStream stream =
                ((Result.Rows) engine.openSession().execute(script, List.of(), new QueryScope())).stream()) {
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    rows.add(batch.row(row).stream().map(String::valueOf).collect(Collectors.joining(" ")));
                }
            }
        }
        return rows;
    }

    private static JsonNode plan(String options, String query) throws IOException {
        return new ObjectMapper()
                .readTree(rows("EXPLAIN (" + options + ") " + query).get(0));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT s FROM $w WHERE g = 1 ORDER BY s                 | WINDOW-001 | 1 |             | 10, 30
            SELECT s FROM $w WHERE g IN (2, 3)                      | WINDOW-002 | 1 |             | 30
            SELECT s FROM $w WHERE g = 1 AND id = 2                 | WINDOW-001 | 1 | Filter      | 30
            SELECT s FROM $w WHERE id = 2                           |            | 1 | Filter      | 30
            SELECT s FROM $w WHERE g = 2 OR s = 10 ORDER BY s       |            | 1 | Sort Filter | 10, 30
            SELECT s FROM $w WHERE g + RANDOM() >= 2                |            | 1 | Filter      | 30
            SELECT s FROM $w WHERE f + g > 1                        |            | 1 | Filter      | 30
            SELECT SUM(v) FROM a.t GROUP BY g HAVING g = 1          | GROUP-001  | 1 |             | 30
            SELECT SUM(v) FROM a.t GROUP BY ROLLUP (g) HAVING g IS NULL |        | 1 | Filter Aggregate | 60
            SELECT g FROM (SELECT g FROM a.t UNION ALL SELECT g FROM b.n) x WHERE g = 2 | UNION-001 | 2 | Union | 2, 2
            SELECT COUNT(*) FROM a.t WHERE 1 = 0                    | EMPTY-001  | 0 |             | 0
            SELECT name, k FROM a.t, b.n, a.u WHERE t.g = n.g AND t.id = u.id AND k = 8 | JOIN-001 JOIN-002 | 2 | Join | two 8
            SELECT k FROM a.t LEFT JOIN a.u ON t.id = u.id WHERE k IS NULL | | 1 |               | null
            SELECT id FROM a.t WHERE ABS(v) > 10 AND g = 1          |            | 1 | Filter      | 2
            SELECT ABS(v) FROM a.t ORDER BY id DESC LIMIT 2         |            | 1 | Project     | 30, 20
            SELECT id FROM a.t WHERE g IN (SELECT g FROM b.n WHERE name = 'two') | | 2 | Filter    | 3
            """)
    void firesItsRulesAndKeepsTheAnswer(String template, String rules, int fragments, String kept, String answer)
            throws IOException {
        String query = template.replace("$w", WINDOW);
        JsonNode plan = plan("FORMAT JSON", query);
        // The scripts pin the rules that tidy and place every plan.
        assertThat(plan.get("rules")
                        .valueStream()
                        .map(JsonNode::asText)
                        .filter(code -> !code.matches("(PUSH|KEEP|COLUMNS|PROJECT|FILTER)-.*"))
                        .collect(Collectors.joining(" ")))
                .isEqualTo(Objects.toString(rules, ""));
        assertThat(plan.get("remote")).hasSize(fragments);
        assertThat(String.join(" ", plan.get("kept").findValuesAsText("operator")))
                .isEqualTo(Objects.toString(kept, ""));
        assertThat(String.join(", ", rows(query))).isEqualTo(answer);
        assertThat(String.join(", ", rows("SET pushdown = 'never'; " + query))).isEqualTo(answer);
    }

    @Test
    void aSplitFilterSendsItsExactHalfAndFetchesNoColumnForIt() throws IOException {
        assertThat(plan("FORMAT JSON", "SELECT id FROM a.t WHERE ABS(v) > 10 AND g = 1")
                        .at("/remote/0/text")
                        .asText())
                .matches("SELECT t0.\"ID\", t0.\"V\" FROM .* WHERE \\(t0.\"G\" = .*1.*\\)");
    }

    @Test
    void aLimitPassesAProjectionThatStayed() throws IOException {
        JsonNode plan = plan("FORMAT JSON, ANALYZE", "SELECT ABS(v) FROM a.t ORDER BY id DESC LIMIT 2");
        assertThat(plan.at("/remote/0/rows").asInt()).isEqualTo(2);
        assertThat(plan.at("/kept/0/reason").asText()).contains("disable: [function.abs]");
    }

    @Test
    void theTextFormShowsWhatWasSentAndWhyTheRestStayed() {
        List<String> lines = rows("EXPLAIN ANALYZE SELECT name FROM a.t JOIN b.n USING (g) WHERE v > 10");
        assertThat(lines.stream().map(line -> line.replaceAll("  ~\\d+ rows?|(?<=sent: SELECT).*| in [\\d.]+ ms", "")))
                .containsExactly(
                        "Join inner ON CAST(G AS BIGINT) = g",
                        "│  kept: it reads more than one source (a, b)",
                        "│  runs: as a look-up, or else in DuckDB",
                        "│  note: looks each row up among those from a, without the executor, if those prove few",
                        "├─ Remote a",
                        "│  │  sent: SELECT",
                        "│  │  actual: 2 rows",
                        "│  └─ Filter V > 10",
                        "│     └─ Scan a.T",
                        "└─ Remote b",
                        "   │  sent: SELECT",
                        "   │  actual: 2 rows",
                        "   └─ Scan b.n",
                        "Total: 2 rows");
    }

    @Test
    void optimizeShowsEachRecordAndThePlanBeforeAndAfter() {
        assertThat(String.join("\n", rows("EXPLAIN (OPTIMIZE) SELECT s FROM " + WINDOW + " WHERE g = 1")))
                .containsSubsequence(
                        "WINDOW-001  moved G = 1 below the window",
                        "Before:",
                        "Filter",
                        "Window",
                        "After:",
                        "Window",
                        "Filter");
    }

    @Test
    void definitionsLastOnlyWhenSentAloneAndARefusedScriptChangesNothing() {
        Session session = engine.openSession();
        session.execute("Kept := { σ id = 1 (a.t) };", List.of(), new QueryScope());
        ((Result.Rows) session.execute("Passing := { Kept }; query { Passing }", List.of(), new QueryScope()))
                .stream().close();
        assertThat(session.prepare("SELECT id FROM Kept WHERE v = ?", Map.of(), new QueryScope())
                        .parameters())
                .containsExactly(Types.INTEGER);
        assertThatThrownBy(() -> session.prepare("query { Passing }", Map.of(), new QueryScope()))
                .hasMessageContaining("unknown table Passing");
        assertThatThrownBy(() ->
                        session.execute("SET pushdown = 'never'; SET pushdown = 'often'", List.of(), new QueryScope()))
                .hasMessageContaining("line 1, column 25: pushdown is 'auto', 'always' or 'never'");
        assertThat(session.settings().pushdown()).isEqualTo(Pushdown.AUTO);
    }
}
