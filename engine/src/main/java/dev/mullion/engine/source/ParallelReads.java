package dev.mullion.engine.source;

/** When a fragment is read in parts, over several connections. All three give the same answer. */
public enum ParallelReads {
    /** Where it is large enough to gain, and its source has connections to spare. */
    AUTO,
    /** Wherever it can be, whatever its size. */
    ALWAYS,
    NEVER
}
