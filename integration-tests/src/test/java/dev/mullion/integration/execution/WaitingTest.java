package dev.mullion.integration.execution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.connectors.Sources;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Settings;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A query whose source keeps it waiting sleeps. Left to DuckDB, its thread would spin whenever a worker read the source. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WaitingTest {
    /** Which thread gets a task is a race. */
    private static final int ROUNDS = 25;

    @TempDir
    Path spill;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT SUM(i) FROM pg.gated | 50005000",
                "SELECT MAX(s) FROM (SELECT SUM(i) OVER (PARTITION BY i % 2 ORDER BY i) AS s FROM pg.gated) w | 25005000",
                "SELECT i + 1 FROM pg.gated WHERE i = 9999 | 10000",
                "SELECT i + n FROM pg.gated JOIN pg.one ON i = n | 14",
                "SET pushdown = 'auto'; SELECT SUM(k) FROM other.many WHERE k IN (SELECT i FROM pg.gated WHERE i < 4) | 6"
            })
    void theQuerysThreadSleepsUntilTheRowsCome(String query, String answer) throws Exception {
        TestDatabase postgres = TestDatabases.create("postgresql");
        postgres.execute(
                "CREATE TABLE gated AS SELECT i FROM generate_series(1, 10000) i",
                "CREATE TABLE one AS SELECT 7 AS n",
                "CREATE TABLE many AS SELECT k FROM generate_series(1, 50000) k",
                "ANALYZE");
        try (Engine engine = new Engine(
                        List.of(Sources.open(postgres.config("pg")), Sources.open(postgres.config("other"))),
                        new Limits(1L << 30, Duration.ofMinutes(1), 2, spill),
                        Settings.DEFAULTS);
                Connection connection = postgres.connect();
                Statement gate = connection.createStatement()) {
            assertThat(firstValue(engine, query)).isEqualTo(answer);
            for (int round = 0; round < ROUNDS; round++) {
                gate.execute("BEGIN; LOCK TABLE gated");
                FutureTask<String> value = new FutureTask<>(() -> firstValue(engine, query));
                Thread asking = new Thread(value);
                asking.start();
                boolean slept = comesToWaitForRows(asking);
                gate.execute("ROLLBACK");
                assertThat(value.get()).isEqualTo(answer);
                assertThat(slept).as("round %d", round).isTrue();
            }
        }
    }

    private static String firstValue(Engine engine, String query) {
        Result result = engine.openSession().execute("SET pushdown = 'never'; " + query, List.of(), new QueryScope());
        try (BatchStream rows = ((Result.Rows) result).stream()) {
            return rows.next().get(0, 0).toString();
        }
    }

    private static boolean comesToWaitForRows(Thread thread) throws InterruptedException {
        long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
        while (thread.isAlive() && deadline - System.nanoTime() > 0) {
            if (thread.getState() == Thread.State.WAITING
                    && Stream.of(thread.getStackTrace())
                            .anyMatch(frame -> frame.getClassName().endsWith(".Feed")
                                    && Set.of("take", "awaitFlow").contains(frame.getMethodName()))) {
                return true;
            }
            Thread.sleep(2);
        }
        return false;
    }
}
