package dev.mullion.connectors.jdbc;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Scans;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Windowing;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;

/** What can be told of a statement's rows before it runs, which decides how they are fetched. */
enum ResultSize {
    /** They are known to fit in one batch. */
    FEW,
    /** They are a table's rows in no order, and its statistics, which may be wrong, say that they are few. */
    LIKELY_FEW,
    /** They are windows over the rows of some keys: more than a few, but not so many that reading them by an index hurts. */
    WINDOWS_OF_KEYS,
    ANY;

    private static final double LIKELY_ROWS = 500;
    private static final double LIKELY_WINDOWED_ROWS = 20_000;

    static ResultSize of(RelNode plan) {
        if (isFew(plan)) {
            return FEW;
        }
        if (isWindowsOfKeys(plan, false)) {
            return WINDOWS_OF_KEYS;
        }
        return likelyRows(plan) <= LIKELY_ROWS ? LIKELY_FEW : ANY;
    }

    private static boolean isFew(RelNode plan) {
        if (plan instanceof Ordering ordering && ordering.limit().orElse(Long.MAX_VALUE) <= Batch.MAX_ROWS) {
            return true;
        }
        if (plan instanceof Grouping grouping && grouping.keys().isEmpty()) {
            return true;
        }
        return (plan instanceof Project || plan instanceof Filter || plan instanceof Ordering)
                && isFew(plan.getInput(0));
    }

    private static boolean isWindowsOfKeys(RelNode plan, boolean windowed) {
        if (!Subquery.within(plan).isEmpty()) {
            return false;
        }
        if (plan instanceof Project || plan instanceof Windowing) {
            return isWindowsOfKeys(plan.getInput(0), windowed || plan instanceof Windowing);
        }
        return windowed
                && plan instanceof Filter filter
                && Expressions.conjuncts(filter.getCondition()).stream()
                        .anyMatch(each -> Expressions.is(each, Form.EQUALS) || Expressions.is(each, Form.IN))
                && likelyRows(plan) <= LIKELY_WINDOWED_ROWS;
    }

    /** The rows of a table that has statistics, through filters and projections; infinite for any other plan. */
    private static double likelyRows(RelNode offered) {
        RelNode plan = Scans.replace(offered, Scan::unveiled);
        boolean known = Plans.operators(plan).stream()
                .allMatch(node -> node instanceof Filter
                        || node instanceof Project
                        || (node instanceof Scan scan && scan.rowEstimate().isPresent()));
        return known ? RowEstimates.of(plan) : Double.POSITIVE_INFINITY;
    }
}
