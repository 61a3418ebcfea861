package dev.mullion.integration.benchmark;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A contender behind a JDBC driver, with the driver's default settings. One statement serves all its queries. */
final class JdbcClient implements Client {
    private final ExecutorService thread = Executors.newCachedThreadPool();
    private final Connection connection;
    private final Map<String, String> tables;
    private Statement statement;

    /**
     * @param tables the query that stands for each table which the connection does not find by its bare name
     * @param setup statements to run first
     */
    JdbcClient(String url, Map<String, String> tables, String... setup) {
        this.tables = tables;
        try {
            connection = DriverManager.getConnection(url);
            statement = connection.createStatement();
            for (String sql : setup) {
                statement.execute(sql);
            }
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    @Override
    public Run run(String query, Duration cap) {
        String text = Client.define(tables, query);
        Statement running = statement;
        return Client.within(thread, cap, () -> Run.of(running, text), this::stop);
    }

    /** Avatica's driver tells the server only of the closing. */
    private void stop() {
        try {
            statement.cancel();
            statement.close();
            statement = connection.createStatement();
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
        try {
            connection.close();
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
