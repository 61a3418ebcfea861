package dev.mullion.dialects.capability;

/**
 * About how many nanoseconds a kind of source takes for one row of a large input. They were measured on two cores, and only
 * their ratios to the engine's matter.
 *
 * @param send to pass the row to the engine, the network aside
 * @param value to pass one of its values
 * @param function for one call in an expression
 * @param group to find its group
 * @param aggregate to add it to one aggregate
 * @param distinct the same for one that has DISTINCT
 * @param window for one window function, once the rows are sorted
 */
public record Speeds(
        double send,
        double value,
        double function,
        double group,
        double aggregate,
        double distinct,
        double sort,
        double window,
        double join) {
    public static final Speeds ENGINE = new Speeds(0, 0, 5, 15, 5, 100, 130, 100, 20);
}
