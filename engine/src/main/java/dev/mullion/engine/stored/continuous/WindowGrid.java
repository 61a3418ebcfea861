package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.language.function.TimeWindows;
import dev.mullion.engine.stored.range.BucketGrid;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.TickRanges.Span;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.plan.type.Kind;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** Where windows start and end, in {@link Ticks}. A window is known by its start. */
record WindowGrid(TimeWindows windows) {
    /** For a query with no windows, each microsecond is one. */
    static final WindowGrid MOMENTS = new WindowGrid(new TimeWindows(false, 1, 1, ZoneOffset.UTC));

    private static final long LONGEST_MONTH = 31 * Ticks.DAY;

    /** The first window that ends after the tick. */
    long firstOpenAt(long tick) {
        return Ticks.isFinite(tick)
                ? fromClock(starts().bucket(moved(onClock(tick), -1)).to())
                : tick;
    }

    /** The first window that starts after the tick. */
    long after(long tick) {
        return fromClock(starts().bucket(onClock(tick)).to());
    }

    long end(long start) {
        return Ticks.isFinite(start) ? fromClock(moved(onClock(start), 1)) : start;
    }

    /** The end of the last window that starts before the tick. */
    long endBefore(long tick) {
        long start = Ticks.isFinite(tick) ? starts().floor(onClock(tick - 1)) : tick;
        return Ticks.isFinite(start) ? fromClock(moved(start, 1)) : tick;
    }

    /** The times that the windows with these starts hold. */
    TickRanges times(Span starts) {
        return TickRanges.of(starts.from(), endBefore(starts.to()));
    }

    /** A length that no window exceeds. */
    Duration longest() {
        long micros = windows.monthly() ? windows.size() * LONGEST_MONTH : windows.size();
        return Duration.of(micros + (windows.zone() instanceof ZoneOffset ? 0 : Ticks.HOUR), ChronoUnit.MICROS);
    }

    private BucketGrid starts() {
        return windows.monthly()
                ? BucketGrid.ofMonths((int) windows.slide(), ZoneOffset.UTC)
                : BucketGrid.ofMicros(windows.slide(), 0, ZoneOffset.UTC);
    }

    private long moved(long clock, int sizes) {
        long distance = sizes * windows.size();
        return windows.monthly() ? Ticks.of(Ticks.timestamp(clock).plusMonths(distance)) : clock + distance;
    }

    private long onClock(long tick) {
        return Ticks.at(Ticks.instant(tick), Kind.TIMESTAMP, windows.zone());
    }

    private long fromClock(long clock) {
        return Ticks.isFinite(clock)
                ? Ticks.of(Ticks.timestamp(clock).atZone(windows.zone()).toInstant())
                : clock;
    }
}
