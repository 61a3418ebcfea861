package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.stored.continuous.ProgressMark.Stretch;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.TickRanges.Span;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.plan.Each;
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

    /** Before the lookback, a tenth as many, and only at one poll in so many. */
    private static final int SLOWER = 10;

    private final Round recent = new Round();
    private final Round old = new Round();
    private long looks;

    /** A way round some stretches. */
    private static final class Round {
        private long credit;
        private long resumeAt = Ticks.MINUS_INFINITY;

        /** The next of them, as many as have about so many rows. One with more is paid for by later turns. */
        List<Stretch> next(List<Stretch> stretches, long rows) {
            credit = Math.min(credit, 0) + rows;
            int waiting = (int) stretches.stream()
                    .filter(stretch -> stretch.to() > resumeAt)
                    .count();
            int first = waiting == 0 ? 0 : stretches.size() - waiting;
            int end = first;
            while (end < stretches.size() && credit > 0) {
                credit -= stretches.get(end++).rows();
            }
            if (end > first) {
                resumeAt = end == stretches.size()
                        ? Ticks.MINUS_INFINITY
                        : stretches.get(end - 1).to();
            }
            return stretches.subList(first, end);
        }
    }

    /**
     * What one look has found.
     *
     * @param grown the stretches that have more rows than they had
     */
    record Found(ProgressMark after, List<Stretch> grown) {}

    static long count(WindowedPlan plan, TickRanges times, Poll poll) {
        return plan.arrivals().stream()
                .mapToLong(input -> input.count(times, poll))
                .sum();
    }

    /** The time of the inputs' first row; END if they have none. */
    static long oldest(WindowedPlan plan, Poll poll) {
        return plan.arrivals().stream()
                .flatMap(input -> input.first(TickRanges.from(Ticks.MINUS_INFINITY), poll).stream())
                .reduce(Ticks.END, Math::min);
    }

    /** The starts of the written windows that hold the rows of these stretches. */
    static TickRanges windowsOf(List<Stretch> stretches, WindowedPlan plan, ProgressMark mark, Poll poll) {
        List<Span> starts = new ArrayList<>();
        for (Stretch stretch : stretches) {
            // The first stretch has no beginning, and the sink may hold older rows that are not this query's.
            for (ArrivedRows input : plan.arrivals()) {
                input.first(TickRanges.of(stretch.from(), stretch.to()), poll)
                        .ifPresent(first -> starts.add(
                                new Span(plan.grid().firstOpenAt(first), Math.min(stretch.to(), mark.next()))));
            }
        }
        return new TickRanges(starts);
    }

    /** Checks the next part of the ledger, more of it the more rows were just added, so that it keeps up. */
    Found look(WindowedPlan plan, ContinuousOptions pace, ProgressMark mark, long added, Poll poll) {
        long lookback = Ticks.before(plan.grid().endBefore(mark.next()), pace.lookback());
        int split = (int) mark.ledger().stream()
                .filter(stretch -> stretch.to() <= lookback)
                .count();
        List<Stretch> chosen = new ArrayList<>(
                ++looks % SLOWER == 0 ? old.next(mark.ledger().subList(0, split), ROWS_A_POLL) : List.of());
        chosen.addAll(recent.next(mark.ledger().subList(split, mark.ledger().size()), ROWS_A_POLL + 2 * added));
        List<Stretch> counted = chosen.isEmpty() ? chosen : recounted(chosen, plan, poll);

        List<Stretch> ledger = new ArrayList<>(mark.ledger());
        List<Stretch> grown = new ArrayList<>();
        long late = 0;
        boolean shrunk = false;
        for (int index = 0; index < counted.size(); index++) {
            long more = counted.get(index).rows() - chosen.get(index).rows();
            if (more != 0) {
                ledger.set(ledger.indexOf(chosen.get(index)), counted.get(index));
            }
            if (more > 0) {
                late += more;
                grown.add(counted.get(index));
            }
            shrunk |= more < 0;
        }
        ProgressMark after =
                new ProgressMark(mark.next(), mark.rows(), mark.lateRows() + late, mark.future(), ledger, mark.past());
        return new Found(shrunk ? purged(after, plan, poll) : after, grown);
    }

    /** If the inputs have lost their oldest rows, notes up to where, and lets no stretch lie across that time. */
    private static ProgressMark purged(ProgressMark mark, WindowedPlan plan, Poll poll) {
        long oldest = Math.min(oldest(plan, poll), plan.grid().endBefore(mark.next()));
        if (oldest <= mark.past().oldest()) {
            return mark;
        }
        long cut = plan.grid().endBefore(oldest);
        List<Stretch> ledger = new ArrayList<>();
        for (Stretch stretch : mark.ledger()) {
            if (stretch.from() < cut && cut < stretch.to()) {
                long before = count(plan, TickRanges.of(stretch.from(), cut), poll);
                ledger.add(new Stretch(stretch.from(), cut, before));
                ledger.add(new Stretch(cut, stretch.to(), stretch.rows() - before));
            } else {
                ledger.add(stretch);
            }
        }
        return new ProgressMark(
                mark.next(),
                mark.rows(),
                mark.lateRows(),
                mark.future(),
                ledger,
                new ProgressMark.Past(
                        mark.past().first(), oldest, cut, mark.past().surplus()));
    }

    /** One count for all of them, and one for each half only if that differs. */
    private static List<Stretch> recounted(List<Stretch> stretches, WindowedPlan plan, Poll poll) {
        TickRanges times = new TickRanges(Each.map(stretches, each -> new Span(each.from(), each.to())));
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
