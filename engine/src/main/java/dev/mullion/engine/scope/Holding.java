package dev.mullion.engine.scope;

/** The bytes of heap that one thing takes, on its user's account until it is closed. Thread-safe. */
public final class Holding implements AutoCloseable {
    private final Tenant tenant;

    // Both guarded by this.
    private long bytes;
    private boolean closed;

    Holding(Tenant tenant) {
        this.tenant = tenant;
    }

    public Tenant tenant() {
        return tenant;
    }

    /** Refuses a user who is at their limit already. So one thing of any size fits, as a long statement must. */
    public synchronized void add(long more) {
        if (!closed && more > 0) {
            tenant.requireRoom();
            note(more);
        }
    }

    /** Counts what is held already, and so cannot be refused. */
    public synchronized void note(long more) {
        if (!closed) {
            tenant.count(more);
            bytes += more;
        }
    }

    public synchronized void release(long fewer) {
        long freed = Math.min(fewer, bytes);
        tenant.count(-freed);
        bytes -= freed;
    }

    @Override
    public synchronized void close() {
        release(bytes);
        closed = true;
    }
}
