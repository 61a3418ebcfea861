package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Subquery;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/**
 * Bounds one statement. A name stands for a copy of its query, and some expressions repeat an operand, so a short text
 * can describe a plan that doubles with every line.
 */
final class PlanSize {
    static final int MAX_RELATIONS = 5_000;
    static final int MAX_TERMS = 500_000;
    static final int MAX_COLUMNS = 4_096;
    static final int MAX_GROUPING_SETS = 1_024;

    private int relations;
    private int terms;

    void addRelation() {
        checkRelations(++relations);
    }

    void addTerms(int count) {
        terms += count;
        checkTerms(terms);
    }

    static void checkTerms(long count) {
        if (count > MAX_TERMS) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "the statement's expressions have more than " + MAX_TERMS + " terms when written out");
        }
    }

    static void checkColumns(int count) {
        if (count > MAX_COLUMNS) {
            throw ErrorCode.LIMIT_EXCEEDED.error("a relation has more than " + MAX_COLUMNS + " columns");
        }
    }

    static void checkGroupingSets(long count) {
        if (count > MAX_GROUPING_SETS) {
            throw ErrorCode.LIMIT_EXCEEDED.error("GROUP BY has more than " + MAX_GROUPING_SETS + " grouping sets");
        }
    }

    /** Checks a finished plan, in which a subquery counts once for each place that repeats it. */
    static void check(RelNode plan) {
        Deque<RelNode> waiting = new ArrayDeque<>(List.of(plan));
        int leaves = 0;
        long written = 0;
        while (!waiting.isEmpty()) {
            RelNode node = waiting.pop();
            leaves += node.getInputs().isEmpty() ? 1 : 0;
            checkRelations(leaves);
            written += Plans.expressions(node).stream()
                    .mapToLong(RexNode::nodeCount)
                    .sum();
            checkTerms(written);
            waiting.addAll(node.getInputs());
            Subquery.within(node).forEach(subquery -> waiting.add(subquery.plan()));
        }
    }

    private static void checkRelations(int count) {
        if (count > MAX_RELATIONS) {
            throw ErrorCode.LIMIT_EXCEEDED.error("the statement has more than " + MAX_RELATIONS
                    + " tables and subqueries when each use of a name is written out");
        }
    }
}
