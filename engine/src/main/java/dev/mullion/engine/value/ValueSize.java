package dev.mullion.engine.value;

import dev.mullion.engine.error.ErrorCode;

/** The limits on the length of a value that a query makes. */
public final class ValueSize {
    /** Characters of what a function builds, for one row and for the rows of one batch together. */
    public static final int MOST_BUILT = 16_000_000;

    /** Bytes of any value that leaves the executor. */
    private static final int MOST_BYTES = 64 << 20;

    private ValueSize() {}

    /** For before the value is built. */
    public static void require(String function, long characters) {
        if (characters > MOST_BUILT) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    function + " would give " + characters + " characters; a value may have " + MOST_BUILT);
        }
    }

    public static void requireOfBatch(long characters) {
        if (characters > MOST_BUILT) {
            throw ErrorCode.LIMIT_EXCEEDED.error("a function would build more than " + MOST_BUILT
                    + " characters for 2048 rows; make its values shorter");
        }
    }

    public static void requireOfResult(long bytes) {
        if (bytes > MOST_BYTES) {
            throw ErrorCode.LIMIT_EXCEEDED.error("a value has " + bytes + " bytes; one of a result may have 64 MB");
        }
    }
}
