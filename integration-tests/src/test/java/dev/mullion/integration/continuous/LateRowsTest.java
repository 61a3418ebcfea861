package dev.mullion.integration.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.plan.type.Values;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that commit late, under default options. */
class LateRowsTest {
    private static final String WINDOWS =
            "SELECT window_start, COUNT(*) AS events, SUM(n) AS total FROM TUMBLE(TABLE %s, 't', INTERVAL 1 HOUR) GROUP BY 1";
    private static final String FOLLOWING = "WITH a AS (SELECT t, n FROM APPENDS(TABLE db.e)) ";
    private static final String FIRST_ROWS =
            "('2026-03-01 10:10:00', 1), ('2026-03-01 11:10:00', 2), ('2026-03-01 20:10:00', 4)";

    @TempDir
    Path folder;

    private TestDatabase db;
    private Bay bay;

    @AfterEach
    void stop() {
        bay.close();
    }

    @Test
    void aWindowWaitsForTheTransactionsThatWereOpen() throws SQLException {
        start("postgresql");
        create(", on_late = 'count'", WINDOWS);
        try (Connection slow = db.connect()) {
            slow.setAutoCommit(false);
            slow.createStatement().execute("SELECT 1");
            add("03-01 22:00", 0);
            bay.awaitState("q", "holding");
            assertThat(bay.status("q", "waiting_for")).matches("process \\d+ of db");
            slow.createStatement().execute("INSERT INTO e VALUES ('2026-03-01 20:20', 8)");
            slow.commit();
            bay.settle("q");
            assertThat(totals()).isEqualTo("1, 2, 12");

            slow.createStatement().execute("SELECT 1");
            add("03-01 23:30", 0);
            bay.awaitState("q", "holding");
            bay.run("ALTER CONTINUOUS QUERY q SET (max_wait = '100 ms')");
            bay.settle("q");
            assertThat(totals()).isEqualTo("1, 2, 12, 0");
            assertThat(bay.status("q", "late_rows, waiting_for")).isEqualTo("0 NULL");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "sqlite"})
    void theSinkEqualsTheBatchQuery(String database) throws SQLException {
        start(database);
        create("", WINDOWS);
        Random random = new Random(Long.getLong("mullion.continuous.seed", 1));
        LocalDateTime clock = LocalDateTime.of(2026, 3, 2, 0, 0);
        try (Connection writer = db.connect()) {
            writer.setAutoCommit(false);
            for (int row = 0; row < 60; row++) {
                clock = clock.plusMinutes(random.nextInt(50));
                LocalDateTime time = clock.minusMinutes(random.nextInt(3) == 0 ? random.nextInt(3000) : 0);
                writer.createStatement().execute("INSERT INTO e VALUES ('" + Values.text(time) + "', " + row + ")");
                LockSupport.parkNanos(random.nextInt(15_000_000));
                if (random.nextInt(3) == 0) {
                    writer.commit();
                }
            }
            writer.commit();
        }
        add("03-09 00:00", 0);
        String batch = bay.run(
                "WITH a AS (SELECT * FROM db.e WHERE t < '2026-03-09') " + WINDOWS.formatted("a") + " ORDER BY 1");
        awaitValue(() -> bay.run("SELECT * FROM local.q ORDER BY 1"), batch);
        assertThat(Long.parseLong(bay.status("q", "late_rows"))).isPositive();
    }

    @Test
    void itStopsWhereItCannotFindTheirWindows() {
        start("sqlite");
        create("", "SELECT SUM(n) AS total FROM TUMBLE(TABLE %s, 't', INTERVAL 1 HOUR) GROUP BY window_end");
        add("03-01 10:20", 8);
        assertStopped("does not select window_start");
        bay.lab.refuses(
                "ALTER CONTINUOUS QUERY q SET (on_late = 'recompute')", ErrorCode.UNSUPPORTED, "select window_start");
        bay.lab.refuses("ALTER CONTINUOUS QUERY q SET (onlate = 'none')", ErrorCode.INVALID_SETTING, "on_late");
        bay.run("ALTER CONTINUOUS QUERY q SET (on_late = 'count')");
        awaitValue(() -> bay.status("q", "state, late_rows"), "running 1");
    }

    @Test
    void itStopsRatherThanRemoveAnotherWritersRows() {
        start("sqlite");
        create("", WINDOWS);
        bay.run("DROP CONTINUOUS QUERY q");
        create("", WINDOWS);
        add("03-01 10:20", 8);
        assertStopped("did not write");
        assertThat(totals()).isEqualTo("1, 1, 2, 2");
    }

    @Test
    void itStopsRatherThanWriteAWindowWhoseRowsAreGone() {
        start("sqlite");
        create("", WINDOWS);
        db.execute("DELETE FROM e WHERE n = 1");
        for (int round = 0; round < 12; round++) {
            bay.settle("q");
        }
        add("03-01 12:20", 8);
        awaitValue(this::totals, "1, 2, 8");
        add("03-01 10:20", 16);
        assertStopped("lost older rows");
        assertThat(totals()).isEqualTo("1, 2, 8");
    }

    private void start(String database) {
        db = TestDatabases.create(database);
        db.createTable("e", "t TIMESTAMP, n INTEGER", FIRST_ROWS);
        if (database.equals("sqlite")) {
            db.execute("PRAGMA journal_mode = wal");
        }
        bay = new Bay(folder, db.config("db", Bay.growing("t")));
    }

    private void create(String options, String windows) {
        bay.run("CREATE CONTINUOUS QUERY q WITH (" + Bay.QUICK + options + ") AS INSERT INTO local.q " + FOLLOWING
                + windows.formatted("a"));
        bay.settle("q");
    }

    private void add(String time, int number) {
        db.execute("INSERT INTO e VALUES ('2026-" + time + ":00', " + number + ")");
    }

    private String totals() {
        return bay.run("SELECT total FROM local.q ORDER BY window_start");
    }

    private void assertStopped(String why) {
        bay.awaitState("q", "stopped");
        assertThat(bay.status("q", "last_error")).contains("[LATE_ROWS]", why, "on_late = 'count'");
    }

    private static void awaitValue(Supplier<String> value, String expected) {
        Instant giveUp = Instant.now().plusSeconds(30);
        while (!value.get().equals(expected) && Instant.now().isBefore(giveUp)) {
            LockSupport.parkNanos(20_000_000);
        }
        assertThat(value.get()).isEqualTo(expected);
    }
}
