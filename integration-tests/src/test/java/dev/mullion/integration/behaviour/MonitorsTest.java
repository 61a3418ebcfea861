package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The monitors, SUMMARY and DOWNSAMPLE over each database. */
class MonitorsTest {
    private static final Samples SAMPLES = new Samples();
    private static final Federation ALONE = new Federation();
    private static final String DIGITS =
            "(query { π n, CAST(SUBSTRING('31415926', CAST(n AS INTEGER), 1) AS INTEGER) -> x (SERIES(1, 8)) })";

    static List<String> databases() {
        return TestDatabases.names();
    }

    @AfterAll
    static void close() {
        SAMPLES.close();
        ALONE.close();
    }

    @ParameterizedTest
    @MethodSource("databases")
    void eachGivesOneAnswerWhereverItRuns(String name) {
        Federation db = SAMPLES.on(name);
        String acme = " SORT t AS m (σ ticker = 'ACME' (db.ticks))))";
        assertThat(db.pushes("π m (τ t (ROLLING RANGE(price) OVER 2 ROWS" + acme, "0, 10, 20, 40"))
                .containsIgnoringCase("MAX(");
        assertThat(db.answers("π m (τ t (ROLLING MAX(price) OVER 3 ROWS FULL" + acme, "110, 130")
                        .sent())
                .contains("COUNT", " OVER ");
        Federation.Plan spread = db.answers("π m (τ t (ROLLING STDDEV(price) OVER 2 ROWS" + acme, "0, 5, 10, 20");
        if (Set.of("postgresql", "duckdb", "sqlite").contains(name)) {
            assertThat(spread.kept()).isEmpty();
        } else {
            assertThat(spread.kept()).anyMatch(reason -> reason.contains("is not sent STDDEV_POP"));
        }
        db.answers("π m (τ t (ROLLING VARIANCE(price) OVER 2 ROWS FULL" + acme, "25, 100, 400");
        db.keeps(
                "SELECT EWMA(price, 0.5) OVER w, EWMVAR(price, 0.5) OVER w FROM db.ticks WHERE t < 3"
                        + " WINDOW w AS (PARTITION BY ticker ORDER BY t) ORDER BY ticker, t",
                "100 0, 105 25, 10 0, 12.5 6.25, 500 0",
                "each value depends on the one before");
        db.answers(
                "SUMMARY price OVER 2 ROWS SORT t PER ticker (db.ticks)",
                "ACME 2 110 400 20 90 130, Bolt 2 18.5 12.25 3.5 15 22, acme 1 500 0 0 500 500");
        db.answers("SUMMARY price OVER 2 ROWS SORT t (σ t > 9 (db.ticks))", "0 NULL NULL NULL NULL NULL");
        db.answers(
                "DOWNSAMPLE d BY '1 year' USING MAX FILL NULL (π d, x (db.v))",
                "2021-01-01 -2.55, 2022-01-01 NULL, 2023-01-01 NULL, 2024-01-01 2.5, NULL NULL");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "duckdb", "sqlite", "h2"})
    void nonFiniteInputIsRefusedByItsColumnsName(String name) {
        TestDatabase database = TestDatabases.create(name);
        database.createTable("gauge", "t INTEGER, level DOUBLE PRECISION", "");
        database.insert(
                "gauge",
                List.of(
                        List.of(1, 1.0),
                        List.of(2, Double.POSITIVE_INFINITY),
                        List.of(3, name.equals("sqlite") ? 2.0 : Double.NaN)));
        try (Federation db = new Federation(database.config("db", Map.of()))) {
            for (String call : List.of(
                    "RANGE(level)", "VARIANCE(level)", "STDDEV(level)", "EWMA(level, 0.5)", "EWMVAR(level, 0.5)")) {
                db.fails(
                        "ROLLING " + call + " OVER ALL ROWS SORT t AS m (db.gauge)",
                        ErrorCode.INVALID_VALUE,
                        "] column level holds NaN or an infinity");
            }
            db.fails(
                    "SUMMARY level * 2 OVER 2 ROWS SORT t (db.gauge)",
                    ErrorCode.INVALID_VALUE,
                    "computed from level",
                    "SUMMARY");
            String highest = "SELECT MAX(level) OVER (ORDER BY t) FROM db.gauge WHERE t < 3 ORDER BY t";
            db.answers(highest, "1, Infinity");
            db.fails("SET non_finite = 'refuse'; " + highest, ErrorCode.INVALID_VALUE, "column level", "MAX");
            db.answers("SELECT RANGE(level) FILTER (WHERE t = 1) OVER (ORDER BY t) FROM db.gauge", "0, 0, 0");
        }
    }

    /** Large and close values, also astride a step between two FLOATs; then a spike, and a run of one value. */
    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "duckdb", "sqlite"})
    void aPushedSpreadIsAsStableAsOurs(String name) {
        Random random = new Random(1);
        double[] values = new double[300];
        Arrays.setAll(
                values,
                row -> row < 200
                        ? (row < 100 ? 1e9 : 1e9 + 31.995) + random.nextInt(10) / 1000.0
                        : row == 200 ? 1e15 : 1e9 + 0.007);
        TestDatabase database = TestDatabases.create(name);
        database.createTable("close", "t INTEGER, x DOUBLE PRECISION", "");
        database.insert(
                "close",
                IntStream.range(0, values.length)
                        .mapToObj(row -> List.<Object>of(row, values[row]))
                        .toList());
        String query = "π s (τ t (ROLLING STDDEV(x) OVER 70 ROWS SORT t AS s (db.close)))";
        try (Federation db = new Federation(database.config("db", Map.of()))) {
            assertThat(db.plan("auto", query).kept()).isEmpty();
            for (String pushdown : List.of("auto", "never")) {
                assertCloseToExact(db.rows(pushdown, query), values, 70);
            }
        }
    }

    @Test
    void aWideSpreadOfLargeCloseValuesIsWithinAMillionthOfExact() {
        double[] values = new double[40_000];
        Arrays.setAll(values, row -> 1e9 + row * 7919L % 1000 / 1000.0);
        String rows = "π n, 1e9 + CAST(n * 7919 % 1000 AS DOUBLE) / 1000 -> x (SERIES(0, 39999))";
        for (int width : List.of(20, 20_000)) {
            assertCloseToExact(
                    ALONE.rows("auto", "π s (ROLLING STDDEV(x) OVER " + width + " ROWS SORT n AS s (" + rows + "))"),
                    values,
                    width);
        }
    }

    @Test
    void nullsAreSkippedAndTheOtherNamesKeepTheirMeaning() {
        String gaps = " OVER ALL ROWS SORT n AS m (π n, NULLIF(n % 3, 0) * 4 -> x (SERIES(0, 4))))";
        ALONE.answers("π m (ROLLING EWMA(x, 0.5)" + gaps, "NULL, 4, 6, 6, 5");
        ALONE.answers("π m (ROLLING EWMVAR(x, 0.5)" + gaps, "NULL, 0, 4, 4, 3");
        ALONE.answers("π m (ROLLING RANGE(x)" + gaps, "NULL, 0, 4, 4, 4");
        ALONE.answers("π m (λ 3 (ROLLING VAR_SAMP(x)" + gaps + ")", "NULL, NULL, 8");
        ALONE.answers(
                "SELECT VARIANCE(x) OVER (ORDER BY n ROWS 1 PRECEDING) FROM " + DIGITS + " t ORDER BY n LIMIT 3",
                "NULL, 2, 4.5");
        ALONE.answers(
                "π m (ROLLING RANGE(x) OVER 99999999999999999999 ROWS SORT n AS m (λ 3 " + DIGITS + "))", "0, 2, 3");
        ALONE.answers(
                "π m (ROLLING RANGE(CAST(n AS INTEGER)) OVER 2 ROWS SORT n DESC AS m (SERIES(-2000000000, 2000000000, 4000000000)))",
                "0, 4000000000");
    }

    /** With ties in the sort, a count taken in another order than the aggregate would keep short frames. */
    @Test
    void fullKeepsOnlyFullFramesAmongTies() {
        String frames = "SELECT COUNT(*), MIN(m) FROM (query { ROLLING %s OVER 2 ROWS FULL SORT tie PER k AS m"
                + " (δ (π n, n %% 7 -> k, n %% 2 -> tie, 1 -> one (SERIES(1, 7000)))) }) t";
        ALONE.answers(frames.formatted("SUM(one)"), "6993 2");
        ALONE.answers(frames.formatted("VAR_POP(n)").replace("MIN(m)", "MIN(m) > 0"), "6993 true");
    }

    @Test
    void fillFollowsEachKeyTheCalendarAndTheClocks() {
        String table =
                "T := [\n| k | at | v |\n|---|---|---|\n| a | 2026-01-01 10:01:00 | 1 |\n| a | 2026-01-01 10:04:00 | 2 |\n"
                        + "| a | 2026-01-01 10:16:00 | 5 |\n| b | 2026-01-01 10:07:00 | 7 |\n]; ";
        assertThat(ALONE.rows(
                        "auto",
                        table + "π k, MINUTE(bucket), avg_v (DOWNSAMPLE at BY '5m' USING AVG PER k FILL 0 (T))"))
                .isEqualTo("a 0 1.5, a 5 0, a 10 0, a 15 5, b 5 7");
        assertThat(ALONE.rows("auto", table + "π MINUTE(bucket), count (DOWNSAMPLE at BY '5m' USING COUNT (T))"))
                .isEqualTo("0 2, 5 1, 15 1");
        String ends =
                "SELECT COUNT(*), COUNT(DISTINCT bucket), SUM(count) FROM (query { DOWNSAMPLE t BY '%s' USING COUNT FILL 0"
                        + " (π CAST(n AS TIMESTAMP WITH TIME ZONE) -> t (SERIES(DATE '2020-01-01', DATE '2030-01-01', INTERVAL '10 years'))) }) t";
        Map.of("1 month", 121, "1 day", 3654, "36 hours", 2437, "1 hour", 87_673)
                .forEach((width, buckets) -> assertThat(
                                ALONE.rows("auto", "SET time_zone = 'Europe/Berlin'; " + ends.formatted(width)))
                        .as(width)
                        .isEqualTo(buckets + " " + buckets + " 2"));
        ALONE.fails(ends.formatted("1s"), ErrorCode.INVALID_VALUE, "a gap of more than 10000000 buckets");
    }

    @Test
    void badInputHasItsOwnMessage() {
        String over = " SORT n AS m (SERIES(1, 3))";
        for (String alpha : List.of("0", "1", "-0.5")) {
            ALONE.fails(
                    "ROLLING EWMA(n, " + alpha + ") OVER ALL ROWS" + over,
                    ErrorCode.INVALID_ARGUMENT,
                    "strictly between 0 and 1, not " + alpha);
        }
        ALONE.fails("ROLLING EWMA(n, n) OVER ALL ROWS" + over, ErrorCode.INVALID_ARGUMENT, "alpha must be a constant");
        ALONE.fails("ROLLING EWMVAR(n, 0.5) OVER 3 ROWS" + over, ErrorCode.INVALID_WINDOW, "takes OVER ALL ROWS");
        ALONE.fails("ROLLING RANGE(n) OVER 0 ROWS" + over, ErrorCode.INVALID_WINDOW, "holds no row");
        for (String call : List.of("RANGE(n || 'a')", "STDDEV(n || 'a')", "EWMA(n || 'a', 0.5)")) {
            ALONE.fails(
                    "ROLLING " + call + " OVER ALL ROWS" + over,
                    ErrorCode.TYPE_MISMATCH,
                    "takes a number, not VARCHAR");
        }
        String series = " FROM TABLE(SERIES(1, 3))";
        ALONE.fails("SELECT EWMA(n, 0.5) OVER ()" + series, ErrorCode.INVALID_WINDOW, "needs an ORDER BY");
        ALONE.fails(
                "SELECT EWMA(n, 0.5) OVER (ORDER BY n ROWS 2 PRECEDING)" + series,
                ErrorCode.INVALID_WINDOW,
                "leave out the frame");
        ALONE.fails("SELECT EWMA(n, 0.5)" + series, ErrorCode.INVALID_WINDOW, "needs an OVER clause");
        ALONE.fails("SUMMARY n || 'a' OVER 2 ROWS SORT n (SERIES(1, 3))", ErrorCode.TYPE_MISMATCH, "takes a number");
        ALONE.fails(
                "DOWNSAMPLE n BY '5m' USING COUNT (SERIES(1, 3))",
                ErrorCode.TYPE_MISMATCH,
                "takes a date or a timestamp");
        String days = " (SERIES('2026-01-01', '2026-01-02'))";
        ALONE.fails("DOWNSAMPLE n BY '0m' USING COUNT" + days, ErrorCode.INVALID_ARGUMENT, "positive width");
        ALONE.fails("DOWNSAMPLE n BY 5 USING COUNT" + days, ErrorCode.TYPE_MISMATCH, "must be an interval");
        ALONE.fails("DOWNSAMPLE n BY '5m' USING AVG" + days, ErrorCode.INVALID_ARGUMENT, "needs a numeric column");
    }

    /** An exact result of 0 leaves no tolerance. */
    private static void assertCloseToExact(String rows, double[] values, int width) {
        String[] results = rows.split(", ", -1);
        assertThat(results).hasSize(values.length);
        BigDecimal sum = BigDecimal.ZERO;
        BigDecimal squares = BigDecimal.ZERO;
        for (int row = 0; row < values.length; row++) {
            BigDecimal entering = new BigDecimal(values[row]);
            BigDecimal leaving = new BigDecimal(row < width ? 0 : values[row - width]);
            sum = sum.add(entering).subtract(leaving);
            squares = squares.add(entering.pow(2)).subtract(leaving.pow(2));
            int count = Math.min(width, row + 1);
            double exact = Math.sqrt(squares.multiply(BigDecimal.valueOf(count))
                            .subtract(sum.pow(2))
                            .round(MathContext.DECIMAL64)
                            .doubleValue())
                    / count;
            assertThat(Double.parseDouble(results[row])).as("row %d", row).isCloseTo(exact, within(exact * 1e-6));
        }
    }
}
