package dev.mullion.engine.scope;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The snapshots that the reads under one scope share: one for each source, taken at its first read and kept until this
 * is closed. Thread-safe.
 */
public final class SharedSnapshots implements AutoCloseable {
    private final long began = System.nanoTime();
    private final QueryScope lifetime;
    private final Predicate<String> sources;

    // Both guarded by this.
    private final Map<Object, Snapshot> snapshots = new HashMap<>();
    private boolean closed;

    /** What a source keeps for a moment. */
    public interface Snapshot {
        void release();
    }

    /** A moment for the sources whose names pass the test. */
    public SharedSnapshots(QueryScope outer, Predicate<String> sources) {
        this.lifetime = outer.child();
        this.sources = sources;
    }

    public boolean covers(String source) {
        return sources.test(source);
    }

    /** The {@link System#nanoTime} before which no snapshot was taken. */
    public long began() {
        return began;
    }

    /** Cancelled once nothing more will be read. Until then, stopping one read must not cost the others their snapshot. */
    public QueryScope lifetime() {
        return lifetime;
    }

    /** The owner's snapshot, which is made the first time. Making it must not block. */
    public synchronized <T extends Snapshot> T snapshot(Object owner, Class<T> type, Supplier<T> first) {
        if (closed) {
            lifetime.check();
        }
        return type.cast(snapshots.computeIfAbsent(owner, _owner -> first.get()));
    }

    @Override
    public void close() {
        lifetime.cancel();
        List<Snapshot> held;
        synchronized (this) {
            closed = true;
            held = List.copyOf(snapshots.values());
            snapshots.clear();
        }
        held.forEach(Snapshot::release);
    }
}
