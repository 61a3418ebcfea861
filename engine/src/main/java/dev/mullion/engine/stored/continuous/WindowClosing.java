package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.TickRanges.Span;
import dev.mullion.engine.stored.range.Ticks;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides which windows have closed, and which of them the next step writes. Used by one thread at a time. */
final class WindowClosing {
    private static final long MILLISECOND = 1000;

    /** The latest time of each input that may close windows, so that a poll reads only the rows since the last. */
    private final Map<Integer, Long> newest = new HashMap<>();

    private long future = Ticks.END;
    private final TransactionHold holding = new TransactionHold();

    /**
     * The windows to write now.
     *
     * @param after the mark once they are written, but for its count of rows
     * @param read how many rows of the inputs it adds within the lookback
     * @param behind whether more windows have closed than these
     */
    record Step(Span starts, ProgressMark after, long read, boolean behind) {}

    /** The earliest time that is too far ahead of the clock to close a window; END if there is none. */
    long future() {
        return future;
    }

    /** The open transactions for which closed windows are being held, in words. */
    Optional<String> awaited() {
        return holding.awaited();
    }

    /** Takes up what an earlier run had found. */
    void resume(ProgressMark mark) {
        future = Math.min(future, mark.future());
    }

    Optional<Step> next(WindowedPlan plan, ContinuousOptions pace, ProgressMark mark, Poll poll) {
        WindowGrid grid = plan.grid();
        long closed =
                holding.release(mark.next(), grid.firstOpenAt(closedThrough(plan, pace, mark, poll)), plan, pace, poll);
        if (closed <= mark.next()) {
            return Optional.empty();
        }
        long to = closed;
        for (ArrivedRows input : plan.arrivals()) {
            Optional<Long> full = input.after(pace.stepRows(), grid.times(new Span(mark.next(), to)), poll);
            if (full.isPresent()) {
                // A window is never split, so a step takes one however many rows that has.
                long least = grid.after(Ticks.isFinite(mark.next()) ? mark.next() : Ticks.of(LocalDate.of(1000, 1, 1)));
                to = Math.min(to, Math.max(grid.firstOpenAt(full.get()), least));
            }
        }
        long from = grid.endBefore(mark.next());
        long through = grid.endBefore(to);
        // Counted before the windows are read, so that a row that comes between the two cannot be missed by both.
        ProgressMark.Stretch stretch =
                new ProgressMark.Stretch(from, through, LateRows.count(plan, TickRanges.of(from, through), poll));
        long recent = Ticks.before(grid.endBefore(closed), pace.lookback());
        ProgressMark after = mark.advanced(to, future, stretch, recent);
        if (mark.next() == Ticks.MINUS_INFINITY) {
            long first = Math.min(through, LateRows.oldest(plan, poll));
            after = after.with(new ProgressMark.Past(first, first, Ticks.MINUS_INFINITY, 0));
        }
        return Optional.of(
                new Step(new Span(mark.next(), to), after, through > recent ? stretch.rows() : 0, to < closed));
    }

    /** The time at or before which a window must end to be closed. The slowest input decides. */
    private long closedThrough(WindowedPlan plan, ContinuousOptions pace, ProgressMark mark, Poll poll) {
        long clock = Ticks.at(poll.now(), plan.kind(), poll.zone());
        long allowed =
                Ticks.at(poll.now().plus(pace.maxFuture()).truncatedTo(ChronoUnit.MILLIS), plan.kind(), poll.zone());
        // A row that was once too far ahead stays so until the clock reaches it, or it would close windows early then.
        long horizon = Math.max(clock + MILLISECOND, Math.min(allowed + MILLISECOND, future));
        long slowest = Ticks.END;
        long ahead = Ticks.END;
        List<ArrivedRows> inputs = plan.arrivals();
        for (int index = 0; index < inputs.size(); index++) {
            ArrivedRows input = inputs.get(index);
            long known = newest.getOrDefault(index, Ticks.MINUS_INFINITY);
            long last = input.last(TickRanges.of(Math.max(known, mark.next()), horizon), poll)
                    .orElse(known);
            newest.put(index, last);
            slowest = Math.min(slowest, last);
            ahead = Math.min(ahead, input.first(TickRanges.from(horizon), poll).orElse(Ticks.END));
        }
        future = ahead;
        long byClock = pace.idle().map(idle -> Ticks.before(clock, idle)).orElse(Ticks.MINUS_INFINITY);
        return Ticks.before(Math.max(slowest, byClock), pace.lateness());
    }
}
