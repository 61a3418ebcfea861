package dev.mullion.engine.plan.physical;

import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Windowing;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;

/** Tells the large steps that DuckDB would give one thread, and that can have all since their rows need no order. */
final class AnyOrder {
    /** Below this there is little to gain, and rows that come in the same order each time are easier to read. */
    private static final double LEAST_ROWS = 100_000;

    private AnyOrder() {}

    /**
     * Whether the last step is one. Through its driver, DuckDB takes every result for an ordered one. Told otherwise,
     * it may disorder even a sorted result, and a limit with no sort may take other rows than the first.
     */
    static boolean suits(RelNode plan) {
        return unorderedRows(origin(plan)) >= LEAST_ROWS && !takesFirstRows(plan);
    }

    /** Whether a leaf feeds a large sort, in which each thread sorts the rows that it has read itself. */
    static boolean suitsInput(RelNode plan, RelNode leaf) {
        return Plans.has(
                        plan,
                        node -> node instanceof Ordering sort
                                && !sort.keys().isEmpty()
                                && sort.limit().isEmpty()
                                && origin(sort.getInput()).equals(leaf))
                && RowEstimates.of(leaf) >= LEAST_ROWS;
    }

    private static RelNode origin(RelNode node) {
        return node instanceof Filter || node instanceof Project ? origin(node.getInput(0)) : node;
    }

    private static boolean takesFirstRows(RelNode plan) {
        return Plans.has(
                plan, operator -> operator instanceof Ordering cut && cut.keys().isEmpty());
    }

    /** How many rows the last step handles, or 0 if it may give them in an order. */
    private static double unorderedRows(RelNode node) {
        if (node instanceof Join join) {
            return Math.max(RowEstimates.of(join.getLeft()), RowEstimates.of(join.getRight()));
        }
        boolean hashed = node instanceof Grouping
                || (node instanceof Windowing window
                        && !window.call().partition().isEmpty());
        return hashed ? RowEstimates.of(node) : 0;
    }
}
