package dev.mullion.engine.run;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.plan.place.Remote;
import dev.mullion.engine.source.Fragment;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Series;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Reads one fragment on a thread of ours into a bounded queue. The executor waits only on that queue, which stopping
 * wakes; it never waits inside a source's driver, where its own cancel could not reach.
 *
 * <p>The thread that asks DuckDB for a result spins whenever it has no task, so it should be the one that waits here.
 * DuckDB is therefore told that a scan can have many tasks. One of them reads at a time: the first to come, until one
 * comes on the asking thread and takes over. The others end with no more rows, unless the feed is shared: then they
 * read too, for as long as the source keeps up.
 */
public final class Feed {
    private static final int MAX_BATCHES = 16;
    private static final long MAX_BYTES = 4 << 20;

    /** The most that its queue can hold. */
    public static final int MAX_ROWS = MAX_BATCHES * Batch.MAX_ROWS;

    /** The longest that a worker holds a task that has nothing to read, to leave another for the asking thread. */
    private static final long SPARE_TASK_MILLIS = 50;

    /** The longest that a task waits for a batch which another task would read anyway. */
    private static final Duration SHARING_WAIT = Duration.ofMillis(200);

    private final Remote remote;
    private final Run run;
    private final boolean shared;
    private final BooleanSupplier onAskingThread;
    private final CountDownLatch done = new CountDownLatch(1);

    // All guarded by this.
    private final Deque<Batch> queue = new ArrayDeque<>();
    private long bytes;
    private boolean started;
    private boolean scanned;
    private @Nullable Object reader;
    private boolean takenOver;
    private boolean ended;
    private boolean stopped;
    private @Nullable MullionException failure;
    private boolean failureSeen;

    Feed(Remote remote, Run run, boolean shared, BooleanSupplier onAskingThread) {
        this.remote = remote;
        this.shared = shared;
        this.onAskingThread = onAskingThread;
        // A scope of its own, so that a fragment whose rest is not needed can be stopped alone.
        this.run = run.within(run.scope().child());
        this.run.scope().onCancel(this::wake);
    }

    List<RelDataType> types() {
        return Plans.columnTypes(remote);
    }

    long estimatedRows() {
        return Math.round(Math.ceil(RowEstimates.of(remote)));
    }

    /** Whether the plan may rely on the order of the rows, which only a scan of one task is sure to keep. */
    boolean isOrdered() {
        return Plans.operators(remote.plan()).stream()
                .anyMatch(node -> node instanceof Ordering || node instanceof Series);
    }

    /** Starts to read the remote's fragment, or a narrowed form of it. */
    synchronized void start(Fragment.Streamed fragment, ExecutorService threads) {
        threads.execute(() -> read(fragment));
        started = true;
    }

    /** Gives no rows, without asking the source. */
    void skip() {
        run.measurements().start(remote);
        end(null);
    }

    /** Waits, before any scan, until the rows have ended or filled the queue. Gives them, if all are there, and keeps them. */
    synchronized Optional<List<Batch>> whole() {
        try {
            while (!ended && !stopped && !isFull()) {
                wait();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        return ended && !stopped && failure == null ? Optional.of(List.copyOf(queue)) : Optional.empty();
    }

    /** The rows can be read once. A second scan would find none, and give a wrong answer with no error. */
    synchronized void beginScan() {
        if (scanned) {
            throw fail(new MullionException(ErrorCode.INTERNAL, "the executor scanned a fragment twice"));
        }
        scanned = true;
    }

    /** The next batch for one task of the scan; null after the last, or if another task is to read the rest. */
    synchronized @Nullable Batch take(Object task) throws InterruptedException {
        arrive(task);
        while (task.equals(reader) && queue.isEmpty() && !ended && !stopped) {
            wait();
        }
        if (!task.equals(reader) && !(shared && hasBatchSoon())) {
            return null;
        }
        if (failure != null) {
            throw fail(failure);
        }
        if (stopped) {
            throw new MullionException(ErrorCode.CANCELLED, "the query was cancelled");
        }
        Batch batch = queue.poll();
        bytes -= batch == null ? 0 : batch.bytes();
        notifyAll();
        return batch;
    }

    /** Notes why the scan failed, since the executor's own message may hide the cause. */
    synchronized MullionException fail(MullionException why) {
        failure = why;
        failureSeen = true;
        return why;
    }

    /** The failure that the scan met, if any. */
    synchronized Optional<MullionException> failure() {
        return failureSeen ? Optional.ofNullable(failure) : Optional.empty();
    }

    void stop() {
        run.scope().cancel();
    }

    /** Waits until the source has its connection back. */
    void awaitEnd() {
        synchronized (this) {
            if (!started) {
                return;
            }
        }
        if (!Uninterruptibles.awaitUninterruptibly(done, Duration.ofSeconds(10))) {
            LoggerFactory.getLogger(Feed.class)
                    .warn(
                            "{} is slow to stop",
                            remote.hasSource() ? "Source " + remote.source().name() : "A stage of a query");
        }
    }

    @SuppressWarnings("WaitNotInLoop") // Waking early only lets a spare task end sooner.
    private synchronized void arrive(Object task) throws InterruptedException {
        if (takenOver) {
            return;
        }
        if (onAskingThread.getAsBoolean()) {
            reader = task;
            takenOver = true;
            notifyAll();
        } else if (reader == null) {
            reader = task;
        } else if (!task.equals(reader) && !ended) {
            wait(SPARE_TASK_MILLIS);
        }
    }

    private synchronized boolean hasBatchSoon() throws InterruptedException {
        long deadline = System.nanoTime() + SHARING_WAIT.toNanos();
        while (queue.isEmpty() && !ended && !stopped && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        return !queue.isEmpty();
    }

    private synchronized void wake() {
        stopped = true;
        queue.clear();
        notifyAll();
    }

    private void read(Fragment.Streamed fragment) {
        MullionException met = null;
        try (BatchStream rows = new FragmentStream(remote, fragment, run)) {
            Batch batch = rows.next();
            while (batch != null && put(batch)) {
                batch = rows.next();
            }
        } catch (Throwable thrown) {
            // Whatever it is, the scan must not take it for the end of the rows.
            met = MullionException.of(thrown);
        }
        end(met);
        done.countDown();
    }

    private synchronized boolean put(Batch batch) throws InterruptedException {
        while (!stopped && isFull()) {
            wait();
        }
        queue.add(batch);
        bytes += batch.bytes();
        notifyAll();
        return !stopped;
    }

    private synchronized boolean isFull() {
        return queue.size() >= MAX_BATCHES || bytes >= MAX_BYTES;
    }

    private synchronized void end(@Nullable MullionException met) {
        if (failure == null && !stopped) {
            failure = met;
        }
        ended = true;
        notifyAll();
    }
}
