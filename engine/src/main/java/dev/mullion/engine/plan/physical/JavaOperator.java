package dev.mullion.engine.plan.physical;

/** The operators that run in Java, not in the executor. */
public enum JavaOperator {
    /** Columns chosen from the result of another of these. */
    PICK,
    /** An offset and a limit, of rows that are in order already. */
    CUT,
    /** A window over rows that arrive in order, with their partitions mixed. */
    ARRIVING_WINDOW,
    /** The same for a table's rows. Those of partitions for which the heap has no room come last. */
    MIXED_WINDOW,
    /** A window for which the executor first sorts the rows. */
    SORTING_WINDOW,
    /** A window over rows that were sorted for one like it. */
    SORTED_WINDOW
}
