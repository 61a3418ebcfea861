package dev.mullion.connectors.jdbc;

import dev.mullion.connectors.jdbc.driver.Driver;
import dev.mullion.connectors.jdbc.driver.SessionSetup;
import dev.mullion.engine.error.MullionException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts pools on one database, whose connections have the given settings. */
record Pools(String source, Driver driver, JdbcFailures failures) {
    Pool start(int size, List<String> settings, boolean toWrite) {
        Connection first = null;
        try {
            first = connect(toWrite);
            return start(size, first, settings, toWrite);
        } catch (SQLException | RuntimeException failure) {
            throw abandon(first, failures, failure);
        }
    }

    Pool start(int size, Connection first, List<String> settings, boolean toWrite) throws SQLException {
        SessionSetup setup = driver.setup(first, settings);
        prepare(first, setup, toWrite);
        return new Pool(source, size, first, () -> another(setup, toWrite), setup);
    }

    static MullionException abandon(@Nullable Connection connection, JdbcFailures failures, Exception failure) {
        if (connection != null) {
            Pool.closeQuietly(connection);
        }
        return failures.unreachable(failure);
    }

    private Connection another(SessionSetup setup, boolean toWrite) {
        Connection connection = null;
        try {
            connection = connect(toWrite);
            prepare(connection, setup, toWrite);
            return connection;
        } catch (SQLException | RuntimeException failure) {
            throw abandon(connection, failures, failure);
        }
    }

    private Connection connect(boolean toWrite) throws SQLException {
        return toWrite ? driver.connectToWrite() : driver.connect();
    }

    private static void prepare(Connection connection, SessionSetup setup, boolean toWrite) throws SQLException {
        setup.beginSession(connection);
        if (toWrite) {
            connection.setAutoCommit(false);
        }
    }
}
