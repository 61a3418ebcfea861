package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.stored.range.Ticks;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How far a continuous query has come. It is committed with the rows, at the sink. Times are {@link Ticks}.
 *
 * @param next every window that starts before this has been written, and no other
 * @param rows how many rows were written for those windows, the first time
 * @param future the earliest time that was found too far ahead of the clock; END if none
 * @param ledger the stretches of time whose windows have been written, in order
 */
record ProgressMark(long next, long rows, long lateRows, long future, List<Stretch> ledger, Past past) {
    static final ProgressMark BEGINNING =
            new ProgressMark(Ticks.MINUS_INFINITY, 0, 0, Ticks.END, List.of(), Past.UNKNOWN);

    /** Of those within the lookback, and again of those before it. */
    private static final int MOST_STRETCHES = 192;

    /** A range of time, and how many rows the inputs had in it when it was last counted. */
    record Stretch(long from, long to, long rows) {}

    /**
     * What tells whether computing a window again would lose rows.
     *
     * @param first the time of the first row that was read
     * @param oldest that of the inputs' first row since they last lost some
     * @param purged before this, windows may hold rows that the inputs no longer have
     * @param surplus how many more rows recomputing has written than it has removed
     */
    record Past(long first, long oldest, long purged, long surplus) {
        static final Past UNKNOWN = new Past(Ticks.MINUS_INFINITY, Ticks.MINUS_INFINITY, Ticks.MINUS_INFINITY, 0);
    }

    ProgressMark {
        // A mark of store format 1 has none.
        past = Objects.requireNonNullElse(past, Past.UNKNOWN);
    }

    ProgressMark plusRows(long written) {
        return new ProgressMark(next, rows + written, lateRows, future, ledger, past);
    }

    ProgressMark with(Past changed) {
        return new ProgressMark(next, rows, lateRows, future, ledger, changed);
    }

    /** The mark after a step. Stretches that end after {@code recent} are merged only with each other. */
    ProgressMark advanced(long to, long firstFuture, Stretch written, long recent) {
        Map<Boolean, List<Stretch>> parts = Stream.concat(ledger.stream(), Stream.of(written))
                .collect(Collectors.partitioningBy(stretch -> stretch.to() > recent));
        return new ProgressMark(
                to,
                rows,
                lateRows,
                firstFuture,
                Stream.of(false, true)
                        .flatMap(part -> fewer(parts.getOrDefault(part, List.of())).stream())
                        .toList(),
                past);
    }

    /** Merges the narrowest neighbours. Across a gap, the rows between the two would all seem late. */
    private List<Stretch> fewer(List<Stretch> many) {
        List<Stretch> left = new ArrayList<>(many);
        while (left.size() > MOST_STRETCHES) {
            int first = IntStream.range(0, left.size() - 1)
                    .boxed()
                    .min(Comparator.comparingDouble(index -> left.get(index).to() == past.purged()
                            ? Double.MAX_VALUE
                            : (double) left.get(index + 1).to()
                                    - left.get(index).from()))
                    .orElseThrow();
            Stretch one = left.get(first);
            Stretch other = left.remove(first + 1);
            left.set(
                    first,
                    one.to() == other.from() ? new Stretch(one.from(), other.to(), one.rows() + other.rows()) : other);
        }
        return left;
    }
}
