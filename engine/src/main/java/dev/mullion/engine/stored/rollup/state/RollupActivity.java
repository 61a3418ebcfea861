package dev.mullion.engine.stored.rollup.state;

import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** What is being done to one rollup in this process. Thread-safe. */
public final class RollupActivity {
    private static final long CANCEL_CHECK_MILLIS = 50;
    private static final int REMEMBERED = 64;

    private final ReentrantLock turn = new ReentrantLock(true);
    private final Deque<Refresh> latest = new ArrayDeque<>(); // guarded by this
    private final AtomicLong refreshes = new AtomicLong();
    private final AtomicLong failures = new AtomicLong();
    private final AtomicLong nanos = new AtomicLong();
    private volatile String status = "";

    /** Guarded by the registry. */
    StaleTimes arrived = StaleTimes.NONE;

    volatile String unsavedError = "";

    private record Refresh(long ended, StaleTimes dealtWith) {}

    /** Counts since the process started. */
    public record Totals(long refreshes, long failures, Duration time) {}

    /** What the refreshes that ended after a {@link System#nanoTime} dealt with, which a reader of an older snapshot must compute itself. */
    public synchronized StaleTimes dealtWithSince(long time) {
        return latest.stream()
                .filter(refresh -> refresh.ended - time >= 0)
                .map(Refresh::dealtWith)
                .reduce(StaleTimes.NONE, StaleTimes::plus);
    }

    /** Does the work once nothing else is changing the rollup. */
    public <T> T inTurn(QueryScope scope, Supplier<T> work) {
        try {
            do {
                scope.check();
            } while (!turn.tryLock(CANCEL_CHECK_MILLIS, TimeUnit.MILLISECONDS));
        } catch (InterruptedException interrupted) {
            throw MullionException.interrupted();
        }
        try {
            return work.get();
        } finally {
            status = "";
            turn.unlock();
        }
    }

    /** What is being done, in words; empty if nothing. */
    public String status() {
        return status;
    }

    /** A failure that could not be written to the store, as when its disk is full; empty if there is none. */
    public String unsavedError() {
        return unsavedError;
    }

    public void status(String words) {
        status = words;
    }

    public void count(Duration time, boolean failed) {
        (failed ? failures : refreshes).incrementAndGet();
        nanos.addAndGet(time.toNanos());
    }

    public Totals totals() {
        return new Totals(refreshes.get(), failures.get(), Duration.ofNanos(nanos.get()));
    }

    /** The oldest that is remembered stands for all before it. */
    synchronized void tell(StaleTimes dealtWith) {
        latest.addLast(new Refresh(System.nanoTime(), dealtWith));
        if (latest.size() > REMEMBERED) {
            latest.removeFirst();
            latest.addFirst(new Refresh(latest.removeFirst().ended, StaleTimes.ALL));
        }
    }
}
