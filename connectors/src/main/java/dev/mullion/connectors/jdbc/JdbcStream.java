package dev.mullion.connectors.jdbc;

import dev.mullion.connectors.jdbc.driver.Driver;
import dev.mullion.connectors.jdbc.driver.RowCursor;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a fragment. It holds a connection until its last row is read, it fails, or it is closed. */
final class JdbcStream implements BatchStream {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcStream.class);

    private final JdbcFragment fragment;
    private final Driver driver;
    private final QueryScope scope;
    private final Lease lease;
    private final Statement statement;
    private final QueryScope.Registration onCancel;

    private @Nullable RowCursor rows;
    private @Nullable MullionException failure;
    private boolean whole;
    private boolean released;

    /** Whether the reading thread may be inside the driver. */
    private volatile boolean busy;

    /** Set by the thread that cancels. */
    private volatile boolean stopped;

    private JdbcStream(JdbcFragment fragment, QueryScope scope, Lease lease) throws SQLException {
        this.fragment = fragment;
        this.driver = fragment.database().driver();
        this.scope = scope;
        this.lease = lease;

        this.statement = driver.statement(lease.connection(), fragment.size() == ResultSize.FEW);
        this.onCancel = scope.onCancelRepeatedly(this::cancel);
    }

    static BatchStream open(JdbcFragment fragment, QueryScope scope) {
        Database database = fragment.database();
        return SharedSnapshot.of(database, fragment.config().name(), scope)
                .map(shared -> shared.read(fragment.onSharedSnapshot(), scope))
                .orElseGet(() -> open(fragment, scope, database.pool().lease(scope)));
    }

    /** Takes over the lease, even if it fails. */
    static JdbcStream open(JdbcFragment fragment, QueryScope scope, Lease lease) {
        Database database = fragment.database();
        JdbcStream stream;
        try {
            stream = new JdbcStream(fragment, scope, lease);
        } catch (SQLException | RuntimeException broken) {
            lease.discard();
            throw database.failures().failed(database.dialect(), broken);
        }
        stream.execute();
        return stream;
    }

    @Override
    public @Nullable Batch next() {
        if (failure != null) {
            throw failure;
        }
        if (whole) {
            return null;
        }
        RowCursor open = rows;
        if (open == null) {
            throw new IllegalStateException("the stream was closed before its end");
        }
        busy = true;
        try {
            scope.check();
            Batch batch = open.next(() -> stopped);
            // A driver may take a cancelled statement's last row for the end.
            scope.check();
            if (open.ended()) {
                driver.checkWarnings(statement);
                if (fragment.shared()) {
                    driver.checkSnapshot(lease.connection());
                }
                whole = true;
                close();
            }
            return batch.size() == 0 ? null : batch;
        } catch (SQLException | RuntimeException cause) {
            throw fail(cause);
        } finally {
            busy = false;
        }
    }

    @Override
    public void close() {
        release(true);
    }

    private void execute() {
        busy = true;
        try {
            scope.check();
            Optional<RowCursor> small = fragment.size() == ResultSize.LIKELY_FEW
                    ? driver.lookUp(statement, fragment.sent(), fragment.outputs())
                    : Optional.empty();
            scope.check();
            String text = fragment.size() == ResultSize.WINDOWS_OF_KEYS
                    ? driver.startingSoon(fragment.text())
                    : fragment.text();
            rows = small.isPresent()
                    ? small.get()
                    : driver.execute(lease.connection(), statement, text, fragment.outputs());
        } catch (SQLException | RuntimeException cause) {
            throw fail(cause);
        } finally {
            busy = false;
        }
    }

    /** A cancelled query reports why it was cancelled, not how the driver took it. */
    private MullionException fail(Exception cause) {
        Database database = fragment.database();
        MullionException reported;
        try {
            scope.check();
            reported = database.failures().failed(database.dialect(), cause);
        } catch (MullionException cancelled) {
            reported = cancelled;
        }
        failure = reported;
        release(reported.code() != ErrorCode.SOURCE_FAILED);
        return reported;
    }

    private void release(boolean sound) {
        if (released) {
            return;
        }
        released = true;
        onCancel.close();
        if (rows != null && !whole && !stopped && (driver.drainsOnClose() || rows.blocksConnection())) {
            stop();
        }
        // A cancel may still be on its way to a stopped connection, and would hit the next query there.
        if (closeStatement() && sound && !stopped) {
            lease.giveBack();
        } else {
            lease.discard();
        }
    }

    private boolean closeStatement() {
        RowCursor open = rows;
        rows = null;
        try (statement) {
            if (open != null) {
                open.close();
            }
            return true;
        } catch (SQLException | RuntimeException broken) {
            return false;
        }
    }

    private void cancel() {
        if (!stopped || busy) {
            stop();
        }
    }

    private void stop() {
        stopped = true;
        try {
            driver.stop(lease.connection(), statement);
        } catch (SQLException unheard) {
            LOG.debug("A statement could not be stopped: SQLSTATE {}", unheard.getSQLState());
        }
    }
}
