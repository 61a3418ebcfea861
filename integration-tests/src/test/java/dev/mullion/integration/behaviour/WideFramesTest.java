package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wide frames that the rolling operator takes from the executor, beside a DuckDB source's own windows. */
class WideFramesTest {
    private static final String NOTE = "the rolling operator computes it";
    private static final String WIDE = " OVER (PARTITION BY k ORDER BY id DESC ROWS 2499 PRECEDING)";

    private static Federation federation;

    @BeforeAll
    static void load() {
        TestDatabase duck = TestDatabases.create("duckdb");
        duck.execute("""
                CREATE TABLE t AS SELECT i AS id, ['a', 'A', 'a ', 'longer than twelve bytes', NULL][1 + i % 5] AS k,
                  CASE WHEN i % 7 > 0 AND i // 15000 <> 3 THEN CAST(hash(i) % 2000001 AS INTEGER) - 1000000 END AS n,
                  CAST(n / 100 AS DECIMAL(10, 2)) AS price, n * 9000000000000 AS big,
                  CAST(CAST(n AS DECIMAL(18, 0)) * 99999999999 AS DECIMAL(18, 0)) AS edge, n / 8 AS halves,
                  CAST(n AS DECIMAL(30, 4)) AS long_decimal
                FROM range(120000) r(i)""");
        federation = new Federation(duck.config("duck"));
    }

    @AfterAll
    static void close() {
        federation.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "COUNT(n)",
                "SUM(n)",
                "SUM(price)",
                "SUM(big)",
                "AVG(n)",
                "AVG(price)",
                "AVG(edge)",
                "MAX(price)",
                "MIN(edge)",
                "MAX(halves)",
                "SUM(halves)"
            })
    void itGivesTheSourcesAnswer(String call) {
        String query = "SELECT " + call + WIDE + " FROM duck.t ORDER BY id";
        assertThat(federation.rows("never", "EXPLAIN " + query)).contains(NOTE);
        assertThat(federation.rows("always", "EXPLAIN " + query)).doesNotContain(NOTE, "kept:");
        // A failure would print megabytes.
        assertThat(federation.rows("never", query).equals(federation.rows("always", query)))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SUM(long_decimal)" + WIDE,
                "MAX(k)" + WIDE,
                "SUM(n) OVER (ORDER BY id ROWS 99 PRECEDING)",
                "SUM(n) OVER (ORDER BY id ROWS 300000 PRECEDING)",
                "SUM(n) OVER (ORDER BY id ROWS BETWEEN 2499 PRECEDING AND 1 FOLLOWING)"
            })
    void otherFramesAndTypesStayInTheExecutor(String call) {
        assertThat(federation.rows("never", "EXPLAIN SELECT " + call + " FROM duck.t"))
                .doesNotContain(NOTE);
    }

    @Test
    void joinKeysStillPassAWindowThatIsWide() {
        String query = "SELECT COUNT(*), MAX(w.c) FROM (SELECT k, COUNT(n)" + WIDE
                + " AS c FROM plain.t) w JOIN lite.chosen h ON w.k = h.k";
        TestDatabase plain = TestDatabases.create("duckdb");
        plain.execute("CREATE TABLE t AS SELECT i AS id, ['a', 'A'][1 + i % 2] AS k, i AS n FROM range(6000) r(i)");
        TestDatabase lite = TestDatabases.create("sqlite");
        lite.createTable("chosen", "k TEXT", "('A')");
        try (Federation keeping =
                new Federation(plain.config("plain", Map.of("windows", false)), lite.config("lite"))) {
            assertThat(keeping.rows("auto", "SET join_reduction = 'always'; EXPLAIN ANALYZE " + query))
                    .contains("actual: 3000 rows")
                    .doesNotContain(NOTE);
            assertThat(keeping.rows("auto", "SET join_reduction = 'never'; EXPLAIN " + query))
                    .contains(NOTE);
            for (String reduction : List.of("always", "never")) {
                assertThat(keeping.rows("auto", "SET join_reduction = '" + reduction + "'; " + query))
                        .isEqualTo("3000 2500");
            }
        }
    }
}
