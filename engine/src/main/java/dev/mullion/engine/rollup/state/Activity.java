package dev.mullion.engine.rollup.state;

import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.source.QueryScope;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** What is being done to one rollup in this process. Thread-safe. */
public final class Activity {
    private static final long CANCEL_CHECK_MILLIS = 50;

    private final ReentrantLock turn = new ReentrantLock(true);
    private final Set<Witness> witnesses = ConcurrentHashMap.newKeySet();
    private final AtomicLong refreshes = new AtomicLong();
    private final AtomicLong failures = new AtomicLong();
    private final AtomicLong nanos = new AtomicLong();
    private volatile String status = "";

    /** Guarded by the registry. */
    Dirt arrived = Dirt.NONE;

    volatile String unsavedError = "";

    /** Learns what refreshes deal with while it is open, which a reader of an older snapshot must compute itself. */
    public final class Witness implements AutoCloseable {
        private final AtomicReference<Dirt> seen = new AtomicReference<>(Dirt.NONE);

        public Dirt seen() {
            return Objects.requireNonNull(seen.get());
        }

        @Override
        public void close() {
            witnesses.remove(this);
        }
    }

    /** Counts since the process started. */
    public record Totals(long refreshes, long failures, Duration time) {}

    public Witness witness() {
        Witness witness = new Witness();
        witnesses.add(witness);
        return witness;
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

    void tell(Dirt dealtWith) {
        witnesses.forEach(witness -> witness.seen.accumulateAndGet(dealtWith, Dirt::plus));
    }
}
