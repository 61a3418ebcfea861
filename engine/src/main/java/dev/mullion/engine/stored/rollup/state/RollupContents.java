package dev.mullion.engine.stored.rollup.state;

import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.Ticks;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * A rollup's rows as its last refresh left them.
 *
 * @param refreshed the tick at which that began; NULL before the first load has ended
 * @param watermark the start of the newest bucket that has rows and is not in the future
 * @param earliest the first bucket that has rows; END if there is none
 * @param history buckets that are kept though the raw rows have changed or gone, and so cannot answer for them
 * @param gap why a change to its tables may go unseen; empty if none can
 * @param notes what the ways of finding changes need to remember
 */
public record RollupContents(
        long refreshed,
        long rows,
        long watermark,
        long earliest,
        TickRanges history,
        String gap,
        Map<String, String> notes) {
    public static final RollupContents UNLOADED = new RollupContents(
            Ticks.NULL, 0, Ticks.MINUS_INFINITY, Ticks.END, TickRanges.NONE, "it is loading", Map.of());

    public boolean loaded() {
        return refreshed != Ticks.NULL;
    }

    /** Whether it was refreshed within that long. A clock that was set back says no. */
    public boolean youngerThan(Duration age) {
        long now = Ticks.of(Instant.now());
        return refreshed <= now && refreshed > Ticks.before(now, age);
    }

    /** The same rows, with what was known of changes to them forgotten. */
    public RollupContents withNotes(Map<String, String> kept, String reason) {
        return new RollupContents(refreshed, rows, watermark, earliest, history, reason, kept);
    }
}
