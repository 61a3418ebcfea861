package dev.mullion.integration.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A server that is killed, and loses its source and its sink, while two continuous queries write a backlog window by
 * window. -Dmullion.continuous.kills=50 is the long run.
 */
class ContinuousCrashIT {
    private static final int KILLS = Integer.getInteger("mullion.continuous.kills", 2);
    private static final int BACKLOG = 25;
    private static final int DEVICES = 5;
    private static final List<String> SINKS = List.of("out", "local");
    private static final String SUMS =
            "SELECT window_end, device, count(*) AS samples, sum(n) AS total FROM TUMBLE(%s, 't', '1 minute') GROUP BY 1, 2";

    @TempDir
    Path folder;

    private KillableServer server;
    private TestDatabase source;

    /** How many windows have rows; the last of them is open. */
    private int windows;

    @AfterEach
    void stop() throws InterruptedException {
        if (server != null) {
            server.kill();
        }
    }

    @Test
    void everyClosedWindowIsWrittenOnce() throws Exception {
        source = TestDatabases.create("postgresql");
        TestDatabase sink = TestDatabases.create("postgresql");
        source.execute("CREATE TABLE r (t timestamp, device int, n int)", "CREATE INDEX ON r (t)");
        Files.writeString(
                folder.resolve("mullion.yaml"),
                "sources: {pg: {url: '" + source.url() + "', change_time: t}, out: {url: '" + sink.url()
                        + "', writable: true}}\n");
        server = new KillableServer(folder);
        server.start();
        for (String name : SINKS) {
            server.run("CREATE CONTINUOUS QUERY " + name + " WITH (poll = '10ms', lateness = '0', step_rows = '1') AS"
                    + " INSERT INTO " + name + ".sums " + SUMS.formatted("APPENDS(TABLE pg.r)"));
        }
        Random random = new Random(Long.getLong("mullion.continuous.seed", 1));
        int midway = 0;
        for (int kill = 0; kill < KILLS; kill++) {
            int before = addBacklog();
            await("min(\"rows\") > " + before * DEVICES + " AND count(\"rows\") = 2");
            if (kill % 10 < 2) {
                cutOff(kill % 10 == 0 ? source : sink);
            }
            TimeUnit.MICROSECONDS.sleep(random.nextInt(200_000));
            midway += written() < windows - 1 ? 1 : 0;
            server.kill();
            server.start();
        }
        System.out.println(
                midway + " of " + KILLS + " kills fell with windows still to write; " + windows + " windows");
        await("min(\"rows\") >= " + (windows - 1) * DEVICES + " AND count(\"rows\") = 2");
        String batch =
                "SELECT * FROM (" + SUMS.formatted("TABLE pg.r") + ") WHERE window_end < (SELECT max(t) FROM pg.r)";
        for (String name : SINKS) {
            String rows = "SELECT * FROM " + name + ".sums";
            assertThat(server.run(batch + " EXCEPT ALL " + rows))
                    .as("missing in %s", name)
                    .isEmpty();
            assertThat(server.run(rows + " EXCEPT ALL " + batch))
                    .as("extra in %s", name)
                    .isEmpty();
            assertThat(server.metrics())
                    .contains("mullion_continuous_queries_rows{name=\"" + name + "\"} " + (windows - 1) * DEVICES)
                    .contains("mullion_continuous_queries_late_rows{name=\"" + name + "\"} 0");
        }
    }

    private void cutOff(TestDatabase database) throws SQLException, InterruptedException {
        Runnable reconnect = KillableServer.cutOff(database);
        if (!database.equals(source)) {
            addBacklog();
        }
        await("count(*) FILTER (WHERE state = 'retrying' AND last_error LIKE '%SOURCE%') > 0");
        reconnect.run();
        await("count(last_error) = 0");
        addBacklog();
    }

    /** Adds windows until so many wait for the query that is ahead, and tells how many that one has written. */
    private int addBacklog() throws SQLException, InterruptedException {
        await("count(\"rows\") = 2");
        int written = written();
        int wanted = Math.max(windows, written + BACKLOG);
        source.execute("INSERT INTO r SELECT timestamp '2025-03-01' + i * interval '3 seconds', i % " + DEVICES
                + ", i FROM generate_series(" + windows * 20 + ", " + (wanted * 20 - 1) + ") i");
        windows = wanted;
        return written;
    }

    private int written() throws SQLException {
        return Integer.parseInt(server.run("SELECT max(\"rows\") FROM system.continuous_queries")
                        .get(0))
                / DEVICES;
    }

    private void await(String condition) throws SQLException, InterruptedException {
        Instant giveUp = Instant.now().plusSeconds(120);
        String query = "SELECT " + condition + ", max(last_error) FROM system.continuous_queries";
        for (List<String> row = server.run(query); !"true".equals(row.get(0)); row = server.run(query)) {
            assertThat(Instant.now()).as("waiting for %s: %s", condition, row).isBefore(giveUp);
            TimeUnit.MILLISECONDS.sleep(30);
        }
    }
}
