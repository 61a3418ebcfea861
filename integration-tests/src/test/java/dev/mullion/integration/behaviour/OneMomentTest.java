package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.access.User;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.scope.SharedSnapshots;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Session;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.rollup.Lab;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A statement that reads a table twice, under a writer that keeps its total fixed. */
class OneMomentTest {
    private static final int RUNS = Integer.getInteger("mullion.moment.runs", 25);
    private static final String HALVES =
            "SELECT (SELECT SUM(n) FROM db.accounts WHERE id < 2) + (SELECT SUM(n) FROM db.accounts WHERE id >= 2)";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb", "sqlite"})
    void allItsReadsSeeOneSnapshot(String database) throws Exception {
        TestDatabase db = accounts(database);
        try (Lab lab = new Lab(folder, db.config("db", Map.of("pool_size", "2", "writable", "true")))) {
            underWriter(db, lab, "SET pushdown = 'never'; " + HALVES);
            underWriter(db, lab, "SET pushdown = 'never'; SET parallel_reads = 'always'; " + HALVES);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "sqlite"})
    void soDoThoseThatARollupAnswers(String database) throws Exception {
        TestDatabase db = accounts(database);
        try (Lab lab = new Lab(folder, db.config("db", Lab.WRITABLE))) {
            lab.run(
                    "CREATE ROLLUP r WITH (detect = 'triggers', refresh_every = '10 ms') AS SELECT date_trunc('day', t) AS day, id, sum(n) AS n FROM db.accounts GROUP BY 1, 2");
            lab.engine.scheduler().start();
            assertThat(lab.run("EXPLAIN " + HALVES)).contains("r was used");
            underWriter(db, lab, HALVES);
            underWriter(
                    db,
                    lab,
                    "SELECT (SELECT SUM(n) FROM db.accounts WHERE id < 2) + (SELECT MAX(n) FROM db.accounts WHERE id = 2)");
        }
    }

    @Test
    void soDoThoseOfAnH2ThatOthersWrite() throws Exception {
        TestDatabase db = new TestDatabase() {
            @Override
            public String name() {
                return "h2";
            }

            @Override
            public String url() {
                return "jdbc:h2:mem:moment;DB_CLOSE_DELAY=-1";
            }
        };
        try (Lab lab = new Lab(folder, fill(db).config("db"))) {
            underWriter(db, lab, "SET pushdown = 'never'; " + HALVES);
        }
    }

    @Test
    void aTableThatIsLoadedAnewBetweenTwoReadsIsNotTakenForEmpty() {
        TestDatabase db = accounts("postgresql");
        try (Lab lab = new Lab(folder, db.config("db"));
                SharedSnapshots moment = new SharedSnapshots(new QueryScope(), source -> true)) {
            QueryScope scope = new QueryScope().at(moment);
            Session session = lab.engine.openSession(User.OPERATOR);
            db.execute("CREATE TABLE other AS SELECT 1 AS n");
            try (BatchStream first =
                    ((Result.Rows) session.execute("SELECT n FROM db.other", List.of(), scope)).stream()) {
                assertThat(first.next()).isNotNull();
            }
            db.execute("TRUNCATE accounts; INSERT INTO accounts VALUES (1, NULL, 100)");
            assertThatThrownBy(() -> ((Result.Rows) session.execute("SELECT n FROM db.accounts", List.of(), scope))
                            .stream().next())
                    .hasMessageContaining("accounts was truncated");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, RANDOM() AS x FROM db.many",
                "SELECT id, 1 AS x FROM db.many ORDER BY RANDOM() LIMIT 7",
                "SELECT id, 1 AS x FROM db.many WHERE RANDOM() < 0.5",
                "SELECT id, ROW_NUMBER() OVER (ORDER BY id % 2) AS x FROM db.many",
                "SELECT id, 1 AS x FROM db.many LIMIT 7"
            })
    void aWithTableHasTheSameRowsAtEachUse(String table) {
        TestDatabase db = TestDatabases.create("postgresql");
        db.execute("CREATE TABLE many AS SELECT generate_series(1, 3000) AS id");
        try (Lab lab = new Lab(folder, db.config("db"))) {
            String query = "WITH w AS (" + table
                    + ") SELECT (SELECT COUNT(*) FROM w a JOIN w b ON a.id = b.id AND a.x = b.x) = COUNT(*), MAX(s) >= 0 FROM (SELECT STDDEV_POP(id) OVER (ORDER BY id ROWS 2 PRECEDING) AS s FROM w) q";
            for (String pushdown : List.of("auto", "always", "never")) {
                assertThat(lab.run("SET pushdown = '" + pushdown + "'; " + query))
                        .isEqualTo("true true");
            }
            assertThat(lab.run("EXPLAIN ANALYZE " + query)).contains("Shared w");
            assertThat(lab.run("EXPLAIN WITH w AS (" + table + ") SELECT * FROM w"))
                    .doesNotContain("Shared");
        }
    }

    @Test
    void aSharedTableMayBeLargerThanWhatIsHeldOfIt() {
        try (Lab lab = new Lab(folder)) {
            assertThat(
                            lab.run(
                                    "WITH w AS (SELECT n, RANDOM() AS x FROM TABLE(SERIES(1, 300000)) g(n)) SELECT COUNT(*) FROM w a JOIN w b ON a.n = b.n AND a.x = b.x"))
                    .isEqualTo("300000");
        }
    }

    private static TestDatabase accounts(String database) {
        return fill(TestDatabases.create(database));
    }

    private static TestDatabase fill(TestDatabase db) {
        db.createTable(
                "accounts",
                "id INTEGER PRIMARY KEY, t TIMESTAMP, n INTEGER",
                "(1, '2026-03-01 00:00:00', 100), (2, '2026-03-02 00:00:00', 0)");
        return db;
    }

    private static void underWriter(TestDatabase db, Lab lab, String query) throws Exception {
        AtomicBoolean done = new AtomicBoolean();
        FutureTask<Integer> writer = new FutureTask<>(() -> {
            int writes = 0;
            try (Connection connection = db.connect();
                    Statement statement = connection.createStatement()) {
                if (db.name().equals("sqlite")) {
                    statement.execute("PRAGMA busy_timeout = 60000");
                    statement.execute("PRAGMA journal_mode = wal");
                }
                while (!done.get()) {
                    writes += statement.executeUpdate("UPDATE accounts SET n = n + 2 * id - 3");
                    Thread.sleep(db.name().equals("sqlite") ? 1 : 0, 1);
                }
            }
            return writes;
        });
        new Thread(writer).start();
        try {
            for (int run = 0; run < RUNS; run++) {
                assertThat(lab.run(query)).isEqualTo("100");
            }
        } finally {
            done.set(true);
        }
        assertThat(writer.get()).isPositive();
    }
}
