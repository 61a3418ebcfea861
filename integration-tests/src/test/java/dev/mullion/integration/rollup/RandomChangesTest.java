package dev.mullion.integration.rollup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.plan.type.Values;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Seeded writers against a rollup with triggers, and one above it. -Dmullion.rollup.rounds makes it longer, and
 * -Dmullion.rollup.seed another run.
 */
class RandomChangesTest {
    private static final long SEED = Long.getLong("mullion.rollup.seed", 1);
    private static final int ROUNDS = Integer.getInteger("mullion.rollup.rounds", 2);
    private static final int WRITERS = 3;
    private static final int WRITES = 20;
    private static final String HOURLY =
            "SELECT time_bucket('1 hour', t) AS bucket, device, avg(n) AS mean, sum(n) AS total,"
                    + " min(n) AS least, count(*) AS samples FROM db.r GROUP BY 1, 2";
    private static final String DAILY = "SELECT date_trunc('day', t), sum(n) FROM db.r GROUP BY 1 ORDER BY 1";

    /** Every transaction adds rows that sum to 0, moves rows, or deletes such a set, so each true answer has this sum. */
    private static final String BALANCE = "0";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb", "sqlite"})
    void equalsAFullRecomputation(String database) throws Exception {
        TestDatabase db = TestDatabases.create(database);
        db.createTable(
                "r",
                "id INTEGER PRIMARY KEY, t TIMESTAMP, device INTEGER, n INTEGER",
                "(-1, '2026-03-01 00:00:00', 0, 0)");
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Lab lab = new Lab(folder, db.config("db", Lab.WRITABLE))) {
            lab.run("CREATE ROLLUP hourly WITH (detect = 'triggers') AS " + HOURLY);
            lab.run(
                    "CREATE ROLLUP daily AS SELECT date_trunc('day', bucket) AS day, sum(total) AS total FROM rollups.hourly GROUP BY 1");
            List<Writer> writers = IntStream.range(0, WRITERS)
                    .mapToObj(number -> new Writer(db, number))
                    .toList();
            for (int round = 0; round < ROUNDS; round++) {
                List<Future<?>> writing = writers.stream()
                        .<Future<?>>map(writer -> threads.submit(writer::write))
                        .toList();
                Future<?> refreshing = threads.submit(() -> {
                    while (!writing.stream().allMatch(Future::isDone)) {
                        lab.run("REFRESH ROLLUPS");
                    }
                });
                do {
                    for (String sum : List.of(
                            "sum(total) FROM rollups.hourly_live",
                            "sum(total) FROM rollups.daily_live",
                            "sum(n) FROM db.r")) {
                        assertThat(lab.run("SELECT " + sum))
                                .as("%s, seed %d, round %d", sum, SEED, round)
                                .isEqualTo(BALANCE);
                    }
                } while (!refreshing.isDone());
                refreshing.get();
                for (Future<?> each : writing) {
                    each.get();
                }
                writers.get(0).write();
                assertEqualsRaw(lab, "_live", round);
                lab.run("REFRESH ROLLUP hourly CASCADE");
                assertEqualsRaw(lab, "", round);
                assertThat(lab.run("SELECT stored_rows, watermark FROM system.rollups WHERE name = 'hourly'"))
                        .isEqualTo(lab.run("SELECT count(*), max(bucket) FROM rollups.hourly"));
            }
            assertThat(lab.warnings).isEmpty();
        } finally {
            threads.shutdownNow();
        }
    }

    private static void assertEqualsRaw(Lab lab, String form, int round) {
        assertThat(lab.run("SELECT * FROM rollups.hourly" + form + " ORDER BY 1, 2"))
                .as("seed %d, round %d", SEED, round)
                .isEqualTo(lab.raw(HOURLY + " ORDER BY 1, 2"));
        assertThat(lab.run("SELECT * FROM rollups.daily" + form + " ORDER BY 1"))
                .as("seed %d, round %d", SEED, round)
                .isEqualTo(lab.raw(DAILY));
    }

    /** Changes only its own rows, so that writers never deadlock. */
    private static final class Writer {
        private final TestDatabase db;
        private final Random random;
        private final List<Integer> pairs = new ArrayList<>();
        private int nextId;
        private int clock;

        Writer(TestDatabase db, int number) {
            this.db = db;
            this.random = new Random(SEED * WRITERS + number);
            this.nextId = number * 100_000_000;
        }

        Void write() throws SQLException, InterruptedException {
            try (Connection connection = db.connect();
                    java.sql.Statement statement = connection.createStatement()) {
                if (db.name().equals("sqlite")) {
                    statement.execute("PRAGMA busy_timeout = 60000");
                    statement.execute("PRAGMA synchronous = off");
                }
                connection.setAutoCommit(false);
                for (int count = 0; count < WRITES; count++) {
                    statement.execute(change());
                    // Left open for a moment, so that transactions commit in another order than they wrote.
                    Thread.sleep(random.nextInt(4));
                    connection.commit();
                    Thread.sleep(random.nextInt(12));
                }
            }
            return null;
        }

        private String change() {
            int choice = pairs.isEmpty() ? 0 : random.nextInt(10);
            if (choice < 5) {
                int amount = 1 + random.nextInt(1000);
                pairs.add(nextId);
                nextId += 2;
                return "INSERT INTO r VALUES (" + (nextId - 2) + ", " + time() + ", " + random.nextInt(3) + ", "
                        + amount + "), (" + (nextId - 1) + ", " + time() + ", " + random.nextInt(3) + ", " + -amount
                        + ")";
            }
            int place = random.nextInt(pairs.size());
            if (choice < 9) {
                return "UPDATE r SET t = " + time() + " WHERE id = " + (pairs.get(place) + random.nextInt(2));
            }
            int first = pairs.remove(place);
            return "DELETE FROM r WHERE id IN (" + first + ", " + (first + 1) + ")";
        }

        /** Mostly the present, which moves on; often late, sometimes on a bucket's edge, and sometimes NULL. */
        private String time() {
            clock += random.nextInt(40);
            LocalDateTime time = LocalDateTime.of(2026, 3, 3, 0, 0).plusMinutes(clock);
            int choice = random.nextInt(10);
            if (choice == 0) {
                return "NULL";
            }
            time = choice < 5 ? time.minusMinutes(random.nextInt(4000)) : time;
            time = choice % 3 == 0 ? time.truncatedTo(ChronoUnit.HOURS).minusNanos(random.nextInt(2) * 1000L) : time;
            return "'" + Values.text(time) + "'";
        }
    }
}
