package dev.mullion.connectors.jdbc;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.jdbc.driver.Driver;
import dev.mullion.connectors.jdbc.driver.Drivers;
import dev.mullion.connectors.jdbc.write.Writable;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.vendor.Dialects;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.source.Planning;
import dev.mullion.engine.source.QueryScope;
import dev.mullion.engine.source.SourceDescription;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A database that has been reached: what it turned out to be, and its connections.
 *
 * @param description its profile is the only one that plans are written by
 */
record Database(
        Driver driver,
        Dialect dialect,
        SourceDescription description,
        String defaultSchema,
        Pool pool,
        Failures failures) {
    private static final Pattern VERSION = Pattern.compile("\\d+(?:\\.\\d+)+|^\\d+");

    /** Something to do on a connection. */
    @FunctionalInterface
    interface Work<T> {
        T on(Connection connection) throws SQLException;
    }

    /** Makes one attempt to connect. */
    static Database reach(SourceConfig config, Optional<Dialect> given) {
        Failures failures = new Failures(config);
        Connection connection = null;
        try {
            Driver driver = Drivers.of(config);
            connection = driver.connect();
            DatabaseMetaData server = connection.getMetaData();
            String product = server.getDatabaseProductName();
            Dialect dialect = dialect(given, product, server.getDatabaseProductVersion());
            Version version = driver.version(server);
            Profile profile = config.profile(dialect, version).disabling(driver.disabled(connection));
            Matcher number = VERSION.matcher(server.getDatabaseProductVersion());
            SourceDescription description = new SourceDescription(
                    product + " " + (number.find() ? number.group() : server.getDatabaseMajorVersion()), profile);
            String schema = driver.metadata().defaultSchema(connection);
            List<String> setup = dialect.sessionSetup(version);
            prepare(connection, setup);
            Pool pool = new Pool(config, connection, () -> another(driver, setup, failures));
            return new Database(driver, dialect, description, schema, pool, failures);
        } catch (SQLException | RuntimeException failure) {
            throw abandon(connection, failures, failure);
        }
    }

    /** The same database, with more features kept in the engine. */
    Database disabling(Map<String, String> features) {
        SourceDescription narrowed =
                new SourceDescription(description.product(), profile().disabling(features));
        return new Database(driver, dialect, narrowed, defaultSchema, pool, failures);
    }

    /** Opens a connection that may write, in a transaction. */
    Connection connectToWrite() {
        Connection connection = null;
        try {
            connection = Drivers.connectToWrite(driver);
            prepare(connection, Writable.setup(dialect, profile().version()));
            connection.setAutoCommit(false);
            return connection;
        } catch (SQLException | RuntimeException failure) {
            throw abandon(connection, failures, failure);
        }
    }

    Profile profile() {
        return description.profile();
    }

    /** Does a short piece of work, such as reading the catalog. It stops with the planning that asked for it. */
    <T> T call(Work<T> work) {
        QueryScope scope = Planning.scope().orElseGet(QueryScope::new);
        Pool.Lease lease = pool.lease(scope);
        T result;
        QueryScope.Registration onCancel = scope.onCancel(() -> abort(lease.connection()));
        try (onCancel) {
            result = work.on(lease.connection());
        } catch (SQLException | RuntimeException failure) {
            lease.discard();
            scope.check();
            throw failures.failed(dialect, failure);
        }
        if (scope.reason().isPresent()) {
            lease.discard();
        } else {
            lease.giveBack();
        }
        return result;
    }

    /** The catalog's statements are the driver's own, so only closing the socket stops one. */
    private static void abort(Connection connection) {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException embedded) {
            LoggerFactory.getLogger(Database.class)
                    .debug("A connection could not be aborted: SQLSTATE {}", embedded.getSQLState());
        }
    }

    private static Dialect dialect(Optional<Dialect> given, String product, String productVersion) {
        return given.or(() -> Dialects.recognizing(product, productVersion))
                .orElseThrow(() -> new MullionException(
                        ErrorCode.CONFIG,
                        "the server is " + product
                                + ", which has no dialect; give the source dialect: with the one it speaks, of "
                                + Dialects.all().stream().map(Dialect::name).collect(Collectors.joining(", "))));
    }

    private static Connection another(Driver driver, List<String> setup, Failures failures) {
        Connection connection = null;
        try {
            connection = driver.connect();
            prepare(connection, setup);
            return connection;
        } catch (SQLException | RuntimeException failure) {
            throw abandon(connection, failures, failure);
        }
    }

    private static void prepare(Connection connection, List<String> setup) throws SQLException {
        for (String sql : setup) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
            }
        }
        // A rollback would take the settings with it.
        if (!connection.getAutoCommit()) {
            connection.commit();
        }
    }

    private static MullionException abandon(@Nullable Connection connection, Failures failures, Exception failure) {
        if (connection != null) {
            Pool.closeQuietly(connection);
        }
        return failures.unreachable(failure);
    }
}
