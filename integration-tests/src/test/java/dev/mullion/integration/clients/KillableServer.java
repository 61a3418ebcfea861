package dev.mullion.integration.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** {@code mullion serve} on the {@code mullion.yaml} of a folder, to be killed and started again. */
final class KillableServer {
    private final Path folder;
    private Process process;
    private String url;

    KillableServer(Path folder) {
        this.folder = folder;
    }

    /** Has a PostgreSQL database end its connections and refuse new ones, until the action that is returned is run. */
    static Runnable cutOff(TestDatabase database) {
        String name = database.url().replaceFirst(".*/(\\w+)\\?.*", "$1");
        TestDatabase other = TestDatabases.create("postgresql");
        other.execute(
                "ALTER DATABASE " + name + " ALLOW_CONNECTIONS false",
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '" + name + "'");
        return () -> other.execute("ALTER DATABASE " + name + " ALLOW_CONNECTIONS true");
    }

    void start() throws IOException {
        process = Launched.builder(
                        folder,
                        List.of(Launched.MULLION.toString(), "serve", "--config", "mullion.yaml", "--port", "0"))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        BufferedReader output = process.inputReader(StandardCharsets.UTF_8);
        String ready = output.readLine();
        assertThat(ready).startsWith("Mullion is ready at ");
        url = ready.substring(ready.indexOf("jdbc:"));
    }

    /** As {@code kill -9}. */
    void kill() throws InterruptedException {
        if (process != null) {
            process.destroyForcibly().waitFor();
        }
    }

    long pid() {
        return process.pid();
    }

    String metrics() throws IOException {
        try (InputStream page = URI.create(url.replaceFirst(".*url=([^;]*).*", "$1/metrics"))
                .toURL()
                .openStream()) {
            return new String(page.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    /** The first row, if there is one. */
    List<String> run(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            List<String> row = new ArrayList<>();
            if (statement.execute(sql) && statement.getResultSet().next()) {
                for (int column = 1;
                        column <= statement.getResultSet().getMetaData().getColumnCount();
                        column++) {
                    row.add(statement.getResultSet().getString(column));
                }
            }
            return row;
        }
    }
}
