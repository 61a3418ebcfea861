package dev.mullion.engine.continuous;

import dev.mullion.engine.range.Ticks;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How far a continuous query has come. It is committed with the rows, at the sink. Times are {@link Ticks}.
 *
 * @param next every window that starts before this has been written, and no other
 * @param rows how many rows were written for those windows, the first time
 * @param future the earliest time that was found too far ahead of the clock; END if none
 * @param ledger the recent stretches of time whose windows have been written, in order
 */
record Mark(long next, long rows, long lateRows, long future, List<Stretch> ledger) {
    static final Mark BEGINNING = new Mark(Ticks.MINUS_INFINITY, 0, 0, Ticks.END, List.of());

    private static final int MOST_STRETCHES = 256;

    /** A range of time, and how many rows the inputs had in it when it was last counted. */
    record Stretch(long from, long to, long rows) {}

    Mark plusRows(long written) {
        return new Mark(next, rows + written, lateRows, future, ledger);
    }

    /** The mark after a step, which may have added a stretch. */
    Mark advanced(long to, long firstFuture, Optional<Stretch> written) {
        List<Stretch> longer = new ArrayList<>(ledger);
        written.ifPresent(longer::add);
        if (longer.size() > MOST_STRETCHES) {
            int first = IntStream.range(0, longer.size() - 1)
                    .boxed()
                    .min(Comparator.comparingDouble(
                            index -> (double) longer.get(index + 1).to()
                                    - longer.get(index).from()))
                    .orElseThrow();
            Stretch one = longer.get(first);
            Stretch other = longer.remove(first + 1);
            // Across a gap, the rows between the two would all seem late.
            if (one.to() == other.from()) {
                longer.set(first, new Stretch(one.from(), other.to(), one.rows() + other.rows()));
            } else {
                longer.set(first, other);
            }
        }
        return new Mark(to, rows, lateRows, firstFuture, List.copyOf(longer));
    }
}
