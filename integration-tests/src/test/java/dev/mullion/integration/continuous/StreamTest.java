package dev.mullion.integration.continuous;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Result;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.server.cli.Main;
import dev.mullion.server.cli.Terminal;
import dev.mullion.server.config.Config;
import dev.mullion.server.endpoint.Endpoint;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A continuous SELECT, through the JDBC driver and the command line. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StreamTest {
    private static final String SUMS = "SET continuous_poll = '20ms'; SET continuous_lateness = '0';"
            + " SELECT k, SUM(n) AS total FROM TUMBLE(APPENDS(TABLE pg.e), 't', '5m') GROUP BY window_end, k";

    @TempDir
    Path folder;

    private TestDatabase database;
    private Path config;
    private Engine engine;
    private Endpoint endpoint;

    @BeforeEach
    void start() throws IOException {
        database = TestDatabases.create("postgresql");
        database.execute("CREATE TABLE e (t timestamp, k int, n int)");
        config = Files.writeString(
                folder.resolve("mullion.yaml"),
                "sources: {pg: {url: '" + database.url() + "', tables: {e: {change_time: t}}}}\n");
        engine = Config.load(config, Map.of()).openEngine();
        endpoint = Endpoint.start(engine, Config.DEFAULT_HOST, 0);
    }

    @AfterEach
    void stop() {
        endpoint.close();
        engine.close();
    }

    @Test
    void aHeartbeatFollowsEachWindow() throws SQLException {
        add(
                "('2025-03-01 12:06', 1, 4), ('2025-03-01 12:01', 2, 2), ('2025-03-01 12:02', 1, 1), ('2025-03-01 12:10', 1, 8)");
        try (Connection connection = DriverManager.getConnection(endpoint.jdbcUrl());
                Statement statement = connection.createStatement()) {
            ResultSet rows = statement.executeQuery("SET heartbeat = true; " + SUMS + " ORDER BY window_end, k DESC");
            assertThat(take(rows, 4)).containsExactly("2 2", "1 1", "null null", "1 4");
            add("('2025-03-01 12:15', 1, 16)");
            assertThat(take(rows, 2)).containsExactly("null null", "1 8");
        }
    }

    @Test
    void aRowThatLooksLikeAHeartbeatIsAnError() throws SQLException {
        add("('2025-03-01 12:01', 1, 1), ('2025-03-01 12:10', 1, 8)");
        try (Connection connection = DriverManager.getConnection(endpoint.jdbcUrl());
                Statement statement = connection.createStatement()) {
            String nulls = SUMS.replace("k, SUM(n) AS total", "NULLIF(k, 1)");
            assertThatThrownBy(() -> statement
                            .executeQuery("SET heartbeat = true; " + nulls)
                            .next())
                    .hasMessageContaining("would be taken for a heartbeat");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theCommandLineShowsAWindowAsItCloses(boolean remote) throws Exception {
        add("('2025-03-01 12:01', 1, 1), ('2025-03-01 12:05', 2, 2)");
        PipedInputStream printed = new PipedInputStream();
        PipedOutputStream out = new PipedOutputStream(printed);
        String[] arguments = {
            "run",
            remote ? "--url" : "--config",
            remote ? endpoint.jdbcUrl() : config.toString(),
            "-e",
            SUMS + " LIMIT 2"
        };
        CompletableFuture<Integer> status = CompletableFuture.supplyAsync(
                () -> Main.run(Terminal.of(InputStream.nullInputStream(), out, out, Map.of()), arguments));
        BufferedReader lines = new BufferedReader(new InputStreamReader(printed, StandardCharsets.UTF_8));
        assertThat(lines.readLine()).isEqualTo(" k  total");
        assertThat(lines.readLine()).contains("─");
        assertThat(lines.readLine()).isEqualTo(" 1      1");
        add("('2025-03-01 12:10', 3, 4)");
        assertThat(lines.readLine()).isEqualTo(" 2      2");
        assertThat(lines.readLine()).isEqualTo("(2 rows)");
        assertThat(status.get()).isZero();
    }

    @Test
    void cancellingWakesAQueryThatWaitsForAWindow() {
        QueryScope scope = new QueryScope();
        Result.Rows rows = (Result.Rows) engine.openSession().execute(SUMS.replace("20ms", "1 day"), List.of(), scope);
        try (BatchStream stream = rows.stream()) {
            CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS).execute(scope::cancel);
            assertThatThrownBy(stream::next).hasMessageContaining("CANCELLED");
        }
    }

    private static List<String> take(ResultSet rows, int count) throws SQLException {
        List<String> taken = new ArrayList<>();
        while (taken.size() < count && rows.next()) {
            taken.add(rows.getString(1) + " " + rows.getString(2));
        }
        return taken;
    }

    private void add(String rows) {
        database.execute("INSERT INTO e VALUES " + rows);
    }
}
