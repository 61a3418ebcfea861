package dev.mullion.connectors.jdbc;

import dev.mullion.engine.error.ErrorCode;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A pool whose first connection is opened when it is first asked for. Thread-safe. */
final class LazyPool implements AutoCloseable {
    private final String source;
    private final Supplier<Pool> opener;

    // Both guarded by this.
    private @Nullable Pool pool;
    private boolean closed;

    LazyPool(String source, Supplier<Pool> opener) {
        this.source = source;
        this.opener = opener;
    }

    synchronized Pool get() {
        if (closed) {
            throw ErrorCode.SOURCE_UNREACHABLE.error("source " + source + " has been closed");
        }
        if (pool == null) {
            pool = opener.get();
        }
        return pool;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (pool != null) {
            pool.close();
        }
    }
}
