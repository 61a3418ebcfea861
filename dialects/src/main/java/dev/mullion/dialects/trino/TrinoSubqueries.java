package dev.mullion.dialects.trino;

import dev.mullion.plan.Expressions;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.OuterValue;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Subquery;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;

/**
 * The subqueries that Trino can run. It must turn a correlated one into a join, which it can do only where the outer
 * values stand in conditions below at most one aggregate with no keys.
 */
final class TrinoSubqueries {
    private TrinoSubqueries() {}

    static Optional<String> objectionTo(RelNode operator) {
        List<Subquery> subqueries = Subquery.within(operator);
        if (operator instanceof Join join && join.getJoinType() != JoinRelType.INNER && !subqueries.isEmpty()) {
            return Optional.of("Trino is not sent a subquery in the condition of an outer, semi or anti join");
        }
        return subqueries.stream().allMatch(TrinoSubqueries::canJoin)
                ? Optional.empty()
                : Optional.of("Trino runs a correlated subquery only if the outer columns stand in its WHERE,"
                        + " and it has no GROUP BY, HAVING, LIMIT, window or outer join above them");
    }

    private static boolean canJoin(Subquery subquery) {
        RelNode node = subquery.plan();
        while (node instanceof Project && !Plans.readsOuter(node)) {
            node = node.getInput(0);
        }
        boolean aggregated = subquery.question() == Subquery.Question.VALUE
                && node instanceof Grouping grouping
                && grouping.isPlain()
                && grouping.keys().isEmpty();
        return onlyFilters(aggregated ? node.getInput(0) : node);
    }

    private static boolean onlyFilters(RelNode node) {
        if (!Plans.isCorrelated(node)) {
            return true;
        }
        boolean passes = node instanceof Filter filter
                ? !Expressions.has(
                        filter.getCondition(), part -> Subquery.of(part).isPresent() && hasOuter(part))
                : !Plans.readsOuter(node)
                        && (node instanceof Project
                                || (node instanceof Join join && join.getJoinType() == JoinRelType.INNER));
        return passes && node.getInputs().stream().allMatch(TrinoSubqueries::onlyFilters);
    }

    private static boolean hasOuter(RexNode expression) {
        return Expressions.has(expression, OuterValue.class::isInstance);
    }
}
