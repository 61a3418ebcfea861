package dev.mullion.engine.source;

import com.google.common.base.Ticker;
import com.google.common.collect.EvictingQueue;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;

/**
 * The last few timings of one link, of which the best counts. The first is often taken while the server starts, and any
 * may be taken while the machine is busy, so they follow each other quickly at first. Thread-safe.
 */
final class LinkTimings {
    /** How long each timing lasts. The last holds for all later ones. */
    private static final List<Duration> PAUSES =
            List.of(Duration.ofSeconds(2), Duration.ofSeconds(20), Duration.ofMinutes(10));

    private final Ticker ticker;

    // Both guarded by this.
    private final Queue<Link> recent = EvictingQueue.create(PAUSES.size());
    private long due;

    LinkTimings(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Takes another timing first if one is due, which no other caller waits for. */
    Link best(Supplier<Link> timing) {
        if (takesTurn()) {
            add(timing.get());
        }
        synchronized (this) {
            return recent.stream().reduce(Link::atBest).orElseThrow();
        }
    }

    private synchronized boolean takesTurn() {
        if (!recent.isEmpty() && ticker.read() - due < 0) {
            return false;
        }
        due = ticker.read()
                + PAUSES.get(Math.min(recent.size(), PAUSES.size() - 1)).toNanos();
        return true;
    }

    private synchronized void add(Link link) {
        recent.add(link);
    }
}
