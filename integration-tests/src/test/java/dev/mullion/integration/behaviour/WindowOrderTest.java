package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.serving.Sql;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows over rows that PostgreSQL gives in their order, beside its own answers. */
class WindowOrderTest {
    private static final String ONE_STREAM = "SET parallel_reads = 'never'; ";

    private static TestDatabase database;
    private static Federation federation;

    @BeforeAll
    static void fill() {
        database = TestDatabases.create("postgresql");
        database.execute(
                """
                CREATE TABLE ticks AS SELECT n AS id, CASE WHEN n < 119990 THEN n / 3 END AS t, NULLIF('k' || n % 41, 'k7') AS k,
                  n % 3 AS j, CASE WHEN n % 11 > 0 THEN (n * 37 % 1009 - 500) / 100.0 END::numeric(8, 2) AS x
                FROM generate_series(1, 120000) n""",
                "CREATE TABLE stale WITH (autovacuum_enabled = false) AS SELECT n AS id, n % 5 AS k FROM generate_series(1, 110000) n",
                "CREATE INDEX ON ticks (t)",
                "CREATE INDEX ON stale (id)",
                "ANALYZE",
                "INSERT INTO stale SELECT n, n % 90000 FROM generate_series(110001, 400000) n");
        federation = new Federation(database.config("pg", Map.of("windows", false)));
    }

    @AfterAll
    static void close() {
        federation.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, ROUND(AVG(x) OVER (PARTITION BY k ORDER BY t, id ROWS 6 PRECEDING), 6) FROM ticks",
                "SELECT id, MAX(x) OVER w, COUNT(x) OVER w FROM ticks WINDOW w AS (PARTITION BY k, j ORDER BY t DESC NULLS FIRST, id ROWS 3 PRECEDING)",
                "SELECT id, SUM(x) OVER (ORDER BY t, id ROWS UNBOUNDED PRECEDING), MIN(x) OVER (PARTITION BY j ORDER BY t, id ROWS 2 PRECEDING) FROM ticks",
                "SELECT id, SUM(x) OVER (PARTITION BY k ORDER BY t, id ROWS 2 PRECEDING), SUM(x) OVER (PARTITION BY j ORDER BY t, id ROWS 2 PRECEDING) FROM ticks",
                // Its statistics say 5 keys. It has 90,000, of which one pass takes about 2,400.
                "SELECT id, SUM(id) OVER w, MIN(id) OVER w FROM stale WINDOW w AS (PARTITION BY k ORDER BY id ROWS 199 PRECEDING)"
            })
    void nothingIsSortedHereAndTheRowsAreRight(String query) throws SQLException {
        assertThat(federation.rows("auto", ONE_STREAM + "EXPLAIN (OPTIMIZE) " + query))
                .contains("WINDOW-005", "in Java, as its rows arrive");
        try (Connection direct = database.connect()) {
            assertThat(sorted(
                            List.of(federation.rows("auto", ONE_STREAM + query).split(", ", -1))))
                    .isEqualTo(sorted(Sql.rows(direct, query)));
        }
    }

    /** With each number written in one way. */
    private static List<String> sorted(List<String> rows) {
        return rows.stream()
                .map(row -> Stream.of(row.split(" ", -1))
                        .map(value -> value.equalsIgnoreCase("null") ? "NULL" : Federation.text(new BigDecimal(value)))
                        .collect(Collectors.joining(" ")))
                .sorted()
                .toList();
    }
}
