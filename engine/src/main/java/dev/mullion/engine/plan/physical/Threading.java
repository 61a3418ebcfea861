package dev.mullion.engine.plan.physical;

import dev.mullion.dialects.write.NamedRelation;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.plan.Each;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.JoinKeys;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Subquery;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;

/**
 * How DuckDB's threads work on one query. A plan that only passes a stream's rows on, perhaps joined to a few others,
 * runs as one task at a time and holds next to nothing. It is given an instance with no workers: if one took the task,
 * the asking thread would spin for as long as the source kept it waiting.
 *
 * @param singleTask whether it is such a plan
 * @param ifFew the input that must first prove to have few rows for that
 * @param anyOrder whether, if it is not, its rows may come in any order, so that all threads share its last step
 */
public record Threading(boolean singleTask, Optional<ExecutorQuery.Input> ifFew, boolean anyOrder) {
    /** So much smaller that DuckDB, which gets the same estimates, holds that side and streams the other. */
    private static final double LEAST_RATIO = 100;

    static Threading of(RelNode body, List<ExecutorQuery.Input> inputs) {
        List<RelNode> others = Each.filter(Plans.operators(body), operator -> !passesRowsOn(operator));
        boolean streams = inputs.stream().allMatch(input -> input.isFed() && !input.readFirst());
        Optional<ExecutorQuery.Input> small = Optional.empty();
        if (streams && others.size() == 1 && inputs.size() == 2 && isPlainJoin(others.get(0))) {
            double ratio = RowEstimates.of(inputs.get(0).step().operator())
                    / RowEstimates.of(inputs.get(1).step().operator());
            small = Optional.of(inputs.get(ratio > 1 ? 1 : 0))
                    .filter(_input -> Math.max(ratio, 1 / ratio) >= LEAST_RATIO);
        }
        return new Threading((streams && others.isEmpty()) || small.isPresent(), small, AnyOrder.suits(body));
    }

    private static boolean passesRowsOn(RelNode operator) {

        boolean passes = operator instanceof NamedRelation
                || operator instanceof InlineRows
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
