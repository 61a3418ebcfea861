package dev.mullion.connectors.jdbc.trino;

import dev.mullion.connectors.jdbc.driver.Driver;
import dev.mullion.connectors.jdbc.driver.JdbcAddress;
import dev.mullion.connectors.jdbc.driver.JdbcCatalog;
import dev.mullion.connectors.jdbc.driver.ResultOutput;
import dev.mullion.connectors.jdbc.driver.ResultSetCursor;
import dev.mullion.connectors.jdbc.driver.RowCursor;
import dev.mullion.connectors.jdbc.driver.ValueReader;
import dev.mullion.connectors.jdbc.driver.ValueReaders;
import dev.mullion.dialects.capability.Version;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.plan.type.Carrier;
import io.trino.jdbc.TrinoConnection;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Trino's driver. A connection is only an HTTP client, and its URL names the catalog whose tables are the source's. */
public record TrinoDriver(JdbcAddress address) implements Driver {
    private static final Pattern RELEASE = Pattern.compile("\\d{3,4}");

    @Override
    public Connection connect() throws SQLException {
        Map<String, String> settings = new HashMap<>(Map.of("source", "Mullion", "timezone", "UTC"));
        // It refuses a setting that is given twice.
        settings.keySet().removeIf(key -> address.url().matches("(?s).*[?&]" + key + "=.*"));
        Connection connection = address.connect("io.trino.jdbc.TrinoDriver", address.url(), settings);
        // Its PostgreSQL connector would pass a LIKE on, to a server that takes a backslash for an escape.
        connection.unwrap(TrinoConnection.class).setSessionProperty("complex_expression_pushdown", "false");
        return connection;
    }

    /** The driver gives 0 for a build such as {@code 434-e.1}. One with no number is taken for the newest. */
    @Override
    public Version version(DatabaseMetaData server) throws SQLException {
        Matcher number = RELEASE.matcher(server.getDatabaseProductVersion());
        return number.lookingAt() ? new Version(Integer.parseInt(number.group()), 0) : Version.LATEST;
    }

    @Override
    public JdbcCatalog metadata() {
        return new Catalog();
    }

    @Override
    public Statement statement(Connection connection, boolean few) throws SQLException {
        return connection.createStatement();
    }

    /** A query that fails while it is planned may give a result of no columns, whose first row raises the error. */
    @Override
    public RowCursor execute(Connection connection, Statement statement, String query, List<ResultOutput> outputs)
            throws SQLException {
        ResultSet rows = statement.executeQuery(query);
        if (rows.getMetaData().getColumnCount() == 0) {
            rows.next();
        }
        return new ResultSetCursor(this, rows, outputs);
    }

    /** Its own classes for times go through the JVM's zone and calendar. Every instant is read or written in UTC. */
    @Override
    public ValueReader reader(ResultSetMetaData result, int column, RelDataType type) throws SQLException {
        return switch (Carrier.of(type)) {
            case DATE, TIME, TIMESTAMP, INSTANT ->
                ValueReaders.converting(rows -> withoutZone(rows.getString(column)), type);
            case BOOLEAN, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE, TEXT, BINARY ->
                Driver.super.reader(result, column, type);
        };
    }

    private static @Nullable String withoutZone(@Nullable String time) {
        return time != null && time.endsWith(" UTC") ? time.substring(0, time.length() - " UTC".length()) : time;
    }

    private static final class Catalog extends JdbcCatalog {
        @Override
        public List<String> schemas(Connection connection) throws SQLException {
            catalogOf(connection, "");
            return super.schemas(connection);
        }

        /** Its rows are a column's name, size, distinct values, share of NULLs, the table's rows, and the extremes. */
        @Override
        public Optional<Measured> measured(Connection connection, String table) throws SQLException {
            try (Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery("SHOW STATS FOR " + table)) {
                OptionalLong count = OptionalLong.empty();
                List<List<String>> columns = new ArrayList<>();
                while (rows.next()) {
                    if (rows.getString(1) != null) {
                        columns.add(List.of(
                                rows.getString(1), text(rows, 3), text(rows, 4), text(rows, 6) + "," + text(rows, 7)));
                    } else if (rows.getObject(5) != null) {
                        count = OptionalLong.of((long) rows.getDouble(5));
                    }
                }
                return Optional.of(new Measured(count, columns));
            }
        }

        /** With no catalog, the driver would list the tables of all as if they were one's. */
        @Override
        protected String catalogOf(Connection connection, String schema) throws SQLException {
            String catalog = connection.getCatalog();
            if (catalog == null) {
                throw ErrorCode.CONFIG.error(
                        "the url of a Trino source names its catalog, and may name a schema: jdbc:trino://host:8080/catalog/schema");
            }
            return catalog;
        }

        private static String text(ResultSet rows, int column) throws SQLException {
            return Objects.requireNonNullElse(rows.getString(column), "");
        }
    }
}
