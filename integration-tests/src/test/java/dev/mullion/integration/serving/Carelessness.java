package dev.mullion.integration.serving;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGStatement;

/** The ways in which one user could take a server from the others. Each goes on until it is refused. */
enum Carelessness {
    OPEN_RESULTS("SELECT id, repeat(label, 900) FROM pg.ticks WHERE id <= 800") {
        @Override
        void indulge(Connection connection, String query) throws SQLException {
            // With a transaction and a fetch size, PostgreSQL's driver leaves the rest of a result on the server.
            connection.setAutoCommit(!Sql.isPostgres(connection));
            for (int count = 0; count < 2_000; count++) {
                Statement statement = connection.createStatement();
                statement.setFetchSize(1);
                statement.executeQuery(query).next();
            }
        }
    },
    LONG_STATEMENTS("SELECT length('" + "x".repeat(900_000) + "') + ") {
        @Override
        void indulge(Connection connection, String query) throws SQLException {
            for (int count = 0; count < 400; count++) {
                PreparedStatement statement = connection.prepareStatement(query + count);
                if (Sql.isPostgres(connection)) {
                    statement.unwrap(PGStatement.class).setPrepareThreshold(1);
                    statement.execute();
                }
            }
        }
    },
    DEFINITIONS(" := σ label = '" + "x".repeat(900_000) + "' (pg.ticks)") {
        @Override
        void indulge(Connection connection, String query) throws SQLException {
            for (int count = 0; count < 400; count++) {
                Sql.rows(connection, "D" + count + query);
            }
        }
    },
    REPEATED("SELECT length(repeat('x', 2000000000))"),
    PADDED("SELECT length(lpad(label, 200000000, 'x')) FROM pg.ticks"),
    WIDE_ROWS("SELECT max(length(repeat(label, 900000))) FROM pg.ticks"),
    DOUBLED("WITH RECURSIVE t(s) AS (SELECT 'x' UNION ALL SELECT s || s FROM t) SELECT max(length(s)) FROM t"),
    REPLACED("SELECT length(replace(repeat('x', 3000 + id), 'x', repeat('y', 30000))) FROM pg.ticks");

    private final String text;

    Carelessness(String text) {
        this.text = text;
    }

    void indulge(Connection connection, String query) throws SQLException {
        Sql.rows(connection, query);
    }

    /** The server's message, with all that was opened left open. */
    String refusal(Connection connection) {
        try {
            indulge(connection, text);
            return "it was never refused";
        } catch (SQLException | RuntimeException refused) {
            return Sql.said(refused);
        }
    }
}
