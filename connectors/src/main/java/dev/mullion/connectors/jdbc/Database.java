package dev.mullion.connectors.jdbc;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.jdbc.driver.Driver;
import dev.mullion.connectors.jdbc.write.WriteConnection;
import dev.mullion.connectors.jdbc.write.Writing;
import dev.mullion.dialects.Dialects;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.write.SqlWriter;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.plan.Each;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A database that has been reached: what it turned out to be, and its connections.
 *
 * @param description its profile is the only one that plans are written by
 * @param pool {@code pool_size} for queries, and one more so that the catalog never waits for them
 * @param keepers one for each statement whose reads share a snapshot
 */
record Database(
        Driver driver,
        Dialect dialect,
        SourceDescription description,
        String defaultSchema,
        Pool pool,
        LazyPool keepers,
        LazyPool writers,
        JdbcFailures failures) {
    /** Admission bounds them; one that waited for another could wait for ever. */
    private static final int MOST_KEEPERS = 1000;

    private static final Pattern VERSION = Pattern.compile("\\d+(?:\\.\\d+)+|^\\d+");

    /** Something to do on a connection. */
    @FunctionalInterface
    interface Work<T> {
        T on(Connection connection) throws SQLException;
    }

    /** Makes one attempt to connect. */
    static Database reach(SourceConfig config, Optional<Dialect> given) {
        JdbcFailures failures = new JdbcFailures(config);
        Connection connection = null;
        try {
            Driver driver = Vendors.of(config);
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
            List<String> settings = dialect.sessionSetup(version);
            List<String> writerSettings = new ArrayList<>(settings);
            Vendors.writing(dialect).map(Writing::sessionSetup).ifPresent(writerSettings::addAll);
            String name = config.name();
            int size = config.poolSize() + 1;
            Pools pools = new Pools(name, driver, failures);
            return new Database(
                    driver,
                    dialect,
                    description,
                    schema,
                    pools.start(size, connection, settings, false),
                    new LazyPool(name, () -> pools.start(MOST_KEEPERS, settings, false)),
                    new LazyPool(name, () -> pools.start(size, writerSettings, true)),
                    failures);
        } catch (SQLException | RuntimeException failure) {
            throw Pools.abandon(connection, failures, failure);
        }
    }

    /** The same database, with more features kept in the engine. */
    Database disabling(Map<String, String> features) {
        SourceDescription narrowed =
                new SourceDescription(description.product(), profile().disabling(features));
        return new Database(driver, dialect, narrowed, defaultSchema, pool, keepers, writers, failures);
    }

    /** Lends a connection that may write, in a transaction. */
    WriteConnection lend(QueryScope scope) {
        Pool writing = writers.get();
        Lease lease = writing.lease(scope);
        return new WriteConnection(
                lease.connection(), writing.setup(), scope, failure -> failures.failed(dialect, failure), sound -> {
                    if (sound) {
                        lease.giveBack();
                    } else {
                        lease.discard();
                    }
                });
    }

    void close() {
        writers.close();
        keepers.close();
        pool.close();
    }

    Profile profile() {
        return description.profile();
    }

    SqlWriter writer() {
        return new SqlWriter(dialect, profile());
    }

    /** Does a short piece of work, such as reading the catalog.  */
    <T> T call(QueryScope scope, Work<T> work) {
        Lease lease = pool.lease(scope);
        T result = on(lease, scope, work);
        lease.giveBack();
        return result;
    }

    /** Does the work, or else discards the lease and fails. Its statements may be the driver's own, so only closing the socket stops one. */
    <T> T on(Lease lease, QueryScope scope, Work<T> work) {
        try {
            T result;
            QueryScope.Registration onCancel = scope.onCancel(lease::abort);
            try (onCancel) {
                result = work.on(lease.connection());
            }
            scope.check();
            return result;
        } catch (SQLException | RuntimeException failure) {
            lease.discard();
            scope.check();
            throw failures.failed(dialect, failure);
        }
    }

    private static Dialect dialect(Optional<Dialect> given, String product, String productVersion) {
        return given.or(() -> Dialects.recognizing(product, productVersion))
                .orElseThrow(() -> ErrorCode.CONFIG.error("the server is " + product
                        + ", which has no dialect; give the source dialect: with the one it speaks, of "
                        + Each.text(Dialects.all(), Dialect::name)));
    }
}
