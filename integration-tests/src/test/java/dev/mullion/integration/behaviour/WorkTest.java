package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** What a query is charged before it runs. */
class WorkTest {
    private static final Federation ALONE = new Federation();
    private static final String MILLIONS = "TABLE(SERIES(1, 5000000))";

    @AfterAll
    static void close() {
        ALONE.close();
    }

    @Test
    void explainShowsEachWindowsCost() {
        assertThat(ALONE.rows("auto", "EXPLAIN ROLLING MAX(n) OVER 9 ROWS SORT n AS m (SERIES(1, 1024))"))
                .contains("cost: O(1) a row, ~1024 steps");
        assertThat(ALONE.rows("auto", "EXPLAIN ROLLING MAX(n) OVER 9 ROWS SORT n DESC AS m (SERIES(1, 1024))"))
                .contains("cost: O(log n) a row, ~10240 steps");
        assertThat(ALONE.rows("auto", "EXPLAIN ROLLING MAX(n) OVER 9 ROWS SORT n AS m (NATURALS())"))
                .contains("AS m  endless", "cost: O(1) a row, without end");
        assertThat(ALONE.rows("auto", "EXPLAIN λ 5 (ROLLING MAX(n) OVER 9 ROWS SORT n AS m (NATURALS()))"))
                .contains("cost: O(1) a row, ~5 steps");
        assertThat(
                        ALONE.rows(
                                "auto",
                                "EXPLAIN (FORMAT JSON) SELECT COLLECT(n) OVER (ORDER BY n ROWS 99 PRECEDING) FROM TABLE(SERIES(1, 1024))"))
                .contains("\"cost\":\"O(frame) a row\",\"estimated_work\":112640");
    }

    @Test
    void aHopelessQueryIsRefusedWithItsEstimateAndWhatToChange() {
        String product = "SELECT COUNT(*) FROM " + MILLIONS + " a, " + MILLIONS + " b";
        ALONE.fails(
                product,
                ErrorCode.TOO_MUCH_WORK,
                "about 5e13 steps",
                "limits.max_work allows 1e12",
                "a join of 5e6 rows with 5e6",
                "an equality");
        ALONE.fails("EXPLAIN ANALYZE " + product, ErrorCode.TOO_MUCH_WORK);
        assertThat(ALONE.rows("auto", "EXPLAIN " + product)).contains("Join cross");
        ALONE.fails(
                "SELECT COLLECT(n) OVER (ORDER BY n) AS sofar FROM " + MILLIONS,
                ErrorCode.TOO_MUCH_WORK,
                "the window sofar",
                "narrow the frame");
    }

    @Test
    void aFrameThatASourceRecomputesIsChargedOnlyWhereItIsSent() {
        TestDatabase database = TestDatabases.create("postgresql");
        database.createTable("big", "t INTEGER", "(1), (2)");
        database.execute("ANALYZE big");
        database.execute("UPDATE pg_class SET reltuples = 1e8 WHERE relname = 'big'");
        try (Federation federation = new Federation(database.config("db", Map.of()))) {
            String query = "π m (τ t (ROLLING MAX(t) OVER 1000000 ROWS SORT t AS m (db.big)))";
            assertThat(federation.rows("auto", query)).isEqualTo("1, 2");
            assertThatCode(() -> federation.rows("always", query))
                    .hasMessageContainingAll("[TOO_MUCH_WORK]", "recomputed for each row", "SET pushdown");
        }
    }

    @Test
    void ordinaryLargeQueriesAreAdmitted() {
        String billion = "TABLE(SERIES(1, 1000000000))";
        for (String query : List.of(
                "SELECT MAX(n) OVER (PARTITION BY n % 9 ORDER BY n DESC ROWS 100000 PRECEDING) m, STDDEV(n) OVER (ORDER BY n % 7 ROWS 99 PRECEDING) FROM "
                        + billion + " ORDER BY m",
                "SELECT COUNT(*) FROM " + billion + " a JOIN " + billion + " b ON a.n = b.n + 1",
                "SELECT COUNT(*) FROM " + billion + " a JOIN " + MILLIONS
                        + " b ON a.n BETWEEN b.n * 200 AND b.n * 200 + 199",
                "SELECT * FROM " + billion + " a, " + MILLIONS + " b LIMIT 10")) {
            // Nothing runs until a row is asked for.
            assertThatCode(() -> ALONE.open(query, new QueryScope()).close())
                    .as(query)
                    .doesNotThrowAnyException();
        }
    }
}
