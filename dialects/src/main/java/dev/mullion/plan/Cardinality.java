package dev.mullion.plan;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;

/** What a plan's shape alone proves about how many rows it gives. */
public final class Cardinality {
    private Cardinality() {}

    public static boolean atMostOne(RelNode plan) {
        if (plan instanceof InlineRows inline) {
            return inline.rows().size() <= 1;
        }
        if (plan instanceof Grouping grouping) {
            return grouping.isPlain() && (grouping.keys().isEmpty() || atMostOne(grouping.getInput()));
        }
        if (plan instanceof Ordering ordering && ordering.limit().orElse(2) <= 1) {
            return true;
        }
        boolean addsNoRows = plan instanceof Project
                || plan instanceof Filter
                || plan instanceof Windowing
                || plan instanceof Ordering
                || plan instanceof DistinctOn;
        return addsNoRows && atMostOne(plan.getInput(0));
    }
}
