package dev.mullion.engine.plan.physical;

import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.plan.place.Remote;
import dev.mullion.engine.source.Fragment;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.JoinKeys;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Subquery;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;

/**
 * Tells the plans that only pass a stream's rows on, perhaps joined to a few others. DuckDB runs such a plan as one
 * task at a time, and holds next to nothing for it.
 */
public final class SingleTask {
    /** So much smaller that DuckDB, which gets the same estimates, holds that side and streams the other. */
    private static final double LEAST_RATIO = 100;

    private SingleTask() {}

    /**
     * Whether the plan is one.
     *
     * @param provesSmall waits to see whether a fragment really has few rows
     */
    public static boolean fits(RelNode plan, Predicate<Remote> provesSmall) {
        List<RelNode> others = Plans.operators(plan).stream()
                .filter(operator -> !passesRowsOn(operator))
                .toList();
        if (others.isEmpty()) {
            return true;
        }
        List<Remote> leaves = Remote.within(plan);
        if (others.size() > 1 || leaves.size() != 2 || !isPlainJoin(others.get(0))) {
            return false;
        }
        double ratio = RowEstimates.of(leaves.get(0)) / RowEstimates.of(leaves.get(1));
        return Math.max(ratio, 1 / ratio) >= LEAST_RATIO && provesSmall.test(leaves.get(ratio > 1 ? 1 : 0));
    }

    private static boolean passesRowsOn(RelNode operator) {
        if (operator instanceof Remote remote) {
            return remote.fragment() instanceof Fragment.Streamed;
        }
        boolean passes = operator instanceof InlineRows
                || operator instanceof Filter
                || operator instanceof Project
                || (operator instanceof Union union && union.all)
                || (operator instanceof Ordering ordering && ordering.keys().isEmpty());
        return passes && Subquery.within(operator).isEmpty();
    }

    /** A hash join. For a range join, or one that is written with a subquery, DuckDB may hold both sides. */
    private static boolean isPlainJoin(RelNode operator) {
        return operator instanceof Join join
                && (join.getJoinType() == JoinRelType.INNER || join.getJoinType() == JoinRelType.LEFT)
                && JoinKeys.hasEquality(join)
                && Subquery.within(join).isEmpty();
    }
}
