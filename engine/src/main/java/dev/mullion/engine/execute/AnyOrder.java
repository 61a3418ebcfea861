package dev.mullion.engine.execute;

import dev.mullion.dialects.plan.Grouping;
import dev.mullion.dialects.plan.Ordering;
import dev.mullion.dialects.plan.Plans;
import dev.mullion.dialects.plan.Windowing;
import dev.mullion.engine.estimate.RowEstimates;
import dev.mullion.engine.place.Remote;
import dev.mullion.engine.source.Fragment;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;

/**
 * Tells the plans whose last step DuckDB should run on all its threads. Through its driver it takes every result for
 * an ordered one, and gives that step one thread. Told otherwise, it may disorder even a sorted result.
 */
final class AnyOrder {
    /** Below this there is little to gain, and rows that come in the same order each time are easier to read. */
    private static final double LEAST_ROWS = 100_000;

    private AnyOrder() {}

    /** Whether the result has no order, no limit takes the first rows of its input, and the last step is large. */
    static boolean suits(RelNode plan) {
        return unorderedRows(plan) >= LEAST_ROWS && !takesFirstRows(plan);
    }

    private static boolean takesFirstRows(RelNode plan) {
        return Plans.operators(plan).stream()
                .anyMatch(operator ->
                        (operator instanceof Ordering cut && cut.keys().isEmpty())
                                || (operator instanceof Remote remote
                                        && remote.fragment() instanceof Fragment.Embedded
                                        && takesFirstRows(remote.plan())));
    }

    /** How many rows the last step handles, or 0 if it may give them in an order. */
    private static double unorderedRows(RelNode node) {
        if (node instanceof Filter || node instanceof Project) {
            return unorderedRows(node.getInput(0));
        }
        if (node instanceof Join join) {
            return Math.max(RowEstimates.of(join.getLeft()), RowEstimates.of(join.getRight()));
        }
        boolean hashed = node instanceof Grouping
                || (node instanceof Windowing window
                        && !window.call().partition().isEmpty());
        return hashed ? RowEstimates.of(node) : 0;
    }
}
