package dev.mullion.integration.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.connectors.Sources;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Settings;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

// On a thread of its own, since a query that is stuck in native code ignores an interrupt.
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ExecutionTest {
    private static final int MANY = 3_000_000;
    private static final int SERIES_ROWS = 1_000_000;
    private static final String SERIES = "TABLE(SERIES(0, " + (SERIES_ROWS - 1) + "))";

    private static TestDatabase duck;
    private static TestDatabase lite;

    @TempDir
    Path spill;

    @BeforeAll
    static void fill() {
        duck = TestDatabases.create("duckdb");
        duck.execute(
                "CREATE VIEW many AS SELECT i, CAST(i % 1000 AS INTEGER) AS g FROM range(" + MANY + ") t(i)",
                "CREATE VIEW padded AS SELECT i, i % 1000 AS g, repeat('x', 300) || i AS wide FROM range(500000) t(i)",
                "CREATE VIEW endless AS SELECT i FROM range(1000000000000) t(i)",
                "CREATE VIEW broken AS SELECT CASE WHEN i = 2500000 THEN error('the disk caught fire') ELSE i END AS i"
                        + " FROM range(" + MANY + ") t(i)");
        lite = TestDatabases.create("sqlite");
        lite.createTable("t", "id INTEGER, g INTEGER", "(1, 1), (2, 1), (3, 2)");
    }

    private Engine engine(Map<String, ?> options, long memory, Duration timeout) {
        return new Engine(
                List.of(Sources.open(duck.config("duck", options)), Sources.open(lite.config("lite", options))),
                new Limits(memory, timeout, 2, spill),
                Settings.DEFAULTS);
    }

    private Engine engine(Map<String, ?> options) {
        return engine(options, 1L << 30, Duration.ofMinutes(2));
    }

    private static BatchStream open(Engine engine, String script, QueryScope scope) {
        return ((Result.Rows) engine.openSession().execute(script, List.of(), scope)).stream();
    }

    /** The last batch's rows as text, after reading all. */
    private static String run(Engine engine, String script) {
        try (BatchStream rows = open(engine, script, new QueryScope())) {
            String last = "";
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                last = IntStream.range(0, batch.size())
                        .mapToObj(batch::row)
                        .toList()
                        .toString();
            }
            return last;
        }
    }

    private static LongStream firstColumn(Engine engine, String script) {
        LongStream.Builder values = LongStream.builder();
        try (BatchStream rows = open(engine, script, new QueryScope())) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    values.add(batch.getLong(row, 0));
                }
            }
        }
        return values.build();
    }

    private static void assertFails(Runnable work, ErrorCode code, String words) {
        assertThatThrownBy(work::run)
                .isInstanceOfSatisfying(
                        MullionException.class,
                        failure -> assertThat(failure.code()).isEqualTo(code))
                .hasMessageContaining(words);
    }

    @Test
    void aFullyPushedQueryNeverStartsTheExecutor() {
        try (Engine engine = engine(Map.of())) {
            assertThat(run(engine, "SELECT g, SUM(id) FROM lite.t GROUP BY g ORDER BY g"))
                    .isEqualTo("[[1, 3], [2, 3]]");
            assertThat(spill).isEmptyDirectory();
            run(engine, "SET pushdown = 'never'; SELECT SUM(id) FROM lite.t");
            assertThat(spill).isNotEmptyDirectory();
        }
        assertThat(spill).isEmptyDirectory();
    }

    @Test
    void moreFragmentsThanConnectionsAreSpooledInTurn() {
        try (Engine engine = engine(Map.of("pool_size", 1, "pushdown", "never"))) {
            assertThat(run(
                            engine,
                            "SELECT COUNT(*) FROM lite.t a JOIN lite.t b ON a.g = b.g JOIN lite.t c ON b.g = c.g"))
                    .isEqualTo("[[9]]");
        }
    }

    @Test
    void anInputIsReadOnceHoweverThePlanUsesIt() {
        try (Engine engine = engine(Map.of("pushdown", "never"))) {
            assertThat(run(engine, "SELECT COUNT(*) OVER (PARTITION BY g) FROM lite.t ORDER BY id"))
                    .isEqualTo("[[2], [2], [1]]");
            assertThat(run(
                            engine,
                            "SELECT id FROM lite.t a WHERE 6.0 / (SELECT SUM(id) FROM lite.t b WHERE b.g = a.g) = id"))
                    .isEqualTo("[[2]]");
        }
    }

    @Test
    void anErrorLateInTheExecutorsResultIsNotTakenForItsEnd() {
        try (Engine engine = engine(Map.of("pushdown", "never"))) {
            assertFails(
                    () -> run(engine, "SELECT 1 / (i - " + (MANY - 5) + ") FROM duck.many"),
                    ErrorCode.DIVISION_BY_ZERO,
                    "zero");
        }
    }

    /** Its last step runs on all the executor's threads. */
    @Test
    void aLargeResultWithNoOrderIsWholeOrFails() {
        String numbered =
                " FROM (SELECT n, COUNT(*) OVER (PARTITION BY n % 1000 ORDER BY n) AS c FROM " + SERIES + ") w";
        try (Engine engine = engine(Map.of())) {
            assertThat(firstColumn(engine, "SELECT (c - 1) * 1000 + n % 1000" + numbered)
                            .sorted()
                            .toArray())
                    .isEqualTo(LongStream.range(0, SERIES_ROWS).toArray());
            assertFails(
                    () -> run(engine, "SELECT c / (n - " + (SERIES_ROWS - 5) + ")" + numbered),
                    ErrorCode.DIVISION_BY_ZERO,
                    "zero");
        }
    }

    @Test
    void aLargeResultKeepsTheOrderThatItHas() {
        try (Engine engine = engine(Map.of())) {
            for (String query : List.of(
                    "SELECT n FROM " + SERIES + " GROUP BY n ORDER BY n",
                    "SELECT n FROM (SELECT n FROM " + SERIES + " GROUP BY n ORDER BY n) g WHERE n + 1 > 0")) {
                assertThat(firstColumn(engine, query).toArray())
                        .isEqualTo(LongStream.range(0, SERIES_ROWS).toArray());
            }
        }
    }

    @Test
    void aSortedLimitBelowAResultWithNoOrderTakesTheRightRows() {
        String middle = "SELECT n FROM " + SERIES + " ORDER BY n DESC LIMIT 600000 OFFSET 100000";
        try (Engine engine = engine(Map.of())) {
            assertThat(firstColumn(engine, "SELECT n FROM (" + middle + ") m GROUP BY n")
                            .sorted()
                            .toArray())
                    .isEqualTo(LongStream.range(300_000, 900_000).toArray());
        }
    }

    @Test
    void aSourceThatFailsMidwayFailsTheQueryWithItsOwnError() {
        try (Engine engine = engine(Map.of("pushdown", "never"))) {
            for (String query : List.of(
                    "SELECT i FROM duck.broken", "SELECT i + 1 FROM duck.broken", "SELECT MAX(i) FROM duck.broken")) {
                assertThatThrownBy(() -> run(engine, query)).hasMessageContaining("the disk caught fire");
            }
        }
    }

    @Test
    void aLimitOrAnEarlyCloseStopsAnEndlessSourceAndGivesItsConnectionBack() {
        try (Engine engine = engine(Map.of("pool_size", 1, "pushdown", "never"))) {
            for (int round = 0; round < 3; round++) {
                assertThat(run(engine, "SELECT i + 1 FROM duck.endless LIMIT 2"))
                        .isEqualTo("[[1], [2]]");
                try (BatchStream rows = open(engine, "SELECT i + 1 FROM duck.endless", new QueryScope())) {
                    assertThat(rows.next().get(0, 0)).isEqualTo(1L);
                }
            }
        }
    }

    @Test
    void aQueryPastItsTimeoutFailsWhereverItRuns() {
        try (Engine engine = engine(Map.of("pool_size", 1), 1L << 30, Duration.ofSeconds(2))) {
            for (String pushdown : List.of("auto", "never")) {
                assertFails(
                        () -> run(engine, "SET pushdown = '" + pushdown + "'; SELECT MAX(i % 7) FROM duck.endless"),
                        ErrorCode.TIMEOUT,
                        "limits.query_timeout");
            }
        }
    }

    @Test
    void cancellingReachesTheExecutorAfterItHasReadItsInputs() {
        // The sorts read both inputs to their end, so stopping the source cannot end the 90 billion comparisons.
        String query = "WITH n AS (SELECT i FROM duck.padded ORDER BY i LIMIT 300000)"
                + " SELECT a.i FROM n a, n b WHERE (a.i + b.i) % 300001 * b.i < 1";
        try (Engine engine = engine(Map.of("pushdown", "never"))) {
            QueryScope scope = new QueryScope();
            try (BatchStream rows = open(engine, query, scope)) {
                CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS).execute(scope::cancel);
                assertFails(
                        () -> Stream.generate(rows::next)
                                .takeWhile(Objects::nonNull)
                                .forEach(batch -> {}),
                        ErrorCode.CANCELLED,
                        "cancelled");
            }
        }
    }

    @Test
    void aQueryWaitsForAConnectionThatAnotherHoldsButNotForAnotherSources() throws Exception {
        try (Engine engine = engine(Map.of("pool_size", 1))) {
            BatchStream holder = open(engine, "SELECT i FROM duck.endless", new QueryScope());
            assertThat(holder.next()).isNotNull();
            CompletableFuture<String> waiting =
                    CompletableFuture.supplyAsync(() -> run(engine, "SELECT MIN(i) FROM duck.many"));
            assertThat(run(engine, "SELECT MAX(id) FROM lite.t")).isEqualTo("[[3]]");
            assertThatThrownBy(() -> waiting.get(300, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
            holder.close();
            assertThat(waiting.get()).isEqualTo("[[0]]");
        }
    }

    @Test
    void aWindowLargerThanTheMemoryLimitSpills() throws Exception {
        String query = "SELECT SUM(s), MIN(LENGTH(wide)) FROM"
                + " (SELECT wide, SUM(i) OVER (PARTITION BY g ORDER BY i ROWS 1 PRECEDING) AS s FROM duck.padded) x";
        // Each value is counted twice, but for the last of each of the 1,000 partitions.
        long expected = 500_000L * 499_999 - (1000L * 500_000 - 500_500);
        try (Engine engine = engine(Map.of("pushdown", "never"), 80L << 20, Duration.ofMinutes(2))) {
            CompletableFuture<String> answer = CompletableFuture.supplyAsync(() -> run(engine, query));
            boolean spilled = false;
            while (!answer.isDone()) {
                spilled |= Stream.of(spill.toFile().listFiles()).anyMatch(folder -> folder.list().length > 0);
                Thread.sleep(10);
            }
            assertThat(answer.get()).isEqualTo("[[" + expected + ", 301]]");
            assertThat(spilled).isTrue();
        }
    }

    @Test
    void everyKindOfValueCrossesTheExecutorUnchanged() {
        TestDatabase kinds = TestDatabases.create("duckdb");
        kinds.createTable(
                "t",
                "id INTEGER, b BOOLEAN, d DECIMAL(38,10), r REAL, f DOUBLE, s VARCHAR, x BLOB, day DATE, clock TIME, ts TIMESTAMP, z TIMESTAMPTZ",
                """
                (1, true, -9999999999999999999999999999.9999999999, 0.1, 'NaN', '😀' || chr(0) || 'é', '\\x00\\xFF', '0001-01-01',
                 '23:59:59.999999', '1969-12-31 23:59:59.999999', '2024-03-31 02:30:00.000001+00'),
                (2, false, 0, '-inf', -0.0, '', '', 'infinity', '00:00', '-infinity', 'infinity'),
                (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)""");
        try (Engine engine =
                        new Engine(List.of(Sources.open(kinds.config("k"))), Limits.defaults(), Settings.DEFAULTS);
                BatchStream direct = open(engine, "SELECT * FROM t ORDER BY id", new QueryScope());
                BatchStream local =
                        open(engine, "SET pushdown = 'never'; SELECT * FROM t ORDER BY id", new QueryScope())) {
            Batch expected = direct.next();
            Batch actual = local.next();
            assertThat(actual.row(1)).contains(LocalDate.MAX, LocalDateTime.MIN, Instant.MAX);
            for (int row = 0; row < 3; row++) {
                assertThat(actual.row(row).toArray())
                        .isEqualTo(expected.row(row).toArray());
            }
        }
    }
}
