package dev.mullion.engine.plan.cache;

import com.google.common.base.Verify;
import com.google.common.collect.ImmutableSet;
import dev.mullion.plan.Each;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Lateral;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Series;
import dev.mullion.plan.Slot;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.WorkingRows;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Minus;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/** A plan with slots for some constants. Threads share it, so it is only ever read: each run gets a copy of its own. */
record PlanTemplate(RelNode plan) {
    /** About what an operator's column, or a node of an expression, takes of the heap. */
    private static final int BYTES_A_PART = 200;

    /** A copy with these slots' constants in their places. */
    RelNode fill(Map<Integer, RexNode> constants) {
        return new Copy(constants).of(plan);
    }

    long bytes() {
        return Plans.operators(plan).stream()
                        .mapToLong(node -> 1L
                                + Plans.width(node)
                                + Plans.expressions(node).stream()
                                        .mapToLong(RexNode::nodeCount)
                                        .sum())
                        .sum()
                * BYTES_A_PART;
    }

    private static final class Copy extends RexShuttle {
        private final RelOptCluster cluster = Plans.newCluster();
        private final IdentityHashMap<RelNode, RelNode> copies = new IdentityHashMap<>();
        private final Map<Integer, RexNode> constants;

        Copy(Map<Integer, RexNode> constants) {
            this.constants = constants;
        }

        @Override
        public RexNode visitCall(RexCall call) {
            OptionalInt slot = Slot.number(call);
            return slot.isPresent() ? constants.getOrDefault(slot.getAsInt(), call) : super.visitCall(call);
        }

        RelNode of(RelNode node) {
            RelNode copy = copies.get(node);
            if (copy == null) {
                copy = over(node, Each.map(node.getInputs(), this::of));
                copy = Subquery.within(copy).isEmpty() ? copy : Subquery.replacePlans(copy, this::of);
                Verify.verify(copy.getCluster().equals(cluster), "%s cannot be copied", node.getRelTypeName());
                copies.put(node, copy);
            }
            return copy;
        }

        /** Calcite's operators copy themselves into their own cluster, and ours into their input's. */
        private RelNode over(RelNode node, List<RelNode> inputs) {
            if (node instanceof Scan scan) {
                return scan.copy(cluster, scan.indexes());
            }
            if (node instanceof InlineRows rows) {
                return new InlineRows(cluster, rows.name(), rows.getRowType(), rows.rows());
            }
            if (node instanceof Series series) {
                return new Series(cluster, series.first(), series.step(), series.count());
            }
            if (node instanceof WorkingRows rows) {
                return new WorkingRows(cluster, rows.getRowType(), rows.name(), rows.number());
            }
            if (node instanceof Lateral lateral) {
                return new Lateral(inputs.get(0), lateral.call().accept(this), lateral.isOuter());
            }
            if (node instanceof Filter filter) {
                return new LogicalFilter(
                        cluster,
                        cluster.traitSet(),
                        List.of(),
                        inputs.get(0),
                        filter.getCondition().accept(this),
                        ImmutableSet.of());
            }
            if (node instanceof Project project) {
                return new LogicalProject(
                        cluster,
                        cluster.traitSet(),
                        List.of(),
                        inputs.get(0),
                        visitList(project.getProjects()),
                        project.getRowType(),
                        Set.of());
            }
            if (node instanceof Join join) {
                return Plans.join(
                        inputs.get(0),
                        inputs.get(1),
                        join.getJoinType(),
                        join.getCondition().accept(this));
            }
            if (node instanceof Union) {
                return Plans.unionAll(inputs);
            }
            if (node instanceof Intersect both) {
                return Plans.intersect(inputs.get(0), inputs.get(1), both.all);
            }
            return node instanceof Minus minus
                    ? Plans.except(inputs.get(0), inputs.get(1), minus.all)
                    : node.copy(cluster.traitSet(), inputs);
        }
    }
}
