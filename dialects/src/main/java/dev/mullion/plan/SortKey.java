package dev.mullion.plan;

import java.util.function.IntUnaryOperator;

/** One key of an ordering, by the index of an input column. */
public record SortKey(int column, boolean descending, boolean nullsFirst) {
    public static SortKey ascending(int column) {
        return new SortKey(column, false, false);
    }

    public SortKey renumber(IntUnaryOperator index) {
        return new SortKey(index.applyAsInt(column), descending, nullsFirst);
    }
}
