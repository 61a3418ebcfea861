package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Reads of PostgreSQL in parts, forced at small sizes. */
@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ParallelReadsTest {
    private static final String ALWAYS = "SET parallel_reads = 'always'; ";
    private static final String WINDOW = "SELECT id, k, v, SUM(v) OVER (PARTITION BY k ORDER BY id) AS s FROM db.t";
    private static final String ACCOUNTS = """
            CREATE TABLE t AS SELECT i AS id, (ARRAY['a', 'B', 'c', 'D', 'é', '😀', 'ｚ', NULL])[1 + i % 8] AS k, 100 AS v
            FROM generate_series(0, 2999) i""";

    private final TestDatabase database = TestDatabases.create("postgresql");

    @Test
    void partsGiveTheRowsOfTheWholeInItsOrder() {
        database.execute(ACCOUNTS);
        try (Federation federation = new Federation(database.config("db"))) {
            for (String query : List.of(
                    WINDOW + " ORDER BY k, id",
                    WINDOW + " ORDER BY k DESC NULLS FIRST, s DESC LIMIT 700 OFFSET 370",
                    "SELECT s FROM (" + WINDOW + ") w ORDER BY id LIMIT 20",
                    "SELECT k, MAX(s) FROM (" + WINDOW + ") w GROUP BY k ORDER BY k",
                    "SELECT * FROM (" + WINDOW + ") w WHERE s > 37000 ORDER BY id")) {
                assertThat(analysis(federation, "auto", query)).as(query).contains("ranges of k", "in 3 parts");
                assertThat(federation.rows("auto", ALWAYS + query))
                        .as(query)
                        .isEqualTo(federation.rows("never", query));
            }
            String scan = "SELECT COUNT(*), COUNT(DISTINCT id) FROM db.t";
            assertThat(analysis(federation, "never", scan)).contains("ranges of pages", "in 3 parts");
            assertThat(federation.rows("never", ALWAYS + scan)).isEqualTo("3000 3000");
        }
    }

    /** A part tells text keys apart by their bytes, and its bounds are in that order too. */
    @Test
    void aKeyInAnotherOrderThanItsBytesLosesNoRowWhetherOrNotItIsFiltered() {
        database.execute(
                ACCOUNTS,
                "ALTER TABLE t ADD other text COLLATE \"POSIX\"",
                "UPDATE t SET other = 'a'",
                "CREATE INDEX ON t (k)");
        try (Federation federation = new Federation(database.config("db"))) {
            for (String query : List.of(
                    WINDOW + " WHERE k IN ('a', 'B', 'é') ORDER BY id",
                    WINDOW + " WHERE k > 'B' ORDER BY id",
                    "SELECT k = other, UPPER(k), MAX(k) OVER (PARTITION BY k) FROM db.t ORDER BY id",
                    "SELECT k, COUNT(*), RANK() OVER (PARTITION BY k ORDER BY v) FROM db.t GROUP BY k, v ORDER BY k")) {
                assertThat(analysis(federation, "auto", query)).as(query).contains("ranges of k", "in 3 parts");
                assertThat(federation.rows("auto", ALWAYS + query))
                        .as(query)
                        .isEqualTo(federation.rows("never", query));
            }
        }
    }

    @Test
    void whatMustSeeEveryRowIsNotSplit() {
        database.execute(ACCOUNTS, "ALTER TABLE t ADD rounded numeric", "CREATE VIEW viewed AS SELECT * FROM t");
        try (Federation federation = new Federation(database.config("db"))) {
            for (String query : List.of(
                    "SELECT id FROM db.t ORDER BY id",
                    "SELECT id FROM db.t LIMIT 5",
                    "SELECT SUM(v) OVER (ORDER BY id) FROM db.t",
                    "SELECT SUM(v) OVER (PARTITION BY k), SUM(v) OVER (PARTITION BY v) FROM db.t",
                    "SELECT SUM(v) OVER (PARTITION BY rounded) FROM db.t",
                    "SELECT MAX(s) FROM (" + WINDOW + ") w",
                    "SELECT * FROM db.viewed")) {
                assertThat(analysis(federation, "auto", query))
                        .as(query)
                        .contains("actual:")
                        .doesNotContain(" parts\n");
            }
            assertThat(federation.rows("auto", "EXPLAIN " + WINDOW)).doesNotContain("split:");
        }
    }

    @Test
    void aLargeWindowIsSplitByDefault() {
        database.execute(ACCOUNTS.replace("2999", "120000"), "ANALYZE t");
        try (Federation federation = new Federation(database.config("db"))) {
            assertThat(federation.rows("auto", "EXPLAIN " + WINDOW)).contains("split: up to 2 connections");
            assertThat(federation.rows("auto", "SET parallel_reads = 'never'; EXPLAIN " + WINDOW))
                    .doesNotContain("split:");
        }
    }

    @Test
    void partitionedAndEmptyTablesLoseNoRow() {
        database.execute(
                "CREATE TABLE t (id int, k text, v int) PARTITION BY HASH (id)",
                "CREATE TABLE t0 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0)",
                "CREATE TABLE t1 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1)");
        try (Federation federation = new Federation(database.config("db"))) {
            assertThat(federation.rows("auto", ALWAYS + WINDOW)).isEmpty();
            database.execute("INSERT INTO t SELECT i, i % 7, 1 FROM generate_series(1, 2000) i");
            String query = WINDOW + " ORDER BY id";
            for (String pushdown : List.of("auto", "never")) {
                assertThat(analysis(federation, pushdown, query)).contains("in 3 parts");
                assertThat(federation.rows(pushdown, ALWAYS + query)).isEqualTo(federation.rows("auto", query));
            }
        }
    }

    /** Each write keeps the count and the total, while it moves rows to other pages and other keys. */
    @Test
    void aTableThatIsBeingWrittenIsReadAsOfOneMoment() throws Exception {
        database.execute(ACCOUNTS);
        AtomicBoolean reading = new AtomicBoolean(true);
        AtomicInteger writes = new AtomicInteger();
        FutureTask<Void> writer = new FutureTask<>(() -> {
            try (Connection connection = database.connect();
                    Statement statement = connection.createStatement()) {
                statement.execute("SET synchronous_commit = off");
                while (reading.get()) {
                    statement.execute("UPDATE t SET v = v + 1 - id % 2 * 2, k = chr(97 + (random() * 25)::int)"
                            + " WHERE id / 2 % 50 = " + writes.incrementAndGet() % 50);
                }
            }
            return null;
        });
        new Thread(writer).start();
        try (Federation federation = new Federation(database.config("db"))) {
            String query = "SELECT COUNT(*), COUNT(DISTINCT id), SUM(v) FROM (" + WINDOW + ") w WHERE s > -1e9";
            for (int round = 0; round < 10 || (writes.get() < 100 && !writer.isDone()); round++) {
                for (String pushdown : List.of("auto", "never")) {
                    assertThat(federation.rows(pushdown, ALWAYS + query)).isEqualTo("3000 3000 300000");
                }
            }
            assertThat(analysis(federation, "auto", query)).contains("ranges of k", "in 3 parts");
            assertThat(analysis(federation, "never", query)).contains("ranges of pages", "in 3 parts");
        } finally {
            reading.set(false);
            writer.get();
        }
    }

    @Test
    void aFailureInOnePartFailsTheQueryAndFreesEveryConnection() {
        database.execute(ACCOUNTS);
        try (Federation federation = new Federation(database.config("db", Map.of("pool_size", 3)))) {
            for (int id : List.of(0, 1500, 2999)) {
                assertThatThrownBy(() -> federation.rows("auto", ALWAYS + "SELECT 1 / (id - " + id + ") FROM db.t"))
                        .hasMessageContaining("[DIVISION_BY_ZERO]");
            }
            assertThat(analysis(federation, "auto", WINDOW)).contains("in 3 parts");
        }
    }

    @Test
    void onlySpareConnectionsAreTakenAndAnEarlyCloseGivesThemBack() throws Exception {
        database.execute(ACCOUNTS);
        try (Federation federation = new Federation(database.config("db", Map.of("pool_size", 4)))) {
            // Too wide to fit the queues, so its parts keep their connections.
            try (BatchStream held =
                    federation.open(ALWAYS + "SELECT REPEAT('x', 31000) || id FROM db.t", new QueryScope())) {
                assertThat(held.next()).isNotNull();
                assertThat(analysis(federation, "auto", WINDOW))
                        .contains("split:")
                        .doesNotContain(" parts\n");
            }
            assertThat(analysis(federation, "auto", WINDOW)).contains("in 3 parts");
            String join = ALWAYS + "SELECT COUNT(*) FROM db.t a JOIN db.t b USING (id) JOIN db.t c USING (id)";
            List<CompletableFuture<String>> together = Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> federation.rows("never", join), work -> new Thread(work).start()))
                    .limit(6)
                    .toList();
            for (CompletableFuture<String> each : together) {
                assertThat(each.get()).isEqualTo("3000");
            }
        }
    }

    @Test
    void aLoginThatMayReadOnlySomeColumnsReadsThemWhole() {
        String role = "narrow_" + Long.toHexString(System.nanoTime());
        database.execute(ACCOUNTS, "CREATE ROLE " + role, "GRANT SELECT (id) ON t TO " + role);
        SourceConfig narrow = SourceConfig.of("db", database.url() + "&options=-c%20role%3D" + role);
        try (Federation federation = new Federation(narrow)) {
            assertThat(federation.rows("never", ALWAYS + "SELECT MAX(id) FROM db.t"))
                    .isEqualTo("2999");
        }
    }

    private static String analysis(Federation federation, String pushdown, String query) {
        return federation.rows(pushdown, ALWAYS + "EXPLAIN ANALYZE " + query).replace(", ", "\n") + "\n";
    }
}
