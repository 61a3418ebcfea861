package dev.mullion.connectors.jdbc.postgresql;

import com.google.common.collect.Iterables;
import dev.mullion.connectors.jdbc.driver.SessionSetup;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.StringJoiner;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a server that speaks PostgreSQL's protocol lets a session do. */
final class PostgreSqlSessions {
    private static final Logger LOG = LoggerFactory.getLogger(PostgreSqlSessions.class);

    /** The server forgets a cancel that comes between planning and running, so it must also notice the closed socket. */
    private static final String WATCH_FOR_LOST_CLIENT = "SET client_connection_check_interval = 500";

    private PostgreSqlSessions() {}

    /**
     * Whether a pooler stands before the server, so that each transaction may run in a session that others use too. A
     * pooler makes up the process id that it gives its client.
     */
    static boolean arePooled(Connection connection) {
        try (Statement statement = connection.createStatement();
                ResultSet process = statement.executeQuery("SELECT pg_backend_pid()")) {
            return !process.next()
                    || process.getLong(1)
                            != connection.unwrap(PGConnection.class).getBackendPID();
        } catch (SQLException unknown) {
            return true;
        }
    }

    /** Leaves out the settings that the server refuses, as an old one or a look-alike may. The zone it must take. */
    static SessionSetup setup(Connection connection, List<String> settings, boolean pooled) throws SQLException {
        StringJoiner accepted = new StringJoiner("; ");
        for (String setting : Iterables.concat(settings, List.of(WATCH_FOR_LOST_CLIENT))) {
            String local = setting.replaceFirst("^SET (default_)?", "SET LOCAL ");
            if (setting.contains("TIME ZONE") || accepts(connection, local)) {
                accepted.add(pooled ? local : setting);
            }
        }
        List<String> all = List.of(accepted.toString());
        return pooled ? new SessionSetup(List.of(), all) : new SessionSetup(all, List.of());
    }

    /** Tries a statement in a transaction of its own, which is undone. */
    static boolean accepts(Connection connection, String sql) throws SQLException {
        connection.rollback();
        try {
            SessionSetup.run(connection, List.of(sql));
            return true;
        } catch (SQLException refused) {
            LOG.debug("The server refuses {}: SQLSTATE {}", sql, refused.getSQLState());
            return false;
        } finally {
            connection.rollback();
        }
    }
}
