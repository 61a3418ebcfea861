package dev.mullion.connectors.jdbc.driver;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The statements that give connections their settings: once for each, or where sessions are not ours, for each transaction. */
public record SessionSetup(List<String> session, List<String> transaction) {
    public void beginSession(Connection connection) throws SQLException {
        run(connection, session);
        // A rollback would take the settings with it.
        if (!connection.getAutoCommit()) {
            connection.commit();
        }
    }

    public void beginTransaction(Connection connection) throws SQLException {
        run(connection, transaction);
    }

    public static void run(Connection connection, List<String> statements) throws SQLException {
        for (String sql : statements) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
            }
        }
    }
}
