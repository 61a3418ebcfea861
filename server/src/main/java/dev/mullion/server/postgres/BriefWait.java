package dev.mullion.server.postgres;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * Waits a moment for a client that sends each message as soon as it has the last answer. Going back to the selector, and
 * on to another thread, takes longer than a look-up does. A client that pauses, or is far away, costs no waiting.
 */
final class BriefWait {
    private static final Duration MOST = Duration.ofNanos(200_000);

    private final Ticker clock;
    private long began;
    private boolean worthwhile;

    BriefWait(Ticker clock) {
        this.clock = clock;
        this.began = clock.read() - MOST.toNanos();
    }

    /** Whether more came in time. It yields so that any thread with work goes first; no answer depends on that. */
    @SuppressWarnings("ThreadPriorityCheck")
    boolean until(BooleanSupplier came) {
        began = clock.read();
        while (worthwhile && isBrief()) {
            Thread.yield();
            if (came.getAsBoolean()) {
                return true;
            }
        }
        return false;
    }

    /** Notes that more has come after all. */
    void woken() {
        worthwhile = isBrief();
    }

    private boolean isBrief() {
        return clock.read() - began < MOST.toNanos();
    }
}
