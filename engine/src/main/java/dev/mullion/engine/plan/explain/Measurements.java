package dev.mullion.engine.plan.explain;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.source.Remote;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The rows and time of one run and of each of its fragments. Thread-safe. */
public final class Measurements {
    /** Rows given, and the time from the start to the last of them, and in how many parts they were read. */
    public record Measurement(long rows, double millis, int parts) {}

    private final Map<Remote, Meter> fragments = new ConcurrentHashMap<>();
    private final Meter total = new Meter();

    public Measurement total() {
        return total.read();
    }

    /** Absent for a fragment that was never opened. */
    public Optional<Measurement> of(Remote remote) {
        return Optional.ofNullable(fragments.get(remote)).map(Meter::read);
    }

    public Meter totalMeter() {
        return total;
    }

    /** Starts a fragment's clock. */
    public Meter start(Remote remote) {
        return fragments.computeIfAbsent(remote, unused -> new Meter());
    }

    /** Counts rows from the time it was made. */
    public static final class Meter {
        private final long started = System.nanoTime();
        private long rows; // guarded by this
        private long nanos; // guarded by this
        private int parts = 1; // guarded by this

        public synchronized void parts(int count) {
            parts = count;
        }

        public synchronized void add(long count) {
            rows += count;
            nanos = System.nanoTime() - started;
        }

        /** Counts what a stream has just given, which is null at its end. */
        @Nullable
        public Batch count(@Nullable Batch batch) {
            add(batch == null ? 0 : batch.size());
            return batch;
        }

        private synchronized Measurement read() {
            return new Measurement(rows, nanos / 1e6, parts);
        }
    }
}
