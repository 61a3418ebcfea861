package dev.mullion.integration.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A server that is killed, loses its source or fills its disk while it refreshes. Every change gives all raw rows the
 * same new number, so half a refresh would show as two numbers. -Dmullion.rollup.kills=50 is the long run.
 */
class RollupCrashIT {
    private static final int KILLS = Integer.getInteger("mullion.rollup.kills", 2);
    private static final Path PRLIMIT = Path.of("/usr/bin/prlimit");

    @TempDir
    Path folder;

    private TestDatabase db;
    private KillableServer server;
    private int generation;

    @AfterEach
    void stop() throws InterruptedException {
        if (server != null) {
            server.kill();
        }
    }

    @Test
    void noFailureLeavesHalfARefresh() throws Exception {
        db = TestDatabases.create("postgresql");
        db.execute(
                "CREATE TABLE r AS SELECT timestamp '2026-03-01' + i * interval '90 seconds' AS t, i % 40 AS device, 0 AS n FROM generate_series(0, 9599) i");
        Files.writeString(folder.resolve("mullion.yaml"), "sources: {pg: {url: '" + db.url() + "', writable: true}}\n");
        server = new KillableServer(folder);
        server.start();
        server.run(
                "CREATE ROLLUP hourly WITH (detect = 'triggers') AS SELECT time_bucket('1 hour', t) AS bucket, device, max(n) AS n, count(*) AS samples FROM pg.r GROUP BY 1, 2");
        server.run(
                "CREATE ROLLUP daily AS SELECT date_trunc('day', bucket) AS day, device, max(n) AS n, sum(samples) AS samples FROM rollups.hourly GROUP BY 1, 2");
        Random random = new Random(Long.getLong("mullion.rollup.seed", 1));
        Map<String, Integer> found = new TreeMap<>();
        for (int kill = 0; kill < KILLS; kill++) {
            found.merge(killDuringRefresh(random), 1, Integer::sum);
        }
        System.out.println("Where " + KILLS + " kills fell: " + found);
        assertThat(server.metrics()).contains("mullion_rollups_stored_rows{name=\"hourly\"} 9600");
        loseTheSource();
        assumeTrue(Files.exists(PRLIMIT), "prlimit makes the disk seem full");
        fillTheDisk();
    }

    /** Tells how far the cascade had come. */
    private String killDuringRefresh(Random random) throws Exception {
        change();
        long started = System.nanoTime();
        refreshAndCheck();
        long usual = System.nanoTime() - started;
        change();
        ExecutorService threads = Executors.newCachedThreadPool();
        AtomicBoolean killed = new AtomicBoolean();
        try {
            Future<?> reading = threads.submit(() -> untilKilled(killed, () -> {
                while (!killed.get()) {
                    assertThat(generationOf("hourly")).isBetween(generation - 1, generation);
                    assertThat(generationOf("daily")).isBetween(generation - 1, generation);
                }
            }));
            Future<?> refreshing =
                    threads.submit(() -> untilKilled(killed, () -> server.run("REFRESH ROLLUP hourly CASCADE")));
            // The reader slows it down.
            TimeUnit.NANOSECONDS.sleep(random.nextLong(usual * 3 / 2));
            killed.set(true);
            server.kill();
            reading.get();
            refreshing.get();
        } finally {
            threads.shutdownNow();
        }
        server.start();
        int hourly = generationOf("hourly");
        int daily = generationOf("daily");
        assertThat(hourly).isBetween(generation - 1, generation);
        assertThat(daily).isBetween(generation - 1, hourly);
        assertThat(generationOf("daily_live")).isEqualTo(generation);
        refreshAndCheck();
        return hourly < generation ? "before the first commit" : daily < generation ? "between the two" : "after both";
    }

    private void loseTheSource() throws SQLException {
        change();
        Runnable reconnect = KillableServer.cutOff(db);
        failsAndKeepsTheOldRows("SOURCE_");
        reconnect.run();
        refreshAndCheck();
    }

    /** Past a limit on the size of files, a write fails as it does on a full disk. */
    private void fillTheDisk() throws Exception {
        change();
        limitFiles("4096");
        failsAndKeepsTheOldRows("STORE_FAILED");
        limitFiles("unlimited");
        refreshAndCheck();
        server.kill();
        server.start();
        assertThat(generationOf("daily")).isEqualTo(generation);
        Launched second = Launched.run(Launched.builder(
                folder, List.of(Launched.MULLION.toString(), "run", "--config", "mullion.yaml", "-e", "SHOW ROLLUPS")));
        assertThat(second.err()).contains("STORE_IN_USE", "process " + server.pid());
    }

    private void failsAndKeepsTheOldRows(String code) throws SQLException {
        assertThatThrownBy(() -> server.run("REFRESH ROLLUPS")).hasMessageContaining(code);
        assertThat(generationOf("hourly")).isEqualTo(generation - 1);
        assertThat(generationOf("daily")).isEqualTo(generation - 1);
        assertThat(server.run("SELECT last_error FROM system.rollups WHERE name = 'hourly'")
                        .get(0))
                .contains(code);
    }

    private void limitFiles(String bytes) throws IOException, InterruptedException {
        List<String> command =
                List.of(PRLIMIT.toString(), "--pid", Long.toString(server.pid()), "--fsize=" + bytes + ":");
        assertThat(Launched.run(Launched.builder(folder, command)).status()).isZero();
    }

    private void change() {
        generation++;
        db.execute("UPDATE r SET n = " + generation);
    }

    private void refreshAndCheck() throws SQLException {
        server.run("REFRESH ROLLUP hourly CASCADE");
        assertThat(generationOf("hourly")).isEqualTo(generation);
        assertThat(generationOf("daily")).isEqualTo(generation);
    }

    private int generationOf(String rollup) throws SQLException {
        List<String> row = server.run("SELECT min(n), max(n), sum(samples) FROM rollups." + rollup);
        assertThat(row).as(rollup).containsExactly(row.get(0), row.get(0), "9600");
        return Integer.parseInt(row.get(0));
    }

    private interface Work {
        void run() throws SQLException;
    }

    private static Void untilKilled(AtomicBoolean killed, Work work) throws SQLException {
        try {
            work.run();
        } catch (SQLException | RuntimeException failure) {
            if (!killed.get()) {
                throw failure;
            }
        }
        return null;
    }
}
