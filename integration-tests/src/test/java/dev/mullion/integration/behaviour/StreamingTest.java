package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Limits;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** These queries read 10^9 rows or more, so a source that buffered, drained or ran on would not finish. */
@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StreamingTest {
    private static final String ALL = "dev.mullion.integration.database.TestDatabases#names";
    private static final String SILENT = "SELECT MAX(a.i + b.i + c.i + d.i) FROM db.n a, db.n b, db.n c, db.n d";
    private static final String ENDLESS = "SELECT a.i + b.i + c.i FROM db.n a, db.n b, db.n c";

    @ParameterizedTest
    @MethodSource(ALL)
    void closingEarlyStopsTheWorkAndFreesTheConnection(String name) throws Exception {
        TestDatabase database = numbers(name);
        try (Federation federation = federation(database)) {
            assertThat(federation.plan("auto", ENDLESS).kept()).isEmpty();
            for (int round = 0; round < 3; round++) {
                try (BatchStream rows = federation.open(ENDLESS, new QueryScope())) {
                    assertThat(rows.next().size()).isPositive();
                    // The one connection for queries is taken.
                    federation.source().refresh();
                    assertThat(federation.schema().defaultSchema().names()).hasSize(1);
                }
            }
            awaitRunning(database, false);
            federation.pushes("SELECT COUNT(*) FROM db.n", "1000");
        }
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void cancelStopsAQueryThatGivesNoRows(String name) throws Exception {
        TestDatabase database = numbers(name);
        try (Federation federation = federation(database)) {
            QueryScope scope = new QueryScope();
            try (BatchStream rows = federation.open(SILENT, scope)) {
                CompletableFuture<Batch> waiting =
                        CompletableFuture.supplyAsync(rows::next, work -> new Thread(work).start());
                awaitRunning(database, true);
                scope.cancel();
                assertThatThrownBy(waiting::join).hasMessageContaining("[CANCELLED]");
            }
            awaitRunning(database, false);
            federation.pushes("SELECT COUNT(*) FROM db.n", "1000");
        }
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void anErrorAfterManyRowsIsNotTakenForTheEnd(String name) {
        TestDatabase database = numbers(name);
        boolean runsAhead = name.equals("duckdb");
        if (runsAhead) {
            database.execute("CREATE VIEW many AS SELECT * FROM range(10000000) r (i)");
        }
        try (Federation federation = federation(database)) {
            String query = runsAhead
                    ? "SELECT 1 / (i - 9999999) FROM db.many"
                    : "SELECT 1 / (a.i + b.i - 1029) FROM db.n a, db.n b WHERE b.i <= 30";
            assertThat(federation.plan("auto", query).kept()).isEmpty();
            assertThatThrownBy(() -> drain(federation.open(query, new QueryScope())))
                    .hasMessageContaining("[DIVISION_BY_ZERO]");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb"})
    void aLostConnectionFailsTheQueryAndNotTheNext(String name) throws SQLException {
        TestDatabase database = numbers(name);
        try (Federation federation = federation(database)) {
            BatchStream rows = federation.open(ENDLESS, new QueryScope());
            assertThat(rows.next()).isNotNull();
            for (String id : running(database)) {
                database.execute(name.equals("postgresql") ? "SELECT pg_terminate_backend(" + id + ")" : "KILL " + id);
            }
            assertThatThrownBy(() -> drain(rows)).hasMessageContaining("[SOURCE_FAILED] source db");
            federation.pushes("SELECT COUNT(*) FROM db.n", "1000");
        }
    }

    /** By default a cross product would stay in the engine. */
    private static Federation federation(TestDatabase database) {
        // Some queries here are meant to run until they are stopped.
        Limits usual = Limits.defaults();
        Limits anyWork =
                new Limits(usual.memoryBytes(), usual.queryTimeout(), usual.turns(), usual.spill(), Double.MAX_VALUE);
        return new Federation(anyWork, database.config("db", Map.of("pool_size", 1, "pushdown", "always")));
    }

    private static TestDatabase numbers(String name) {
        TestDatabase database = TestDatabases.create(name);
        database.createTable("n", "i INTEGER", "");
        database.insert("n", IntStream.range(0, 1000).mapToObj(List::of).toList());
        return database;
    }

    private static void drain(BatchStream rows) {
        try (rows) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                assertThat(batch.size()).isPositive();
            }
        }
    }

    /** An embedded database lists no queries, so it is only given a moment to start. */
    private static void awaitRunning(TestDatabase database, boolean expected)
            throws SQLException, InterruptedException {
        if (!database.name().matches("postgresql|mysql|mariadb|trino")) {
            Thread.sleep(expected ? 300 : 0);
            return;
        }
        while (running(database).isEmpty() == expected) {
            Thread.sleep(20);
        }
    }

    /** The sessions of the test's own database that are in the middle of a product. */
    private static List<String> running(TestDatabase database) throws SQLException {
        String query = database.name().equals("postgresql")
                ? "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
                        + " AND backend_type = 'client backend' AND state <> 'idle' AND query LIKE '%+%'"
                : database.name().equals("trino")
                        ? "SELECT query_id FROM system.runtime.queries WHERE source = 'Mullion' AND \"end\" IS NULL AND query LIKE '%+%'"
                        : "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID() AND info LIKE '%+%'";
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<String> ids = new ArrayList<>();
            while (rows.next()) {
                ids.add(rows.getString(1));
            }
            return ids;
        }
    }
}
