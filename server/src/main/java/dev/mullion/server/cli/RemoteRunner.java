package dev.mullion.server.cli;

import com.google.common.base.Throwables;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.language.parse.ContinuousCommand;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.server.avatica.AvaticaProtocol;
import dev.mullion.server.client.ClientConnection;
import dev.mullion.server.output.Destination;
import dev.mullion.server.output.Heading;
import dev.mullion.server.output.Printer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.apache.calcite.avatica.remote.Driver;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs statements on a server through Avatica's driver, with every value sent as text. */
final class RemoteRunner implements Runner {
    private static final Logger LOG = LoggerFactory.getLogger(RemoteRunner.class);

    private static final Pattern ADDRESS = Pattern.compile(
            "(?:jdbc:avatica:remote:(?:.*;)?url=)?(https?://(?:[\\w.-]+|\\[[\\w:.]+])(?::\\d{1,5})?(?:/[\\w.-]+)*)/?(?:;.*)?");

    /** The driver wraps the server's message in its own, which may quote the statement first. */
    private static final String SERVER_SAID = "Remote driver error: ";

    private static final Pattern ERROR = Pattern.compile("(?s)\\[([A-Z_]+)] (?:line (\\d+), column (\\d+): )?(.*)");
    private static final int ROWS_BETWEEN_FLUSHES = 1024;

    private final String address;
    private final Connection connection;

    private RemoteRunner(String address, Connection connection) {
        this.address = address;
        this.connection = connection;
    }

    /** Connects to an HTTP URL, or to the one inside a JDBC URL, and applies the settings. */
    static RemoteRunner connect(String url, Properties login, List<Map.Entry<String, String>> settings) {
        Matcher parts = ADDRESS.matcher(url);
        if (!parts.matches()) {
            throw ErrorCode.CONFIG.error("--url takes http://HOST:PORT or the JDBC URL that the server printed");
        }
        // The console's address, or a BI tool's, is the one that a user has at hand.
        String address = parts.group(1).replaceFirst("(?<!/)/(admin|millis)$", "");
        String jdbcUrl = "jdbc:avatica:remote:url=" + address + AvaticaProtocol.TEXT_PATH + ";serialization=protobuf";
        try {
            RemoteRunner runner = new RemoteRunner(address, new Driver().connect(jdbcUrl, login));
            runner.apply(settings);
            return runner;
        } catch (SQLException | RuntimeException failure) {
            throw translate(failure, address);
        }
    }

    @Override
    public void run(Statement statement, Destination results, QueryScope scope) throws IOException {
        try (java.sql.Statement remote = connection.createStatement()) {
            // The scope is this statement's alone, and closing the statement again does nothing.
            scope.onCancel(() -> cancel(remote));
            if (remote.execute(textOf(statement))) {
                print(remote.getResultSet(), statement instanceof ContinuousCommand.Select, results, scope);
            }
            ResultSet warnings = remote.executeQuery(ClientConnection.SHOW_WARNINGS);
            while (warnings.next()) {
                results.warn(warnings.getString(1));
            }
        } catch (SQLException | RuntimeException failure) {
            scope.check();
            throw translate(failure, address);
        }
    }

    /** The driver's own cancel never leaves the client. */
    private static void cancel(java.sql.Statement remote) {
        try {
            remote.close();
        } catch (SQLException failure) {
            LOG.debug("The server will expire the statement", failure);
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException failure) {
            LOG.debug("The server will expire the connection", failure);
        }
    }

    private void apply(List<Map.Entry<String, String>> settings) throws SQLException {
        for (Map.Entry<String, String> setting : settings) {
            try (java.sql.Statement remote = connection.createStatement()) {
                remote.execute("\nSET " + setting.getKey() + " = '"
                        + setting.getValue().replace("'", "''") + "'");
            }
        }
    }

    /** One line for EXPLAIN or SET, then the statement where it stood in its script, so errors are off by exactly a line. */
    private static String textOf(Statement statement) {
        if (statement instanceof ContinuousCommand.Select) {
            return "SET heartbeat = true;" + inPlace(statement);
        }
        if (!(statement instanceof Statement.Explain explain)) {
            return inPlace(statement);
        }
        return "EXPLAIN (FORMAT " + (explain.json() ? "JSON" : "TEXT") + (explain.analyze() ? ", ANALYZE" : "")
                + (explain.optimize() ? ", OPTIMIZE" : "") + ")" + inPlace(explain.query());
    }

    private static String inPlace(Statement statement) {
        Position position = statement.position();
        return "\n".repeat(position.line()) + " ".repeat(position.column() - 1) + statement.text();
    }

    private static void print(ResultSet rows, boolean continuous, Destination results, QueryScope scope)
            throws SQLException, IOException {
        ResultSetMetaData columns = rows.getMetaData();
        List<Heading> headings = new ArrayList<>();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            headings.add(new Heading(columns.getColumnLabel(column), columns.getColumnTypeName(column)));
        }
        Printer printer = results.next(
                headings, headings.size() == 1 && AvaticaProtocol.PLAN_TABLE.equals(columns.getTableName(1)));
        for (long count = 1; rows.next(); count++) {
            List<@Nullable String> values = new ArrayList<>(headings.size());
            for (int column = 1; column <= headings.size(); column++) {
                values.add(rows.getString(column));
            }
            boolean heartbeat = continuous && values.stream().allMatch(Objects::isNull);
            if (!heartbeat) {
                printer.row(values);
            }
            if (continuous && !heartbeat) {
                // The driver gives a heartbeat only once the next window has come, so any row may be the last for now.
                printer.catchUp();
            }
            if (continuous || count % ROWS_BETWEEN_FLUSHES == 0) {
                results.flush();
            }
        }
        // Rows that a cancel has cut short must not get their count.
        scope.check();
        printer.end();
    }

    private static MullionException translate(Exception failure, String address) {
        String message = Objects.requireNonNullElse(failure.getMessage(), "");
        if (message.endsWith("got HTTP/401")) {
            return ErrorCode.LOGIN_FAILED.error("the server needs a login; give --user");
        }
        if (Throwables.getCausalChain(failure).stream().anyMatch(SSLException.class::isInstance)) {
            return ErrorCode.SOURCE_UNREACHABLE.causedBy(
                    failure,
                    "no TLS connection to " + address + ": "
                            + Throwables.getRootCause(failure).getMessage()
                            + "; if its certificate is self-signed, give that with --trust");
        }
        int said = message.lastIndexOf(SERVER_SAID);
        Matcher parts = ERROR.matcher(said < 0 ? "" : message.substring(said + SERVER_SAID.length()));
        if (!parts.matches()) {
            return ErrorCode.SOURCE_UNREACHABLE.causedBy(
                    failure,
                    "no answer from a Mullion server at " + address + ": "
                            + Throwables.getRootCause(failure).getMessage());
        }
        ErrorCode code = com.google.common.base.Enums.getIfPresent(ErrorCode.class, parts.group(1))
                .or(ErrorCode.PROTOCOL);
        Position position = parts.group(2) == null
                ? null
                : new Position(Math.max(1, Integer.parseInt(parts.group(2)) - 1), Integer.parseInt(parts.group(3)));
        return code.causedBy(failure, parts.group(4)).at(position);
    }
}
