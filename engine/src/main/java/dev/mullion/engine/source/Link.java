package dev.mullion.engine.source;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** The network between Mullion and a source, as it was last timed. */
public record Link(double roundTripNanos, double nanosPerByte) {
    public static final Link NONE = new Link(0, 0);

    private static final int PINGS = 3;
    private static final int FIRST_BYTES = 128 << 10;
    private static final int MOST_BYTES = 2 << 20;

    /** Two sizes in a row that each take this long beyond the round trip tell the speed well enough. */
    private static final double LONG_ENOUGH_NANOS = 15e6;

    /** After one that takes this long, a larger would hold the query up for seconds. */
    private static final double TOO_LONG_NANOS = 300e6;

    /** Times a way to fetch about so many bytes. Other work can only slow a fetch, so the quickest counts. */
    public static Link timed(IntConsumer fetch) {
        double roundTrip = best(fetch, 1, PINGS);
        double nanosPerByte = Double.POSITIVE_INFINITY;
        int slowSizes = 0;
        for (int bytes = FIRST_BYTES; bytes <= MOST_BYTES && slowSizes < 2; bytes *= 4) {
            double transfer = best(fetch, bytes, 2) - roundTrip;
            slowSizes = transfer < LONG_ENOUGH_NANOS ? 0 : transfer < TOO_LONG_NANOS ? slowSizes + 1 : 2;
            // A short transfer is lost in the round trip's own spread.
            if (slowSizes > 0 || bytes > FIRST_BYTES) {
                nanosPerByte = Math.min(nanosPerByte, Math.max(0, transfer) / bytes);
            }
        }
        return new Link(roundTrip, nanosPerByte);
    }

    /** The better of the two in each respect. */
    Link atBest(Link other) {
        return new Link(Math.min(roundTripNanos, other.roundTripNanos), Math.min(nanosPerByte, other.nanosPerByte));
    }

    private static double best(IntConsumer fetch, int bytes, int tries) {
        return IntStream.range(0, tries)
                .mapToLong(_try -> {
                    long start = System.nanoTime();
                    fetch.accept(bytes);
                    return System.nanoTime() - start;
                })
                .min()
                .orElseThrow();
    }
}
