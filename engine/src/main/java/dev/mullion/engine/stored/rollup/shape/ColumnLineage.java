package dev.mullion.engine.stored.rollup.shape;

import dev.mullion.plan.DistinctOn;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Lateral;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Unnesting;
import dev.mullion.plan.Windowing;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * How a column of a plan comes from one column of one scan.
 *
 * @param expression its value, over the scan's columns
 * @param grouped whether it is a key of some grouping on the way
 * @param objection why rows with one value of it depend on rows with another, if they do
 */
record ColumnLineage(Scan scan, RexNode expression, boolean grouped, Optional<String> objection) {
    private static final int MOST_PARTS = 1000;

    static Optional<ColumnLineage> of(RelNode node, int column) {
        if (node instanceof Scan scan) {
            return Optional.of(new ColumnLineage(scan, Expressions.column(scan, column), false, Optional.empty()));
        }
        if (node instanceof Project project) {
            RexNode computed = project.getProjects().get(column);
            ImmutableBitSet inputs = Expressions.inputs(computed);
            return inputs.cardinality() != 1
                    ? Optional.empty()
                    : of(project.getInput(), inputs.nth(0))
                            .map(below -> below.through(computed))
                            .filter(found -> Expressions.parts(found.expression).size() <= MOST_PARTS);
        }
        if (node instanceof Grouping grouping) {
            return throughGrouping(grouping, column);
        }
        if (node instanceof Join join) {
            return throughJoin(join, column);
        }
        if (node.getInputs().isEmpty() || column >= Plans.width(node.getInput(0))) {
            return Optional.empty();
        }
        return of(node.getInput(0), column).map(below -> below.with(objectionTo(node, column)));
    }

    /** The scan's column. */
    RexNode time() {
        return Expressions.column(scan, Expressions.inputs(expression).nth(0));
    }

    private static Optional<ColumnLineage> throughGrouping(Grouping grouping, int column) {
        if (column >= grouping.keys().size()) {
            return Optional.empty();
        }
        int key = grouping.keys().get(column);
        Optional<String> objection = grouping.sets().stream().allMatch(set -> set.contains(key))
                ? Optional.empty()
                : Optional.of("one of its grouping sets leaves the bucket out");
        return of(grouping.getInput(), key)
                .map(below -> new ColumnLineage(below.scan, below.expression, true, below.objection).with(objection));
    }

    private static Optional<ColumnLineage> throughJoin(Join join, int column) {
        int leftWidth = Plans.width(join.getLeft());
        boolean left = column < leftWidth;
        boolean padded = left
                ? join.getJoinType().generatesNullsOnLeft()
                : join.getJoinType().generatesNullsOnRight();
        Optional<String> objection =
                padded ? Optional.of("its outer join adds rows for what no bucket matches") : Optional.empty();
        return (left ? of(join.getLeft(), column) : of(join.getRight(), column - leftWidth))
                .map(below -> below.with(objection));
    }

    private static Optional<String> objectionTo(RelNode node, int column) {
        if (node instanceof Ordering ordering) {
            return ordering.cuts() ? Optional.of("its LIMIT or OFFSET chooses among all buckets") : Optional.empty();
        }
        if (node instanceof Windowing window) {
            return window.call().partition().contains(column)
                    ? Optional.empty()
                    : Optional.of(
                            "its window is not partitioned by the bucket; apply the window to the rollup instead");
        }
        if (node instanceof SetOp) {
            return Optional.of("UNION, INTERSECT and EXCEPT give it more than one time column");
        }
        return node instanceof Filter
                        || node instanceof Unnesting
                        || node instanceof Lateral
                        || (node instanceof DistinctOn first && first.keys().contains(column))
                ? Optional.empty()
                : Optional.of("one of its operators carries state from row to row");
    }

    private ColumnLineage through(RexNode computed) {
        return new ColumnLineage(scan, Expressions.substitute(computed, reference -> expression), grouped, objection);
    }

    private ColumnLineage with(Optional<String> another) {
        return new ColumnLineage(scan, expression, grouped, objection.or(() -> another));
    }
}
