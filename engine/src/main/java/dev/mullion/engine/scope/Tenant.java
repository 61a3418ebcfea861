package dev.mullion.engine.scope;

import dev.mullion.engine.error.ErrorCode;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One user's part of a server.
 *
 * @param queries how many of theirs may run at once
 * @param bytes how much of the heap they may hold
 * @param others how many other users there are, for whom room is kept
 * @param held by this user now
 * @param heldByAll by all users now
 */
public record Tenant(
        String name, boolean admin, int queries, long bytes, int others, AtomicLong held, AtomicLong heldByAll) {
    /** For the server's own work, which is never refused memory. */
    public static final Tenant SERVER =
            new Tenant("", true, Integer.MAX_VALUE, Long.MAX_VALUE, 0, new AtomicLong(), new AtomicLong());

    /** Once all users together hold this much, each may have only a small part of their own limit. */
    public static final long CROWDED_BYTES = Runtime.getRuntime().maxMemory() / 3;

    private static final int CROWDED_PART = 8;

    /** See {@link Holding#add}. */
    public Holding hold(long first) {
        Holding holding = new Holding(this);
        holding.add(first);
        return holding;
    }

    void requireRoom() {
        long now = held.get();
        if (now >= bytes || (heldByAll.get() >= CROWDED_BYTES && now >= bytes / CROWDED_PART)) {
            throw ErrorCode.LIMIT_EXCEEDED.error(name + " holds " + (now >> 20) + " MB of the server's memory in open"
                    + " statements, results and definitions, and may have no more"
                    + (now >= bytes ? " (user_memory)" : " while others need it") + "; close some");
        }
    }

    void count(long change) {
        held.addAndGet(change);
        heldByAll.addAndGet(change);
    }
}
