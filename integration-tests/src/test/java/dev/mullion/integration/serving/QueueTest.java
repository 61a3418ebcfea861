package dev.mullion.integration.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who waits for whom, and the limits on what a client may hold. */
class QueueTest {
    private static TestDatabase database;

    @TempDir
    Path folder;

    @BeforeAll
    static void fill() {
        database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE VIEW asleep AS SELECT 1 AS n FROM pg_sleep(3600)",
                "CREATE VIEW endless AS SELECT generate_series(1, 10000000000) AS n",
                """
                CREATE TABLE kinds AS SELECT n, n / 7.0::float8 AS d, (n / 3.0)::numeric(30, 4) AS x, NULLIF(n % 3, 0) = 1 AS b,
                  'é' || n AS t, DATE '2026-01-01' + n AS day, TIMESTAMP '2026-01-01' + n * INTERVAL '1.5 s' AS at,
                  int4send(n) AS bytes FROM generate_series(1, 25000) n""",
                "CREATE TABLE one AS SELECT 1 AS n");
    }

    private Served serve(String limits, int poolSize) throws Exception {
        return new Served(folder, """
                limits: {%s}
                sources:
                  quick: {url: '%2$s', pool_size: %3$d}
                  slow: {url: '%2$s', pool_size: %3$d}
                """.formatted(limits, database.url(), poolSize));
    }

    /** Sends the query on a connection of its own, which the server closes as it stops. */
    private static Future<String> send(Served server, String query) {
        return Sql.start(() -> Sql.outcome(server.connect(), query));
    }

    private static void awaitQueries(Connection client, String state, int count) throws Exception {
        String query = "SELECT id FROM system.queries WHERE state = '" + state + "' AND text NOT LIKE '%system.%'";
        Sql.await(count + " queries are " + state, () -> Sql.rows(client, query).size() == count);
    }

    private static void awaitAsleep(int count) throws Exception {
        Sql.await(count + " statements sleep", () -> Sql.sessions(database, "wait_event = 'PgSleep'") == count);
    }

    @Test
    void aSlowSourceThatHasEveryTurnHoldsUpNoOtherAndItsQueueIsBounded() throws Exception {
        awaitAsleep(0);
        try (Served server = serve("concurrent_queries: 2, queued_queries: 3", 2);
                Connection client = server.connect()) {
            List<Future<String>> others = new ArrayList<>();
            for (int each = 0; each < 5; each++) {
                others.add(send(server, "SELECT n FROM slow.asleep"));
            }
            awaitAsleep(2);
            awaitQueries(client, "queued", 3);
            assertThat(Sql.outcome(client, "SELECT n FROM slow.one"))
                    .isEqualTo(
                            "[BUSY] busy: the connections to slow are in use (pool_size: 2), and the queue is full (limits.queued_queries)");

            // These wait for slow, and must not take quick's connections meanwhile.
            for (int each = 0; each < 3; each++) {
                others.add(send(server, "SELECT * FROM quick.one a, slow.one b"));
            }
            awaitQueries(client, "queued", 6);
            assertThat(Sql.rows(client, "SELECT n FROM quick.one")).containsExactly("1");
            assertThat(others).noneMatch(Future::isDone);
        }
    }

    @Test
    void joinsThatWaitOnASlowSourceLeaveTheOtherSomeConnectionsAndTheEngineItsThreads() throws Exception {
        awaitAsleep(0);
        try (Served server = serve("", 4);
                Connection client = server.connect()) {
            List<Future<String>> joins = new ArrayList<>();
            for (int each = 0; each < 4; each++) {
                joins.add(send(server, "SELECT MAX(a.n + b.n) FROM quick.kinds a, slow.asleep b"));
            }
            awaitAsleep(3);
            awaitQueries(client, "queued", 1);
            assertThat(Sql.rows(client, "SET pushdown = 'never'; SELECT COUNT(DISTINCT n) FROM quick.kinds"))
                    .containsExactly("25000");
            assertThat(joins).noneMatch(Future::isDone);
        }
    }

    @Test
    void aStalledClientMakesWayAndStillGetsEveryRow() throws Exception {
        String query = "SELECT * FROM quick.kinds ORDER BY n";
        try (Served server = serve("", 1);
                Connection stalled = server.connect();
                Connection other = server.connect()) {
            ResultSet unread = stalled.createStatement().executeQuery(query);
            assertThat(Sql.sessions(database, "query LIKE '%kinds%' AND state <> 'idle'"))
                    .isOne();
            List<String> expected = Sql.rows(other, query);
            assertThat(Sql.rows(unread)).hasSize(25_000).isEqualTo(expected);
        }
    }

    @Test
    void aStalledClientTakesNoMoreDiskThanTheLimitAndTheWaitIsBounded() throws Exception {
        try (Served server = serve("spill: 100KB, queue_timeout: 2500ms", 1);
                Connection stalled = server.connect();
                Connection other = server.connect()) {
            ResultSet unread = stalled.createStatement().executeQuery("SELECT n FROM quick.endless");
            assertThat(Sql.outcome(other, "SELECT n FROM quick.one"))
                    .startsWith("[BUSY] busy for 2500 ms (limits.queue_timeout)");
            for (long expected = 1; expected <= 150_000; expected++) {
                assertThat(unread.next() && unread.getLong(1) == expected).isTrue();
            }
        }
    }

    @Test
    void aSortThatOutgrowsTheSpillSpaceIsRefused() throws Exception {
        try (Served server = serve("memory: 48MB, spill: 1MB", 1);
                Connection client = server.connect()) {
            assertThat(
                            Sql.outcome(
                                    client,
                                    "SET pushdown = 'never'; SELECT a.n, b.n FROM quick.kinds a, slow.kinds b ORDER BY a.d * b.d"))
                    .isEqualTo("[LIMIT_EXCEEDED] the running queries need more disk than limits.spill");
            assertThat(Sql.rows(client, "SELECT n + 1 FROM quick.one")).containsExactly("2");
        }
    }

    @Test
    void connectionsAndOpenStatementsAreCounted() throws Exception {
        try (Served server = serve("connections: 1, open_statements: 1", 1);
                Connection client = server.connect()) {
            assertThatThrownBy(server::connect).hasMessageContaining("limits.connections");
            try (Statement unused = client.createStatement()) {
                assertThatThrownBy(client::createStatement).hasMessageContaining("limits.open_statements");
            }
            assertThat(Sql.rows(client, "SELECT 1")).containsExactly("1");
        }
    }
}
