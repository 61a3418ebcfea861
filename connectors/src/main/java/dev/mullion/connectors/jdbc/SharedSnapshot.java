package dev.mullion.connectors.jdbc;

import dev.mullion.connectors.jdbc.driver.Driver;
import dev.mullion.connectors.jdbc.driver.SessionSetup;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.scope.SharedSnapshots;
import dev.mullion.engine.source.SnapshotSharing;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The transaction that keeps a {@link SharedSnapshots}'s snapshot of one database. Reads adopt it on connections of their own
 * where the database allows, and otherwise take turns on its connection. Thread-safe.
 */
final class SharedSnapshot implements SharedSnapshots.Snapshot {
    private static final long CHECK_MILLIS = 50;

    private final Database database;
    private final QueryScope lifetime;
    private final Semaphore turn = new Semaphore(1);

    // All guarded by the turn.
    private @Nullable Lease keeper;
    private String name = "";
    private boolean broken;

    /** A read that was closed before its end. Stopping it would end the transaction. */
    private @Nullable BatchStream unfinished;

    private SharedSnapshot(Database database, QueryScope lifetime) {
        this.database = database;
        this.lifetime = lifetime;
    }

    /** The snapshot that reads of the source under this scope share, if they do. */
    static Optional<SharedSnapshot> of(Database database, String source, QueryScope scope) {
        SnapshotSharing sharing = database.driver().sharing();
        return scope.moment()
                .filter(moment -> moment.covers(source)
                        && (sharing == SnapshotSharing.EXPORTED || sharing == SnapshotSharing.ONE_CONNECTION))
                .map(moment -> moment.snapshot(
                        database.pool(), SharedSnapshot.class, () -> new SharedSnapshot(database, moment.lifetime())));
    }

    BatchStream read(JdbcFragment fragment, QueryScope scope) {
        if (database.driver().sharing() == SnapshotSharing.EXPORTED) {
            return JdbcStream.open(fragment, scope, adopt(scope));
        }
        Lease lease = borrow(scope);
        try {
            return new InTurn(JdbcStream.open(fragment, lifetime, lease));
        } catch (RuntimeException | Error failure) {
            turn.release();
            throw failure;
        }
    }

    /** A connection of the pool, in a transaction on this snapshot. */
    Lease adopt(QueryScope scope) {
        takeTurn(scope);
        String snapshot = name;
        turn.release();
        Lease lease = database.pool().lease(scope);
        database.on(lease, scope, connection -> {
            database.driver().snapshots().orElseThrow().adopt(connection, snapshot);
            return true;
        });
        return lease;
    }

    @Override
    public void release() {
        // The lifetime is over, so whoever has the turn is being stopped.
        turn.acquireUninterruptibly();
        Lease held = keeper;
        keeper = null;
        if (unfinished != null) {
            unfinished.close();
            unfinished = null;
        }
        turn.release();
        if (held == null) {
            return;
        }
        if (!broken && rollsBack(held.connection())) {
            held.giveBack();
        } else {
            held.discard();
        }
    }

    private static boolean rollsBack(Connection connection) {
        try {
            // Giving a connection back ends a transaction that the driver knows of.
            SessionSetup.run(connection, connection.getAutoCommit() ? List.of("ROLLBACK") : List.of());
            return true;
        } catch (SQLException failure) {
            return false;
        }
    }

    /** The keeper's connection, which stays in its transaction. The turn is held until the read is closed. */
    private Lease borrow(QueryScope scope) {
        Connection connection = takeTurn(scope).connection();
        return new Lease() {
            @Override
            public Connection connection() {
                return connection;
            }

            @Override
            public void giveBack() {}

            @Override
            public void discard() {
                broken = true;
            }
        };
    }

    /** Gives the keeper, begun and with no read under way. */
    private Lease takeTurn(QueryScope scope) {
        try {
            do {
                scope.check();
            } while (!turn.tryAcquire(CHECK_MILLIS, TimeUnit.MILLISECONDS));
        } catch (InterruptedException interrupted) {
            throw MullionException.interrupted();
        }
        try {
            lifetime.check();
            while (unfinished != null && unfinished.next() != null) {
                scope.check();
            }
            unfinished = null;
            if (keeper == null) {
                keeper = begin();
            }
            return keeper;
        } catch (RuntimeException | Error failure) {
            turn.release();
            throw failure;
        }
    }

    private Lease begin() {
        Driver driver = database.driver();
        Lease lease = database.keepers().get().lease(lifetime);
        name = database.on(lease, lifetime, connection -> {
            SessionSetup.run(connection, driver.beginSnapshot());
            return driver.sharing() == SnapshotSharing.EXPORTED
                    ? driver.snapshots().orElseThrow().name(connection)
                    : "";
        });
        return lease;
    }

    /** Has the turn until its last row, its failure or its closing. */
    private final class InTurn implements BatchStream {
        private final BatchStream rows;
        private boolean over;

        InTurn(BatchStream rows) {
            this.rows = rows;
        }

        @Override
        public @Nullable Batch next() {
            try {
                Batch batch = rows.next();
                if (batch == null) {
                    end(null);
                }
                return batch;
            } catch (RuntimeException failure) {
                end(null);
                throw failure;
            }
        }

        @Override
        public void close() {
            end(rows);
        }

        private void end(@Nullable BatchStream left) {
            if (!over) {
                over = true;
                unfinished = left;
                turn.release();
            }
        }
    }
}
