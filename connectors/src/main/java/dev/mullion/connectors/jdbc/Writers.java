package dev.mullion.connectors.jdbc;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.jdbc.write.Loan;
import dev.mullion.connectors.jdbc.write.Writable;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.source.QueryScope;
import dev.mullion.engine.source.Source;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The connections through which a {@code writable} source is written, apart from those of queries. Thread-safe. */
final class Writers implements AutoCloseable {
    private final SourceConfig config;

    // Both guarded by this.
    private @Nullable Pool pool;
    private boolean closed;

    Writers(SourceConfig config) {
        this.config = config;
    }

    Writable of(Source source, Supplier<Database> reached) {
        config.requireWritable();
        Database database = reached.get();
        return new Writable(source, database.dialect(), database.profile().version(), scope -> lend(database, scope));
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (pool != null) {
            pool.close();
        }
    }

    private Loan lend(Database database, QueryScope scope) {
        Pool.Lease lease = pool(database).lease(scope);
        return new Loan(
                lease.connection(),
                scope,
                failure -> database.failures().failed(database.dialect(), failure),
                sound -> {
                    if (sound) {
                        lease.giveBack();
                    } else {
                        lease.discard();
                    }
                });
    }

    private synchronized Pool pool(Database database) {
        if (closed) {
            throw new MullionException(ErrorCode.SOURCE_UNREACHABLE, "source " + config.name() + " has been closed");
        }
        try {
            if (pool == null) {
                pool = new Pool(config, database.connectToWrite(), database::connectToWrite);
            }
            return pool;
        } catch (SQLException failure) {
            throw database.failures().unreachable(failure);
        }
    }
}
