package dev.mullion.integration.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every way to stop a query ends its statement in PostgreSQL, and gives back the source's one connection. */
class StoppingTest {
    private static final String PUSHED = "SELECT n FROM pg.asleep";
    private static final String IN_ENGINE = "SET pushdown = 'never'; SELECT MAX(n) FROM pg.asleep";
    private static final String ASLEEP = "query LIKE '%asleep%' AND state <> 'idle'";

    @TempDir
    static Path folder;

    private static TestDatabase database;
    private static Served server;

    @BeforeAll
    static void start() throws Exception {
        database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE VIEW asleep AS SELECT 1 AS n FROM pg_sleep(3600)",
                "CREATE VIEW endless AS SELECT generate_series(1, 10000000000) AS n",
                "CREATE TABLE one AS SELECT 1 AS n",
                "CREATE TABLE locked AS SELECT 1 AS n");
        server = new Served(folder, config());
    }

    private static String config() {
        return """
                sources:
                  pg: {url: '%s', pool_size: 1, tables: {described: {sql: 'SELECT n FROM locked'}}}
                users:
                  ana: {password_hash: HASH(ana-secret), sources: [pg]}
                  bob: {password_hash: HASH(bob-secret), sources: [pg]}
                  hasty: {password_hash: HASH(hasty-secret), sources: [pg], query_timeout: 700ms}
                  ops: {password_hash: HASH(ops-secret), admin: true}
                """.formatted(database.url());
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static void awaitAsleep() throws Exception {
        Sql.await(
                "PostgreSQL runs the statement",
                () -> Sql.sessions(database, ASLEEP + " AND wait_event = 'PgSleep'") == 1);
    }

    /** Run with -Dmullion.test.timings=true to see how long the statement took to go. */
    private static void assertGone(Served from, String cause, String condition) throws Exception {
        long started = System.nanoTime();
        Sql.await("the statement is gone", () -> Sql.sessions(database, condition) == 0);
        if (Boolean.getBoolean("mullion.test.timings")) {
            System.out.println("gone " + (System.nanoTime() - started) / 1_000_000 + " ms after " + cause);
        }
        try (Connection next = from.connect("bob")) {
            assertThat(Sql.rows(next, "SELECT n FROM pg.one")).containsExactly("1");
        }
    }

    private static String idOf(Connection client, String state) throws Exception {
        String query = "SELECT id FROM system.queries WHERE state = '" + state + "' AND text NOT LIKE '%system.%'";
        Sql.await("a query is " + state, () -> Sql.rows(client, query).size() == 1);
        return Sql.rows(client, query).get(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {PUSHED, IN_ENGINE})
    void kill(String query) throws Exception {
        try (Connection client = server.connect("ana");
                Connection second = server.connect("ana")) {
            Future<String> outcome = Sql.start(() -> Sql.outcome(client, query));
            awaitAsleep();
            String id = idOf(second, "running");
            Sql.rows(second, "KILL QUERY '" + id + "'");
            assertGone(server, "KILL", ASLEEP);
            assertThat(outcome.get()).isEqualTo("[CANCELLED] the query was killed by ana");
            assertThat(Sql.rows(
                            second, "SELECT user_name, state, error_code FROM system.queries WHERE id = '" + id + "'"))
                    .containsExactly("ana cancelled CANCELLED");
        }
    }

    @Test
    void onlyTheOwnerOrAnAdminSeesOrKillsAQuery() throws Exception {
        try (Connection ana = server.connect("ana");
                Connection bob = server.connect("bob");
                Connection ops = server.connect("ops")) {
            Future<String> running = Sql.start(() -> Sql.outcome(ana, PUSHED));
            awaitAsleep();
            String id = idOf(ops, "running");
            assertThat(Sql.rows(bob, "SELECT DISTINCT user_name FROM system.queries"))
                    .containsExactly("bob");
            assertThat(Sql.outcome(bob, "KILL QUERY '" + id + "'"))
                    .contains("no running query has that id")
                    .isEqualTo(Sql.outcome(bob, "KILL QUERY 'nothing'"));

            Future<String> queued = Sql.start(() -> Sql.outcome(bob, "SELECT n FROM pg.one"));
            Sql.rows(ops, "KILL QUERY '" + idOf(ops, "queued") + "'");
            assertThat(queued.get()).endsWith("killed by ops");
            Sql.rows(ops, "KILL QUERY '" + id + "'");
            assertThat(running.get()).endsWith("killed by ops");
            assertGone(server, "KILL", ASLEEP);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {PUSHED, IN_ENGINE})
    void aUsersOwnDeadline(String query) throws Exception {
        try (Connection client = server.connect("hasty")) {
            assertThat(Sql.outcome(client, query)).startsWith("[TIMEOUT]").contains("longer than 700 ms");
            assertGone(server, "a timeout", ASLEEP);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {PUSHED, IN_ENGINE})
    void closingTheStatement(String query) throws Exception {
        try (Connection client = server.connect("ana")) {
            Statement statement = client.createStatement();
            Future<ResultSet> result = Sql.start(() -> statement.executeQuery(query));
            awaitAsleep();
            // Before that, the driver would give an error of its own in place of the server's.
            Sql.await("the driver has begun to fetch", () -> statement.getResultSet() != null);
            statement.close();
            assertGone(server, "Statement.close()", ASLEEP);
            assertThatThrownBy(result::get).hasMessageMatching("(?s).*(CANCELLED|not open).*");
        }
    }

    @Test
    void closingTheConnectionInMidResult() throws Exception {
        try (Connection client = server.connect("ana")) {
            assertThat(client.createStatement()
                            .executeQuery("SELECT n FROM pg.endless")
                            .next())
                    .isTrue();
        }
        assertGone(server, "Connection.close()", "query LIKE '%endless%' AND state <> 'idle'");
    }

    @Test
    void anIdleConnectionExpires() throws Exception {
        try (Served strict = new Served(folder, config());
                Connection client = strict.connect("ana");
                Connection ops = strict.connect("ops")) {
            ResultSet rows = client.createStatement().executeQuery("SELECT n FROM pg.endless");
            assertThat(rows.next()).isTrue();
            strict.write(config() + "server: {idle_timeout: 1ms}");
            // Its own connection may expire before it has the answer.
            assertThat(Sql.outcome(ops, "RELOAD"))
                    .containsAnyOf("no source or user has changed", "not open", "cancelled");
            Sql.await("the statement is gone", () -> Sql.sessions(database, "state <> 'idle'") == 0);
            assertThatThrownBy(() -> Sql.countOn(rows)).hasMessageContaining("idle for too long");
        }
    }

    @Test
    void planningThatWaitsOnTheSourceMeetsTheDeadlineAndKill() throws Exception {
        try (Connection direct = database.connect();
                Connection hasty = server.connect("hasty");
                Connection ana = server.connect("ana");
                Connection ops = server.connect("ops")) {
            direct.setAutoCommit(false);
            Sql.rows(direct, "LOCK TABLE locked");
            assertThat(Sql.outcome(hasty, "SELECT n FROM pg.described")).startsWith("[TIMEOUT]");
            assertThatThrownBy(() -> hasty.prepareStatement("SELECT n FROM pg.described"))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            failure -> assertThat(failure.getSQLState()).isEqualTo(ErrorCode.TIMEOUT.sqlState()));

            Future<String> planning = Sql.start(() -> Sql.outcome(ana, "SELECT n FROM pg.described"));
            Sql.rows(ops, "KILL QUERY '" + idOf(ops, "planning") + "'");
            assertThat(planning.get()).endsWith("killed by ops");
            assertGone(server, "KILL while planning", "wait_event_type = 'Lock'");
        }
    }
}
