package dev.mullion.engine.continuous;

import dev.mullion.engine.continuous.Mark.Stretch;
import dev.mullion.engine.range.Ranges;
import dev.mullion.engine.range.Ranges.Span;
import dev.mullion.engine.range.Ticks;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds rows that came after their window was written, by counting the stretches of the ledger again. It goes round the
 * ledger a part at a time, so that a poll's work does not depend on how much the ledger holds. Used by one thread at a
 * time.
 */
final class LateRows {
    private static final long ROWS_A_POLL = 100_000;

    private long credit;
    private long resumeAt = Ticks.MINUS_INFINITY;

    /**
     * What one look has found.
     *
     * @param grown the stretches that have more rows than they had
     */
    record Found(Mark after, List<Stretch> grown) {}

    static long count(WindowedPlan plan, Ranges times, Poll poll) {
        return plan.arrivals().stream()
                .mapToLong(input -> input.count(times, poll))
                .sum();
    }

    /** The starts of the written windows that hold the rows of these stretches. */
    static Ranges windowsOf(List<Stretch> stretches, WindowedPlan plan, Mark mark, Poll poll) {
        List<Span> starts = new ArrayList<>();
        for (Stretch stretch : stretches) {
            // The first stretch has no beginning, and the sink may hold older rows that are not this query's.
            for (Arrivals input : plan.arrivals()) {
                input.first(Ranges.of(stretch.from(), stretch.to()), poll)
                        .ifPresent(first -> starts.add(
                                new Span(plan.grid().firstOpenAt(first), Math.min(stretch.to(), mark.next()))));
            }
        }
        return new Ranges(starts);
    }

    /** Checks the next part of the ledger, more of it the more rows were just added, so that it keeps up. */
    Found look(WindowedPlan plan, Pace pace, Mark mark, long added, Poll poll) {
        credit = Math.min(credit, 0) + ROWS_A_POLL + 2 * added;
        List<Stretch> ledger = mark.ledger();
        int waiting =
                (int) ledger.stream().filter(stretch -> stretch.to() > resumeAt).count();
        int first = waiting == 0 ? 0 : ledger.size() - waiting;
        int end = first;
        while (end < ledger.size() && credit > 0) {
            credit -= ledger.get(end++).rows();
        }
        if (end == first) {
            return new Found(mark, List.of());
        }
        List<Stretch> before = ledger.subList(first, end);
        List<Stretch> counted = recounted(before, plan, poll);
        resumeAt = end == ledger.size()
                ? Ticks.MINUS_INFINITY
                : ledger.get(end - 1).to();
        long oldest = Ticks.before(plan.grid().endBefore(mark.next()), pace.lookback());
        List<Stretch> kept = new ArrayList<>(ledger.subList(0, first));
        counted.stream().filter(stretch -> stretch.to() > oldest).forEach(kept::add);
        kept.addAll(ledger.subList(end, ledger.size()));
        long late = 0;
        List<Stretch> grown = new ArrayList<>();
        for (int index = 0; index < counted.size(); index++) {
            long more = counted.get(index).rows() - before.get(index).rows();
            if (more > 0) {
                late += more;
                grown.add(counted.get(index));
            }
        }
        return new Found(new Mark(mark.next(), mark.rows(), mark.lateRows() + late, mark.future(), kept), grown);
    }

    /** One count for all of them, and one for each half only if that differs. */
    private static List<Stretch> recounted(List<Stretch> stretches, WindowedPlan plan, Poll poll) {
        Ranges times = new Ranges(
                stretches.stream().map(each -> new Span(each.from(), each.to())).toList());
        long rows = count(plan, times, poll);
        if (rows == stretches.stream().mapToLong(Stretch::rows).sum()) {
            return stretches;
        }
        if (stretches.size() == 1) {
            return List.of(new Stretch(stretches.get(0).from(), stretches.get(0).to(), rows));
        }
        int half = stretches.size() / 2;
        return Stream.of(stretches.subList(0, half), stretches.subList(half, stretches.size()))
                .flatMap(part -> recounted(part, plan, poll).stream())
                .toList();
    }
}
