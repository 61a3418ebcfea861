package dev.mullion.connectors.jdbc;

import com.google.common.reflect.Reflection;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.mullion.connectors.jdbc.driver.SessionSetup;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Some of a source's connections, opened as they are needed. */
final class Pool implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Pool.class);

    /** HikariCP's shortest wait. It keeps trying a server that is down, so we wait in slices and look between them. */
    private static final int SLICE_MILLIS = 250;

    /** Many servers allow few connections, so what a burst has opened is not kept for long. */
    private static final Duration IDLE = Duration.ofSeconds(20);

    /** HikariCP tests no connection that was used in the last half second, but what broke one may have broken all. */
    private static final Duration SUSPICION = Duration.ofSeconds(1);

    private static final int TEST_SECONDS = 2;

    private final String source;
    private final SessionSetup setup;
    private final HikariDataSource connections;
    private final AtomicReference<@Nullable Connection> first;
    private final AtomicReference<@Nullable MullionException> lastFailure = new AtomicReference<>();
    private volatile long trustedFrom = System.nanoTime();

    /**
     * Starts a pool.
     *
     * @param opened a connection to begin with, whose settings are those of all
     * @param opener opens another, or throws an error that is fit to show
     */
    Pool(String source, int size, Connection opened, Supplier<Connection> opener, SessionSetup setup)
            throws SQLException {
        this.source = source;
        this.setup = setup;
        first = new AtomicReference<>(opened);
        HikariConfig settings = new HikariConfig();
        settings.setPoolName("source-" + source);
        settings.setDataSource(opening(opener));
        settings.setMaximumPoolSize(size);
        settings.setMinimumIdle(0);
        settings.setIdleTimeout(IDLE.toMillis());
        settings.setConnectionTimeout(SLICE_MILLIS);
        settings.setInitializationFailTimeout(-1);
        settings.setAutoCommit(opened.getAutoCommit());
        settings.setReadOnly(opened.isReadOnly());
        connections = new HikariDataSource(settings);
    }

    private final class Pooled implements Lease {
        private final Connection pooled;
        private final Connection own;

        Pooled(Connection pooled) throws SQLException {
            this.pooled = pooled;
            this.own = pooled.unwrap(Connection.class);
        }

        @Override
        public Connection connection() {
            return own;
        }

        @Override
        public void giveBack() {
            try {
                if (!own.getAutoCommit()) {
                    own.rollback();
                }
                pooled.close();
            } catch (SQLException broken) {
                discard();
            }
        }

        @Override
        public void discard() {
            trustedFrom = System.nanoTime() + SUSPICION.toNanos();
            connections.evictConnection(pooled);
        }

        private boolean begins() {
            try {
                boolean sound = System.nanoTime() - trustedFrom >= 0 || own.isValid(TEST_SECONDS);
                if (sound) {
                    setup.beginTransaction(own);
                }
                return sound;
            } catch (SQLException broken) {
                return false;
            }
        }
    }

    SessionSetup setup() {
        return setup;
    }

    /** Waits for a connection until the query is cancelled, or an attempt to open one fails. */
    Lease lease(QueryScope scope) {
        MullionException earlier = lastFailure.get();
        while (true) {
            scope.check();
            try {
                Pooled lease = new Pooled(connections.getConnection());
                if (lease.begins()) {
                    return lease;
                }
                lease.discard();
            } catch (SQLTransientConnectionException none) {
                MullionException latest = lastFailure.get();
                if (latest != null && !latest.equals(earlier)) {
                    throw latest;
                }
            } catch (SQLException closedOrInterrupted) {
                scope.check();
                throw ErrorCode.CANCELLED.error("the wait for source " + source + " was stopped");
            }
        }
    }

    /** A connection that the caller can do without, if one is at hand or opens quickly. */
    Optional<Lease> spare() {
        try {
            Pooled lease = new Pooled(connections.getConnection());
            if (lease.begins()) {
                return Optional.of(lease);
            }
            lease.discard();
            return Optional.empty();
        } catch (SQLException none) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        connections.close();
        Connection unused = first.getAndSet(null);
        if (unused != null) {
            closeQuietly(unused);
        }
    }

    /** For a connection whose work has already succeeded or been reported as failed. */
    static void closeQuietly(Connection connection) {
        try {
            connection.close();
        } catch (SQLException failure) {
            LOG.debug("A connection did not close cleanly: SQLSTATE {}", failure.getSQLState());
        }
    }

    /** Keeps the URL and the login from HikariCP, which logs what it is given. It needs nothing else of a data source. */
    private DataSource opening(Supplier<Connection> opener) {
        return Reflection.newProxy(DataSource.class, (_source, method, _arguments) -> switch (method.getName()) {
            case "getConnection" -> open(opener);
            case "getLoginTimeout" -> 0;
            default -> null;
        });
    }

    private Connection open(Supplier<Connection> opener) throws SQLException {
        Connection ready = first.getAndSet(null);
        try {
            return ready == null ? opener.get() : ready;
        } catch (MullionException failure) {
            lastFailure.set(failure);
            throw new SQLException(failure.detail(), failure.code().sqlState(), failure);
        }
    }
}
