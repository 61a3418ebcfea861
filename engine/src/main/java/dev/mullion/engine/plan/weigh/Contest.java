package dev.mullion.engine.plan.weigh;

import java.util.OptionalDouble;

/**
 * The two placements of one shape of query, and how long each has taken. Where they are expected to be close, the other is tried
 * once the first has been timed. After that it takes a clear gain to change sides. Thread-safe.
 */
final class Contest {
    /** With no times yet, the engine must be expected to be so many times as fast. */
    private static final double DOUBT = 1.3;

    /** A side that is expected to be slower by less than this is worth a try. */
    private static final double CLOSE = 1.6;

    /** Below this time a try cannot gain much. */
    private static final double LEAST_NANOS = 50e6;

    private static final double CLEAR_GAIN = 1.1;

    /** The first run of anything is slow. */
    private static final int RUNS = 2;

    /** That counts for little in a run this long, so it is not repeated for the sake of its time. */
    private static final double LONG_NANOS = 5e9;

    /** Each has the pushed side first. */
    private final double[] best = {Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY};

    private final int[] runs = new int[2];
    private int side = -1;

    /** Whether to keep, given the expected times. */
    synchronized boolean keeps(double pushed, double kept) {
        if (side < 0) {
            side = pushed >= DOUBT * kept ? 1 : 0;
        }
        double expected = side == 1 ? pushed / kept : kept / pushed;
        // The rows may be far more than were expected, or the source far slower.
        boolean surprised = side == 1 ? best[1] > 2 * pushed : best[0] > 2 * kept && expected < 2 * CLOSE;
        int other = 1 - side;
        boolean promising = runs[other] == 0
                ? (expected < CLOSE || surprised) && (side == 1 ? pushed : kept) < CLOSE * best[side]
                : runs[other] < RUNS && best[other] < Math.min(LONG_NANOS, CLOSE * best[side]);
        boolean timed = runs[side] >= RUNS || (runs[side] > 0 && best[side] >= LONG_NANOS && expected < 1);
        boolean trying = timed && best[side] >= LEAST_NANOS && promising;
        return (trying ? other : side) == 1;
    }

    /** Notes a run, which took at least so long if it did not end. */
    synchronized void ran(boolean kept, double nanos, boolean ended) {
        int index = kept ? 1 : 0;
        if (ended || nanos > best[1 - index]) {
            runs[index]++;
            best[index] = Math.min(best[index], nanos);
        }
        if (runs[side] > 0 && best[1 - side] * CLEAR_GAIN < best[side]) {
            side = 1 - side;
        }
    }

    /** The least time that a side has taken. */
    synchronized OptionalDouble best(boolean kept) {
        return runs[kept ? 1 : 0] == 0 ? OptionalDouble.empty() : OptionalDouble.of(best[kept ? 1 : 0]);
    }
}
