package dev.mullion.engine.plan.rewrite;

import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Finds the filtered table that a join's column takes its values from. */
final class KeyOrigins {
    private KeyOrigins() {}

    /**
     * A plan of one column that holds every value, NULL aside, which the key takes in the node's rows. It reads one table, and
     * gives the same rows at each reading of one snapshot.
     */
    static Optional<RelNode> table(RelNode node, RexNode key) {
        if (!(key instanceof RexInputRef reference)) {
            return Optional.empty();
        }
        int column = reference.getIndex();
        if (node instanceof Filter filter && filter.getInput() instanceof Scan scan) {
            if (!scan.table().isStored() || scan.veil() != Scan.Veil.NONE) {
                return Optional.empty();
            }
            List<RexNode> tests = Each.filter(Expressions.conjuncts(filter.getCondition()), HarmlessExpressions::is);
            RelNode again = Plans.filter(scan.copy(scan.getCluster(), scan.indexes()), tests);
            return tests.isEmpty() ? Optional.empty() : Optional.of(Plans.pick(again, List.of(column)));
        }
        if (node instanceof Join join) {
            int leftWidth = Plans.width(join.getLeft());
            return column < leftWidth
                    ? table(join.getLeft(), key)
                    : table(join.getRight(), Expressions.column(join.getRight(), column - leftWidth));
        }
        if (node instanceof Project project) {
            return table(project.getInput(), project.getProjects().get(column));
        }
        return node instanceof Filter filter ? table(filter.getInput(), key) : Optional.empty();
    }
}
