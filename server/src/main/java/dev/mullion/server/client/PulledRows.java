package dev.mullion.server.client;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.Holding;
import dev.mullion.engine.scope.QueryScope;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A result that is read only when its client asks, and so must be closed for it when its run is stopped. Thread-safe. */
final class PulledRows implements BatchStream {
    private final BatchStream rows;
    private final QueryScope scope;
    private final Holding holding;
    private volatile boolean closed;

    /** Of the batch that the client is being sent. Guarded by this. */
    private long lastBytes;

    PulledRows(BatchStream rows, QueryScope scope, Executor workers, Holding holding) {
        this.holding = holding;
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
        holding.release(lastBytes);
        lastBytes = 0;
        Batch batch = rows.next();
        if (batch != null) {
            try {
                holding.add(batch.bytes());
            } catch (MullionException full) {
                scope.cancel(full);
                throw full;
            }
            lastBytes = batch.bytes();
        }
        return batch;
    }

    @Override
    public synchronized void close() {
        closed = true;
        rows.close();
    }
}
