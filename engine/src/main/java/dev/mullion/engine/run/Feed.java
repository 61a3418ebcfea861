package dev.mullion.engine.run;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.batch.BoundedQueue;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.physical.ExecutorQuery;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Plans;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * Reads one input on a thread of ours into a bounded queue. The executor waits only on that queue, which stopping
 * wakes; it never waits inside a source's driver, where its own cancel could not reach.
 *
 * <p>The thread that asks DuckDB for a result spins whenever it has no task, so it should be the one that waits here.
 * DuckDB is therefore told that a scan can have many tasks. One of them reads at a time: the first to come, until one
 * comes on the asking thread and takes over. The others end with no more rows, unless the feed is shared: then they
 * read too, for as long as the source keeps up.
 */
public final class Feed {
    private static final long MAX_BYTES = 4 << 20;

    /** The longest that a worker holds a task that has nothing to read, to leave another for the asking thread. */
    private static final Duration SPARE_TASK_WAIT = Duration.ofMillis(50);

    /** The longest that a task waits for a batch which another task would read anyway. */
    private static final Duration SHARING_WAIT = Duration.ofMillis(200);

    private final ExecutorQuery.Input input;
    private final QueryScope scope;
    private final BooleanSupplier onAskingThread;
    private final BoundedQueue<Batch> queue;
    private final AtomicBoolean scanned = new AtomicBoolean();
    private volatile @Nullable MullionException failure;

    // Both written under this object's lock.
    private volatile @Nullable Object reader;
    private volatile boolean takenOver;

    Feed(ExecutorQuery.Input input, QueryScope outer, BooleanSupplier onAskingThread) {
        this.input = input;
        this.onAskingThread = onAskingThread;
        // A scope of its own, so that an input whose rest is not needed can be stopped alone.
        this.scope = outer.child();
        this.queue = new BoundedQueue<>(scope, ExecutorQuery.QUEUED_BATCHES, MAX_BYTES, Batch::bytes);
    }

    ExecutorQuery.Input input() {
        return input;
    }

    List<RelDataType> types() {
        return Plans.columnTypes(input.step().operator());
    }

    void start(Executor threads, Function<QueryScope, BatchStream> rows) {
        queue.produce(threads, batches -> rows.apply(scope).drainTo(batches));
    }

    /** Waits, before any scan, until the rows have ended or filled the queue. */
    void awaitFlow() {
        queue.await(() -> queue.hasEnded() || queue.isFull() || scope.isCancelled());
    }

    /** Waits likewise. Gives the rows, if all are there, and keeps them. */
    Optional<List<Batch>> whole() {
        awaitFlow();
        return queue.rest().filter(_rows -> !scope.isCancelled());
    }

    /** The rows can be read once. A second scan would find none, and give a wrong answer with no error. */
    void beginScan() {
        if (scanned.getAndSet(true)) {
            throw fail(ErrorCode.INTERNAL.error("the executor scanned a fragment twice"));
        }
    }

    /** The next batch for one task of the scan; null after the last, or if another task is to read the rest. */
    @Nullable
    Batch take(Object task) {
        if (isSpare(task)) {
            queue.await(() -> takenOver || queue.hasEnded(), SPARE_TASK_WAIT);
        }
        BooleanSupplier due = () -> queue.isReady() || scope.isCancelled();
        while (true) {
            queue.await(() -> due.getAsBoolean() || !task.equals(reader));
            if (!task.equals(reader) && !(input.sharedByTasks() && queue.await(due, SHARING_WAIT))) {
                return null;
            }
            scope.check();
            // Looked at first, since another task may take the batch that made it ready.
            boolean ended = queue.hasEnded();
            Batch batch = poll();
            if (batch != null || ended) {
                return batch;
            }
        }
    }

    /** Notes why the scan failed, since the executor's own message may hide the cause. */
    MullionException fail(MullionException why) {
        failure = why;
        return why;
    }

    /** The failure that the scan met, if any. */
    Optional<MullionException> failure() {
        return Optional.ofNullable(failure);
    }

    void stop() {
        scope.cancel();
    }

    /** Waits until the source has its connection back. */
    void awaitEnd() {
        queue.awaitProducers();
    }

    private @Nullable Batch poll() {
        try {
            return queue.poll();
        } catch (MullionException met) {
            throw fail(met);
        }
    }

    /** Makes the task the reader if it is the first, or the first on the asking thread. True if a worker's is not. */
    private synchronized boolean isSpare(Object task) {
        if (!takenOver && (reader == null || onAskingThread.getAsBoolean())) {
            reader = task;
            takenOver = onAskingThread.getAsBoolean();
            queue.wake();
        }
        return !takenOver && !task.equals(reader);
    }
}
