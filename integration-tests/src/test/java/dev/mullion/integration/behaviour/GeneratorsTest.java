package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** SERIES and NATURALS, what streams over an endless input, and what is refused there. */
@Timeout(120)
class GeneratorsTest {
    private static final Federation ALONE = new Federation();

    @AfterAll
    static void close() {
        ALONE.close();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "==>", quoteCharacter = '~', textBlock = """
            query { SERIES(-2, 5, 3) } ==> -2, 1, 4
            query { SERIES(3, 1) } ==> ~~
            query { SERIES(0, 1, 0.25) } ==> 0, 0.25, 0.5, 0.75, 1
            query { SERIES(1e0, 2e0, 5e-1) } ==> 1, 1.5, 2
            γ COUNT(*), MAX(n) (SERIES(9223372036854775805, 9223372036854775807)) ==> 3 9223372036854775807
            query { SERIES(-9000000000000000000, 9000000000000000000, 9000000000000000000) } ==> -9000000000000000000, 0, 9000000000000000000
            query { SERIES('2026-02-27', '2026-03-01') } ==> 2026-02-27, 2026-02-28, 2026-03-01
            query { SERIES(DATE '2026-01-01', DATE '2026-01-15', 7) } ==> 2026-01-01, 2026-01-08, 2026-01-15
            query { SERIES(DATE '2026-01-31', DATE '2026-04-29', INTERVAL '1 month') } ==> 2026-01-31, 2026-02-28, 2026-03-31
            query { SERIES('2026-01-01 23:00', '2026-01-02 00:30', '45m') } ==> 2026-01-01 23:00:00, 2026-01-01 23:45:00, 2026-01-02 00:30:00
            query { SERIES(TIME '22:00', TIME '23:59', '1h') } ==> 22:00:00, 23:00:00
            SELECT SUM(i) FROM TABLE(SERIES(1, 4)) AS s (i) WHERE i IN (SELECT n FROM TABLE(SERIES(2, 9))) ==> 9
            SELECT (SELECT COUNT(*) FROM TABLE(SERIES(1, 9)) b WHERE b.n < a.n) FROM TABLE(SERIES(2, 3)) a ORDER BY n ==> 1, 2
            λ 2 (SERIES(1, 1000000000000000)) ==> 1, 2
            λ 0 (NATURALS()) ==> ~~
            λ 3000000, 2 (NATURALS()) ==> 3000000, 3000001
            σ n < 3 (NATURALS()) ==> 0, 1, 2
            σ 2.5 >= n (NATURALS()) ==> 0, 1, 2
            σ n < -1 (NATURALS()) ==> ~~
            τ n DESC (σ n BETWEEN 1000000000000000 AND 1000000000000001 (NATURALS())) ==> 1000000000000001, 1000000000000000
            γ SUM(n) (σ n IN (7, 3) (NATURALS())) ==> 10
            γ SUM(n) (λ 4 (τ n (NATURALS()))) ==> 6
            π s (ROLLING SUM(n) OVER ALL ROWS SORT n AS s (λ 4 (NATURALS()))) ==> 0, 1, 3, 6
            π s (σ n > 1 AND n < 5 (ROLLING SUM(n) OVER 3 ROWS SORT n AS s (NATURALS()))) ==> 3, 6, 9
            λ 4 (ROLLING SUM(n) OVER 2 ROWS SORT n PER n % 2 AS s (NATURALS())) ==> 0 0, 1 1, 2 2, 3 4
            λ 2 (ROLLING STDDEV(n) OVER 2 ROWS FULL SORT n AS s (NATURALS())) ==> 1 0.5, 2 0.5
            λ 2 (ROLLING MAX(n) OVER 2000000000 ROWS SORT n AS s (NATURALS())) ==> 0 0, 1 1
            λ 2 (π s + 1 (σ s > 5000000 (ROLLING SUM(v) OVER 3 ROWS SORT t AS s (π n * 10 -> t, n / 2 -> v (σ n % 2 = 0 (NATURALS())))))) ==> 5000002, 5000005
            λ 3 (ROLLING MIN(m) OVER 2 ROWS SORT t AS l (ROLLING MAX('v' || n) OVER 2 ROWS SORT t AS m (π n, DATE '2026-01-01' + n * INTERVAL '1 day' -> t (NATURALS())))) ==> 0 2026-01-01 v0 v0, 1 2026-01-02 v1 v0, 2 2026-01-03 v2 v1
            SELECT COUNT(n) OVER (ORDER BY n ROWS 1 PRECEDING) FROM TABLE(NATURALS()) LIMIT 3 ==> 1, 2, 2
            SELECT COUNT(*) FROM TABLE(NATURALS()) a JOIN TABLE(SERIES(1, 5)) b ON a.n = b.n WHERE a.n < 3 ==> 2
            γ COUNT(*) (σ s <> 3 * n - 3 (λ 300000 (ROLLING SUM(v) OVER 3 ROWS SORT n AS s (π n, n + 0.0 -> v (NATURALS()))))) ==> 2
            γ COUNT(*) (ROLLING VAR_POP(n) OVER 2 ROWS FULL SORT n PER n % 150000 AS s (SERIES(1, 150005))) ==> 5
            """)
    void gives(String query, String rows) {
        assertThat(ALONE.rows("auto", query)).isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "==>", quoteCharacter = '~', textBlock = """
            λ 5 (ROLLING SUM(n) OVER ALL ROWS SORT n AS s (NATURALS())) ==> ROLLING SUM(n) OVER ALL ROWS SORT n↑ AS s
            λ 5 (ROLLING EWMA(n, 0.5) OVER ALL ROWS SORT n AS s (NATURALS())) ==> ROLLING EWMA(n, 0.5) OVER ALL ROWS SORT n↑ AS s
            λ 5 (ROLLING SUM(n) OVER 3 ROWS SORT n DESC AS s (NATURALS())) ==> ROLLING SUM(n) OVER 3 ROWS SORT n↓ AS s
            ROLLING SUM(n) OVER 3 ROWS SORT n % 5 AS s (NATURALS()) ==> ROLLING SUM(n) OVER 3 ROWS SORT n % 5↑ AS s
            ROLLING SUM(n) OVER 3 ROWS SORT n * -1 AS s (NATURALS()) ==> ROLLING SUM(n) OVER 3 ROWS SORT n * -1↑ AS s
            WINDOW LEAD(n) SORT n AS s (NATURALS()) ==> WINDOW LEAD(n) SORT n↑ AS s
            λ 5 (τ n DESC (NATURALS())) ==> a SORT that the input does not already have
            SUMMARY n OVER 3 ROWS SORT n (NATURALS()) ==> a SORT that the input does not already have
            γ COUNT(*) (σ n > 5 (NATURALS())) ==> GROUP (an aggregate)
            λ 5 (δ (NATURALS())) ==> DISTINCT
            λ 5 (NATURALS() ⋈ SERIES(1, 3)) ==> JOIN
            query { NATURALS() − SERIES(1, 3) } ==> EXCEPT
            SELECT 1 WHERE -1 IN (SELECT n FROM TABLE(NATURALS())) ==> a subquery
            SELECT (SELECT n FROM TABLE(NATURALS()) WHERE n > a.n LIMIT 1) FROM TABLE(SERIES(1, 2)) a ==> a subquery
            EXPLAIN ANALYZE SELECT * FROM TABLE(NATURALS()) ==> EXPLAIN ANALYZE
            """)
    void refusesToWaitForTheEnd(String query, String operator) {
        ALONE.fails(query, ErrorCode.ENDLESS_INPUT, operator + " cannot run over the endless input NATURALS()");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "==>", quoteCharacter = '~', textBlock = """
            SERIES(1, 5, 0) ==> INVALID_ARGUMENT ==> needs a positive step
            SERIES(5, 1, -1) ==> INVALID_ARGUMENT ==> needs a positive step
            SERIES(1) ==> INVALID_ARGUMENT ==> takes (lo, hi [, step])
            SERIES(1, NULL) ==> INVALID_ARGUMENT ==> cannot be NULL
            SERIES(1, RANDOM()) ==> INVALID_ARGUMENT ==> must be a constant
            SERIES(TRUE, FALSE) ==> TYPE_MISMATCH ==> numbers, dates or times
            SERIES(1, 5, INTERVAL '1 day') ==> TYPE_MISMATCH ==> a number as its step
            SERIES(DATE '2026-01-01', DATE 'infinity') ==> INVALID_ARGUMENT ==> finite
            SERIES(0e0, 1e30) ==> LIMIT_EXCEEDED ==> at most
            NATURALS(5) ==> INVALID_ARGUMENT ==> takes no arguments
            ROLLING SUM(n) OVER 2 ROWS SORT n PER n + 0.5 AS s (NATURALS()) ==> LIMIT_EXCEEDED ==> more than 100000 open partitions
            π 1 / (n - 5000) (NATURALS()) ==> DIVISION_BY_ZERO ==> division by zero
            """)
    void failsInPlainWords(String relation, String code, String words) {
        ALONE.fails("query { " + relation + " }", ErrorCode.valueOf(code), words);
    }

    @Test
    void aRareRowIsNotHeldBackForOthers() {
        try (BatchStream rows = ALONE.open("σ n * n = 49 (NATURALS())", new QueryScope())) {
            assertThat(rows.next().row(0)).containsExactly(7L);
        }
    }
}
