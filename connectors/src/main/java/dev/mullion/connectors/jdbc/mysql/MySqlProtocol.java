package dev.mullion.connectors.jdbc.mysql;

import com.google.common.collect.MapMaker;
import dev.mullion.connectors.jdbc.driver.DeclarationQueries;
import dev.mullion.connectors.jdbc.driver.Driver;
import dev.mullion.connectors.jdbc.driver.JdbcCatalog;
import dev.mullion.connectors.jdbc.driver.SessionSetup;
import dev.mullion.connectors.jdbc.driver.UnfitValue;
import dev.mullion.connectors.jdbc.driver.ValueReader;
import dev.mullion.connectors.jdbc.driver.ValueReaders;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.source.SnapshotSharing;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** What MySQL's and MariaDB's drivers share: a database is a schema, and a result is read to its end or killed. */
abstract class MySqlProtocol implements Driver {
    private static final Set<String> SYSTEM_DATABASES =
            Set.of("information_schema", "mysql", "performance_schema", "sys");

    private static final Pattern QUOTED = Pattern.compile("'([^']*)' cannot be decoded");

    /** What tells the server's session of a number from that of any other server. */
    private static final String SESSION =
            "SELECT ID, CONCAT_WS(' ', @@hostname, @@port, @@server_id, @@datadir, HOST) FROM information_schema.PROCESSLIST WHERE ID = ";

    /** A balancer may hand a new connection to any of its servers. */
    private static final int KILL_ATTEMPTS = 8;

    private static final int PACKET_OVERFLOW = 1301;

    private final Map<Connection, Session> sessions = new MapMaker().weakKeys().makeMap();

    private record Session(long id, String identity) {}

    abstract Connection open() throws SQLException;

    @Override
    public Connection connect() throws SQLException {
        Connection connection = open();
        session(connection, "CONNECTION_ID()").ifPresent(found -> sessions.put(connection, found));
        return connection;
    }

    @Override
    public JdbcCatalog metadata() {
        return new Databases();
    }

    @Override
    public ValueReader reader(ResultSetMetaData result, int column, RelDataType type) throws SQLException {
        int jdbcType = result.getColumnType(column);
        Kind kind = Kind.of(type);
        if (kind.carrier() == Carrier.TEXT || kind == Kind.BINARY) {
            return ValueReaders.standard(jdbcType, column, type);
        }
        return switch (jdbcType) {
            case java.sql.Types.DATE, java.sql.Types.TIMESTAMP ->
                ValueReaders.converting(rows -> moment(rows, column), type);
            // A TIME may be negative or longer than a day, which the drivers' own classes would wrap around.
            case java.sql.Types.TIME -> ValueReaders.converting(rows -> rows.getString(column), type);
            default -> ValueReaders.standard(jdbcType, column, type);
        };
    }

    /** The server notices a closed socket only when it next writes, so it is told through another connection. */
    @Override
    public void stop(Connection connection, Statement statement) throws SQLException {
        Session ours = sessions.remove(connection);
        try {
            for (int attempt = 0; ours != null && attempt < KILL_ATTEMPTS; attempt++) {
                try (Connection other = open()) {
                    if (session(other, Long.toString(ours.id)).equals(Optional.of(ours))) {
                        SessionSetup.run(other, List.of("KILL " + ours.id));
                        return;
                    }
                }
            }
        } finally {
            connection.abort(Runnable::run);
        }
    }

    /** CONCAT, REPLACE and CONVERT give NULL for a result that is too long. */
    @Override
    public void checkWarnings(Statement statement) throws SQLException {
        for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            if (warning.getErrorCode() == PACKET_OVERFLOW) {
                throw ErrorCode.LIMIT_EXCEEDED.error(
                        "a text is longer than the server's max_allowed_packet; raise that, or SET pushdown = 'never'");
            }
        }
    }

    /** Empty if there is none, or the server does not tell. */
    private static Optional<Session> session(Connection connection, String id) {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(SESSION + id)) {
            return row.next() ? Optional.of(new Session(row.getLong(1), row.getString(2))) : Optional.empty();
        } catch (SQLException untold) {
            return Optional.empty();
        }
    }

    @Override
    public boolean drainsOnClose() {
        return true;
    }

    @Override
    public SnapshotSharing sharing() {
        return SnapshotSharing.ONE_CONNECTION;
    }

    @Override
    public List<String> beginSnapshot() {
        return List.of("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", "START TRANSACTION WITH CONSISTENT SNAPSHOT");
    }

    /** Null for the zero date. One with only its month or day zero is in no calendar. */
    private static @Nullable LocalDateTime moment(ResultSet rows, int column) throws SQLException {
        try {
            return rows.getObject(column, LocalDateTime.class);
        } catch (DateTimeException zeroMonthOrDay) {
            throw new UnfitValue(rows.getString(column));
        } catch (SQLDataException undecodable) {
            // MariaDB's driver gives the value only in its message.
            Matcher value = QUOTED.matcher(String.valueOf(undecodable.getMessage()));
            if (value.find()) {
                throw new UnfitValue(value.group(1));
            }
            throw undecodable;
        }
    }

    private static final class Databases extends JdbcCatalog {
        @Override
        public String defaultSchema(Connection connection) throws SQLException {
            return Objects.requireNonNullElse(connection.getCatalog(), "");
        }

        @Override
        public List<String> schemas(Connection connection) throws SQLException {
            try (ResultSet rows = connection.getMetaData().getCatalogs()) {
                List<String> names = new ArrayList<>();
                while (rows.next()) {
                    names.add(rows.getString(1));
                }
                return Each.filter(names, name -> !SYSTEM_DATABASES.contains(name));
            }
        }

        @Override
        protected String catalogOf(Connection connection, String schema) {
            return schema;
        }
    }

    @Override
    public Optional<DeclarationQueries> declarationQueries() {
        return Optional.of(new DeclarationQueries("""
SELECT u.table_schema, u.table_name, CONCAT(u.constraint_name, u.referenced_table_name IS NULL), NULLIF(u.constraint_name, 'PRIMARY'),
  CASE WHEN u.referenced_table_name IS NOT NULL THEN 'F' WHEN u.constraint_name = 'PRIMARY' THEN 'P' ELSE 'U' END,
  u.column_name, u.referenced_table_schema, u.referenced_table_name, u.referenced_column_name, r.update_rule, r.delete_rule
FROM information_schema.key_column_usage u LEFT JOIN information_schema.referential_constraints r
  ON r.constraint_schema = u.constraint_schema AND r.table_name = u.table_name AND r.constraint_name = u.constraint_name
WHERE u.table_schema NOT IN ('mysql', 'sys', 'performance_schema') ORDER BY u.ordinal_position""", """
SELECT table_schema, table_name, NULL, table_comment FROM information_schema.tables
WHERE table_type = 'BASE TABLE' AND table_comment <> '' AND table_schema NOT IN ('mysql', 'sys', 'performance_schema')
UNION ALL SELECT table_schema, table_name, column_name, column_comment FROM information_schema.columns
WHERE column_comment <> '' AND table_schema NOT IN ('mysql', 'sys', 'performance_schema')"""));
    }
}
