package dev.mullion.integration.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.connectors.Sources;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Settings;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins to a few rows, which run without the executor. It makes its folder when it starts, which shows whether it did. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LookupJoinTest {
    private static final String NOTE = "looks each row up among those from";

    private static TestDatabase postgres;
    private static TestDatabase lite;

    @TempDir
    Path spill;

    private Engine engine;

    @BeforeAll
    static void fill() {
        postgres = TestDatabases.create("postgresql");
        postgres.execute(
                """
                CREATE TABLE sales AS SELECT i AS id, NULLIF(i % 10, 9) AS shop, (ARRAY['a', 'A', 'a ', '😀', NULL])[1 + i % 5] AS code,
                  DATE '2020-01-01' + i % 4 AS day, TIMESTAMP '2020-01-01' + i % 2 * INTERVAL '1 microsecond' AS at,
                  i % 2 = 0 AS even, (i / -8.0)::numeric(10, 3) AS price, (i * 1e16 - 5e16)::numeric(38, 2) AS wide,
                  i / 3.0::float8 AS share, int4send(i) AS bytes
                FROM generate_series(1, 20000) i""",
                "CREATE VIEW broken AS SELECT i AS id, 1 + 0 / (i - 15000) AS shop FROM generate_series(1, 20000) i",
                "ANALYZE");
        lite = TestDatabases.create("sqlite");
        lite.createTable(
                "shops", "id BIGINT, code TEXT, day DATE, at TIMESTAMP, even BOOLEAN, rent DECIMAL(10, 3)", """
                (1, 'A', '2020-01-02', '2020-01-01 00:00:00.000001', 0, -0.125), (3, '😀', NULL, NULL, NULL, NULL),
                (3, 'a', '2020-01-01', NULL, 1, 2), (NULL, NULL, '2021-01-01', '2021-01-01 00:00:00', NULL, 3)""");
        lite.createTable("misfits", "id INTEGER", "(1), ('two')");
        lite.execute(
                "CREATE TABLE same AS WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 5000)"
                        + " SELECT CAST(n AS INTEGER) AS n, CAST(7 AS INTEGER) AS id FROM r",
                "CREATE VIEW many AS WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 50000)"
                        + " SELECT CAST(n AS INTEGER) AS n FROM r");
    }

    @BeforeEach
    void start() {
        Map<String, ?> many = Map.of("columns", Map.of("n", "INTEGER"));
        engine = new Engine(
                List.of(
                        Sources.open(postgres.config("pg")),
                        Sources.open(lite.config("lite", Map.of("tables", Map.of("many", many))))),
                new Limits(1L << 30, Duration.ofMinutes(1), 2, spill),
                Settings.DEFAULTS);
    }

    @AfterEach
    void stop() {
        engine.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            pg.sales s JOIN lite.shops h ON s.shop = h.id                        | 6000
            lite.shops h JOIN pg.sales s ON s.shop = h.id                        | 6000
            pg.sales s LEFT JOIN lite.shops h ON s.shop = h.id                   | 22000
            pg.sales s JOIN lite.shops h ON s.code = h.code                      | 12000
            pg.sales s LEFT JOIN lite.shops h ON s.code = h.code AND h.id = s.shop | 20000
            pg.sales s JOIN lite.shops h ON s.code = h.code AND h.id = s.shop    | 4000
            pg.sales s JOIN lite.shops h ON s.day = h.day                        | 10000
            pg.sales s JOIN lite.shops h ON s.at = h.at                          | 10000
            pg.sales s JOIN lite.shops h ON s.even = h.even                      | 20000
            pg.sales s JOIN lite.shops h ON s.shop = h.id AND h.rent > 9         | 0
            pg.sales s LEFT JOIN lite.shops h ON s.shop = h.id AND h.rent > 9    | 20000
            pg.sales s JOIN lite.same h ON s.id = h.id                           | 5000
            """)
    void itGivesTheExecutorsRowsWithOrWithoutSendingKeys(String join, int count) {
        String query = "SELECT h.*, s.* FROM " + join;
        assertThat(rows("EXPLAIN " + query)).anyMatch(line -> line.contains(NOTE + " lite"));
        List<String> narrowed = rows("SET join_reduction = 'always'; " + query);
        List<String> whole = rows("SET join_reduction = 'never'; " + query);
        assertThat(spill).isEmptyDirectory();
        List<String> executed = rows(query + " ORDER BY s.id");
        assertThat(spill).isNotEmptyDirectory();
        assertThat(executed).hasSize(count).isEqualTo(narrowed).isEqualTo(whole);
    }

    @Test
    void theLargeSideIsSentTheKeys() {
        assertThat(
                        rows(
                                "SET join_reduction = 'always'; EXPLAIN ANALYZE SELECT s.id, h.code FROM pg.sales s JOIN lite.shops h ON s.shop = h.id"))
                .anyMatch(line -> line.contains("actual: 4000 rows"));
        assertThat(spill).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s.id + 1 FROM pg.sales s JOIN lite.shops h ON s.shop = h.id",
                "s.id FROM pg.sales s JOIN lite.shops h ON s.shop = h.id AND s.day > h.day",
                "s.id FROM pg.sales s JOIN lite.shops h ON s.price = h.rent",
                "s.id FROM pg.sales s FULL JOIN lite.shops h ON s.shop = h.id"
            })
    void aComputedValueOrAnotherKindOfJoinIsTheExecutors(String rest) {
        assertThat(rows("EXPLAIN SELECT " + rest)).noneMatch(line -> line.contains(NOTE));
        assertThat(rows("SELECT " + rest)).isNotEmpty();
        assertThat(spill).isNotEmptyDirectory();
    }

    @Test
    void aSideThatProvesLargeGoesToTheExecutorWhole() {
        String query = "SELECT m.n FROM pg.sales s JOIN lite.many m ON s.id = m.n";
        assertThat(rows("EXPLAIN " + query)).anyMatch(line -> line.contains(NOTE + " lite"));
        assertThat(rows(query)).hasSize(20000).doesNotHaveDuplicates();
        assertThat(spill).isNotEmptyDirectory();
    }

    @Test
    void aFailureOfEitherSideFailsTheQuery() {
        assertThatThrownBy(() -> rows("SELECT s.id FROM pg.sales s JOIN lite.misfits m ON s.shop = m.id"))
                .hasMessageContaining("two");
        assertThatThrownBy(() -> rows("SELECT b.id FROM pg.broken b LEFT JOIN lite.shops h ON b.shop = h.id"))
                .hasMessageContaining("zero");
    }

    /** Sorted, as text. */
    private List<String> rows(String script) {
        List<String> all = new ArrayList<>();
        try (BatchStream rows =
                ((Result.Rows) engine.openSession().execute(script, List.of(), new QueryScope())).stream()) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                IntStream.range(0, batch.size())
                        .mapToObj(batch::row)
                        .forEach(row -> all.add(Arrays.deepToString(row.toArray())));
            }
        }
        all.sort(null);
        return all;
    }
}
