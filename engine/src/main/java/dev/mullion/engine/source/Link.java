package dev.mullion.engine.source;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** The network between Mullion and a source, as it was last timed. */
public record Link(double roundTripNanos, double nanosPerByte) {
    public static final Link NONE = new Link(0, 0);

    private static final int PINGS = 3;
    private static final int FIRST_BYTES = 128 << 10;
    private static final int MOST_BYTES = 2 << 20;

    /** A transfer that takes this long beyond its round trip tells the speed well enough. */
    private static final double LONG_ENOUGH_NANOS = 15e6;

    /** Times a way to fetch about so many bytes. */
    public static Link timed(IntConsumer fetch) {
        double roundTrip = best(fetch, 1, PINGS);
        int bytes = FIRST_BYTES;
        double transfer = best(fetch, bytes, 2) - roundTrip;
        while (transfer < LONG_ENOUGH_NANOS && bytes < MOST_BYTES) {
            bytes *= 4;
            transfer = best(fetch, bytes, 2) - roundTrip;
        }
        return new Link(roundTrip, Math.max(0, transfer) / bytes);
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
