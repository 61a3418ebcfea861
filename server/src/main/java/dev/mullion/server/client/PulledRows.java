package dev.mullion.server.client;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A result that is read only when its client asks, and so must be closed for it when its run is stopped. Thread-safe. */
final class PulledRows implements BatchStream {
    private final BatchStream rows;
    private final QueryScope scope;
    private volatile boolean closed;

    PulledRows(BatchStream rows, QueryScope scope, Executor workers) {
        this.rows = rows;
        this.scope = scope;
        scope.onCancel(() -> {
            if (!closed) {
                workers.execute(this::close);
            }
        });
    }

    @Override
    public synchronized @Nullable Batch next() {
        scope.check();
        return rows.next();
    }

    @Override
    public synchronized void close() {
        closed = true;
        rows.close();
    }
}
