package dev.mullion.integration.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.collect.Iterables;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.mullion.integration.serving.Sql;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** PostgreSQL's JDBC driver under a pool, and what becomes of the source's statement when either end gives up. */
class PgJdbcTest {
    private static final String ASLEEP = "query LIKE '%asleep%' AND state <> 'idle'";
    private static final String ENDLESS = "query LIKE '%endless%' AND state <> 'idle'";

    @TempDir
    static Path folder;

    private static Store store;
    private static HikariDataSource pool;

    @BeforeAll
    static void start() throws IOException {
        store = Store.open(folder, "");
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(store.server().postgresUrl("mullion"));
        config.setUsername("ops");
        config.setPassword("ops-secret");
        config.setMaximumPoolSize(2);
        config.setReadOnly(true);
        config.setSchema("pg");
        pool = new HikariDataSource(config);
    }

    @AfterAll
    static void stop() {
        pool.close();
        store.close();
    }

    @Test
    void pagingByTimeAndIdGivesEveryRowOnce() throws SQLException {
        List<Long> seen = new ArrayList<>();
        Timestamp last = new Timestamp(0);
        try (Connection connection = pool.getConnection();
                PreparedStatement page = connection.prepareStatement(
                        "SELECT ts, id FROM orders WHERE (ts, id) > (?, ?) ORDER BY ts, id LIMIT 100")) {
            for (int before = -1; before < seen.size() && seen.size() <= Store.ORDERS; ) {
                before = seen.size();
                page.setTimestamp(1, last);
                page.setLong(2, Iterables.getLast(seen, 0L));
                for (ResultSet rows = page.executeQuery(); rows.next(); ) {
                    last = rows.getTimestamp(1);
                    seen.add(rows.getLong(2));
                }
            }
        }
        assertThat(seen)
                .isEqualTo(LongStream.rangeClosed(1, Store.ORDERS).boxed().toList());
    }

