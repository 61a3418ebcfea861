package dev.mullion.engine.run;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A query's rows, which can be read on to a file while their reader is away, so that the query ends and gives back its
 * turn and its connections. That is done only when another query waits, since many readers never come back.
 */
final class SpoolingStream implements BatchStream {
    private static final Duration STALL = Duration.ofSeconds(2);

    private final BatchStream live;
    private final QueryScope scope;
    private final AtomicBoolean spooling = new AtomicBoolean();
    private final ReentrantLock lock = new ReentrantLock(true);
    private volatile boolean reading;
    private volatile long lastRead = System.nanoTime();

    // All guarded by the lock. Rows go out from the file, then the batch that did not fit it, then the query.
    private final BatchFile file;
    private @Nullable Batch unwritten;

    SpoolingStream(BatchStream live, QueryScope scope, BatchFile file) {
        this.live = live;
        this.scope = scope;
        this.file = file;
    }

    @Override
    public @Nullable Batch next() {
        reading = true;
        lock.lock();
        try {
            if (file.isEmpty() && unwritten == null) {
                return live.next();
            }
            scope.check();
            if (!file.isEmpty()) {
                return file.take();
            }
            Batch batch = unwritten;
            unwritten = null;
            return batch;
        } finally {
            lastRead = System.nanoTime();
            reading = false;
            lock.unlock();
        }
    }

    /** Another query waits for what this one holds. Returns at once. */
    void makeWay(java.util.concurrent.Executor threads) {
        if (isStalled() && spooling.compareAndSet(false, true)) {
            threads.execute(() -> {
                boolean more = true;
                while (more && isStalled()) {
                    more = spoolBatch();
                }
                spooling.set(false);
            });
        }
    }

    private boolean isStalled() {
        return !reading && System.nanoTime() - lastRead > STALL.toNanos();
    }

    private boolean spoolBatch() {
        lock.lock();
        try {
            if (unwritten == null) {
                unwritten = live.next();
            }
            if (unwritten == null || !file.add(unwritten)) {
                return false;
            }
            unwritten = null;
            return true;
        } catch (IOException | RuntimeException | OutOfMemoryError failure) {
            // No row is lost, and a query that has failed throws again when its reader gets that far.
            LoggerFactory.getLogger(SpoolingStream.class).debug("Spooling stopped", failure);
            return false;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        live.close();
        lock.lock();
        try {
            unwritten = null;
            file.close();
        } finally {
            lock.unlock();
        }
    }
}
