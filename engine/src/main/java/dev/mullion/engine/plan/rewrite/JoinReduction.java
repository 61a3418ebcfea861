package dev.mullion.engine.plan.rewrite;

/** When to make a source cut down the rows that it sends to a join or a union here. */
public enum JoinReduction {
    /** Where the estimates promise a gain. */
    AUTO,
    /** Wherever it is correct. */
    ALWAYS,
    NEVER
}