    @Test
    void aCursorReadsPartOfAnEndlessResultAndGivesItsSourceBack() throws Exception {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.setFetchSize(500);
            ResultSet rows = statement.executeQuery("SELECT n FROM endless");
            for (long expected = 1; expected <= 5_000; expected++) {
                assertThat(rows.next() ? rows.getLong(1) : 0).isEqualTo(expected);
            }
            store.awaitSessions(ENDLESS, 1);
            connection.commit();
            store.awaitSessions(ENDLESS, 0);
        }
    }

    @Test
    void aKilledCursorFailsAndDoesNotEnd() throws Exception {
        try (Connection connection = pool.getConnection();
                Connection other = pool.getConnection();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.setFetchSize(10);
            ResultSet rows = statement.executeQuery("SELECT n FROM endless");
            rows.next();
            Sql.rows(
                    other,
                    "KILL QUERY '"
                            + Sql.rows(
                                            other,
                                            "SELECT id FROM system.queries WHERE state = 'running' AND text LIKE 'SELECT n %'")
                                    .get(0)
                            + "'");
            store.awaitSessions(ENDLESS, 0);
            assertThatThrownBy(() -> Sql.countOn(rows)).hasMessageContaining("killed by ops");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"setQueryTimeout", "cancel", "statement_timeout", "abort"})
    void aStoppedQueryIsGoneFromItsSource(String how) throws Exception {
        try (Connection connection = store.connect(
                        "ops",
                        "mullion" + (how.equals("statement_timeout") ? "?options=-c%20statement_timeout=2000" : ""));
                Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(how.equals("setQueryTimeout") ? 2 : 0);
            Future<SQLException> failure = Sql.start(
                    () -> catchThrowableOfType(SQLException.class, () -> statement.execute("SELECT n FROM pg.asleep")));
            store.awaitSessions(ASLEEP + " AND wait_event = 'PgSleep'", 1);
            if (how.equals("cancel")) {
                statement.cancel();
            } else if (how.equals("abort")) {
                connection.abort(Runnable::run);
            }
            String state = failure.get().getSQLState();
            long started = System.nanoTime();
            store.awaitSessions(ASLEEP, 0);
            if (Boolean.getBoolean("mullion.test.timings")) {
                System.out.println("gone " + (System.nanoTime() - started) / 1_000_000 + " ms after " + how);
            }
            assertThat(state).isEqualTo(how.equals("abort") ? "08006" : "57014");
            assertThat(Sql.outcome(connection, "SELECT 1")).contains(how.equals("abort") ? "closed" : "1");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT n FROM endless", "COPY endless TO STDOUT"})
    void aSourceThatDiesInMidResultGivesAnError(String query) throws Exception {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.setFetchSize(1_000);
            Future<Long> read = Sql.start(() -> {
                if (query.startsWith("COPY")) {
                    return connection
                            .unwrap(PGConnection.class)
                            .getCopyAPI()
                            .copyOut(query, OutputStream.nullOutputStream());
                }
                ResultSet rows = statement.executeQuery(query);
                return rows.next() ? Sql.countOn(rows) : 0;
            });
            try (Connection other = pool.getConnection()) {
                Sql.await(
                        "rows flow",
                        () -> !Sql.rows(
                                        other,
                                        "SELECT 1 FROM system.queries WHERE state = 'running' AND row_count > 5000")
                                .isEmpty());
            }
            store.database()
                    .execute(
                            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND datname = current_database() AND "
                                    + ENDLESS);
            assertThatThrownBy(read::get).hasMessageContaining("[SOURCE_");
            connection.rollback();
            assertThat(Sql.rows(connection, "SELECT count(*) FROM customers")).containsExactly("10");
        }
    }

    @Test
    void aPreparedStatementFollowsAChangeOfItsTable() throws Exception {
        store.database().execute("CREATE TABLE shifting AS SELECT 7 AS n");
        try (Connection connection = store.connect("ops", "pg?prepareThreshold=1");
                PreparedStatement statement = connection.prepareStatement("SELECT n FROM shifting")) {
            for (int run = 0; run < 3; run++) {
                assertThat(Sql.rows(statement.executeQuery())).containsExactly("7");
            }
            store.database().execute("ALTER TABLE shifting ALTER n TYPE text USING 'four'");
            Sql.rows(connection, "RELOAD");
            assertThat(Sql.rows(statement.executeQuery())).containsExactly("four");
        }
    }

    @Test
    void aComputedDecimalKeepsItsDigitsWhateverScaleAnEarlierRunHad() throws SQLException {
        try (Connection connection = store.connect("ops", "pg?prepareThreshold=1");
                PreparedStatement statement =
                        connection.prepareStatement("SELECT amount, amount * ? FROM orders WHERE id = 1")) {
            for (String factor : List.of("2", "2", "0.000123")) {
                statement.setBigDecimal(1, new BigDecimal(factor));
                ResultSet rows = statement.executeQuery();
                rows.next();
                assertThat(rows.getObject(2)).isEqualTo(new BigDecimal("0.25").multiply(new BigDecimal(factor)));
                assertThat(rows.getMetaData().getScale(1)).isEqualTo(2);
            }
        }
    }

    @Test
    void aRollupKeepsTheSearchPathThatItWasMadeUnder() throws SQLException {
        store.database().execute("CREATE TABLE hr.shifts AS SELECT timestamp '2026-01-01' AS t, 1 AS n");
        try (Connection maker = store.connect("ops", "pg?currentSchema=hr");
                Connection other = store.server().connect("ops")) {
            Sql.rows(
                    maker,
                    "CREATE ROLLUP shifted AS SELECT date_trunc('day', t) AS d, sum(n) AS n FROM shifts GROUP BY 1");
            store.database().execute("INSERT INTO hr.shifts VALUES ('2026-01-01', 2)");
            Sql.rows(other, "REFRESH ROLLUP shifted");

            assertThat(Sql.rows(other, "SELECT n FROM rollups.shifted")).containsExactly("3");
            Sql.rows(other, "DROP ROLLUP shifted");
        }
    }
}
