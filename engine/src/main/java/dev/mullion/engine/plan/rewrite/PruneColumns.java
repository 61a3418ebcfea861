package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.plan.DistinctOn;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.GroupCall;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Lateral;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Unnesting;
import dev.mullion.plan.Windowing;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * COLUMNS-001. Makes every operator give only the columns that something above it reads, so that wherever the plan is cut, no other
 * column leaves the source. A window or an aggregate that nothing reads is dropped.
 */
public final class PruneColumns extends Rule<RelNode> {
    public static final PruneColumns RULE = new PruneColumns();

    private PruneColumns() {
        super("COLUMNS-001", RelNode.class);
    }

    @Override
    protected Optional<RelNode> apply(RelNode plan, RuleTrace trace) {
        Optional<RelNode> pruned = Optional.of(whole(plan)).filter(other -> !other.deepEquals(plan));
        pruned.ifPresent(_plan -> trace.record(code(), () -> "dropped the columns that nothing reads"));
        return pruned;
    }

    /** The plan as the rule leaves it. */
    public static RelNode whole(RelNode plan) {
        return prune(plan, ImmutableBitSet.range(Plans.width(plan)));
    }

    /** A plan of exactly the needed columns, in their order. */
    private static RelNode prune(RelNode node, ImmutableBitSet needed) {
        if (node instanceof Scan scan) {
            return pick(scan, needed.asList());
        }
        if (node instanceof Project project) {
            return project(project, needed);
        }
        if (node instanceof Filter filter) {
            ImmutableBitSet read = needed.union(Expressions.inputs(filter.getCondition()));
            RexNode condition = Expressions.renumber(filter.getCondition(), read::indexOf);
            return narrow(Plans.filter(prune(filter.getInput(), read), List.of(condition)), read, needed);
        }
        if (node instanceof Ordering ordering) {
            ImmutableBitSet read = needed.union(ImmutableBitSet.of(Each.map(ordering.keys(), SortKey::column)));
            return narrow(ordering.over(prune(ordering.getInput(), read), read::indexOf), read, needed);
        }
        if (node instanceof Windowing window) {
            return window(window, needed);
        }
        if (node instanceof Grouping grouping) {
            return grouping(grouping, needed);
        }
        if (node instanceof Join join) {
            return join(join, needed);
        }
        if (node instanceof Union union) {
            return Plans.unionAll(Each.map(union.getInputs(), input -> prune(input, needed)));
        }
        if (node instanceof Unnesting unnesting) {
            int width = Plans.width(unnesting.getInput());
            ImmutableBitSet read = below(needed, width).set(unnesting.column());
            RelNode pruned = new Unnesting(prune(unnesting.getInput(), read), read.indexOf(unnesting.column()));
            return narrow(pruned, read.set(width).set(width + 1), needed);
        }
        if (node instanceof DistinctOn first) {
            ImmutableBitSet read = needed.union(first.inputs());
            return narrow(first.over(prune(first.getInput(), read), read::indexOf), read, needed);
        }
        if (node instanceof Lateral lateral) {
            return lateral(lateral, needed);
        }
        // INTERSECT and EXCEPT compare whole rows, and inline rows cost nothing to keep.
        return pick(Plans.mapInputs(node, PruneColumns::whole), needed.asList());
    }

    private static RelNode project(Project project, ImmutableBitSet needed) {
        List<RexNode> kept = Each.map(needed.asList(), project.getProjects()::get);
        List<String> names = Each.map(needed.asList(), project.getRowType().getFieldNames()::get);
        ImmutableBitSet read = RelOptUtil.InputFinder.bits(kept, null);
        RelNode input = prune(project.getInput(), read);
        List<RexNode> expressions = Each.map(kept, each -> Expressions.renumber(each, read::indexOf));
        if (expressions.stream().allMatch(RexInputRef.class::isInstance)) {
            return pick(input, Each.map(expressions, each -> ((RexInputRef) each).getIndex()));
        }
        return merged(Plans.project(input, expressions, names));
    }

    private static RelNode window(Windowing window, ImmutableBitSet needed) {
        int result = Plans.width(window.getInput());
        if (!needed.get(result)) {
            return prune(window.getInput(), needed);
        }
        ImmutableBitSet read = needed.clear(result).union(window.call().inputs());
        RelNode pruned =
                new Windowing(prune(window.getInput(), read), window.call().renumber(read::indexOf));
        return narrow(pruned, read.set(result), needed);
    }

    private static RelNode lateral(Lateral lateral, ImmutableBitSet needed) {
        int width = Plans.width(lateral.getInput());
        ImmutableBitSet read = needed.union(Expressions.inputs(lateral.call()));
        ImmutableBitSet left = below(read, width);
        RexNode call = Subquery.rows(
                prune(lateral.inner(), read.except(left).shift(-width)),
                Expressions.operands(Expressions.renumber(lateral.call(), left::indexOf)));
        return narrow(new Lateral(prune(lateral.getInput(), left), call, lateral.isOuter()), read, needed);
    }

    private static RelNode grouping(Grouping grouping, ImmutableBitSet needed) {
        int keyCount = grouping.keys().size();
        ImmutableBitSet given = needed.union(ImmutableBitSet.range(keyCount));
        List<GroupCall> calls = Each.map(
                given.asList().subList(keyCount, given.cardinality()),
                column -> grouping.calls().get(column - keyCount));
        ImmutableBitSet read = calls.stream()
                .map(GroupCall::inputs)
                .reduce(ImmutableBitSet.of(grouping.keys()), ImmutableBitSet::union);
        UnaryOperator<List<Integer>> renumbered = keys -> Each.map(keys, read::indexOf);
        RelNode pruned = new Grouping(
                prune(grouping.getInput(), read),
                renumbered.apply(grouping.keys()),
                Each.map(grouping.sets(), renumbered),
                Each.map(calls, call -> call.renumber(read::indexOf)));
        return narrow(pruned, given, needed);
    }

    private static RelNode join(Join join, ImmutableBitSet needed) {
        int leftWidth = Plans.width(join.getLeft());
        ImmutableBitSet read = needed.union(Expressions.inputs(join.getCondition()));
        ImmutableBitSet left = below(read, leftWidth);
        RelNode pruned = Plans.join(
                prune(join.getLeft(), left),
                prune(join.getRight(), read.except(left).shift(-leftWidth)),
                join.getJoinType(),
                Expressions.renumber(join.getCondition(), read::indexOf));
        return narrow(pruned, read, needed);
    }

    private static ImmutableBitSet below(ImmutableBitSet columns, int width) {
        return columns.intersect(ImmutableBitSet.range(width));
    }

    /** From a plan that gives the columns {@code given}, those that are needed. */
    private static RelNode narrow(RelNode plan, ImmutableBitSet given, ImmutableBitSet needed) {
        return pick(plan, Each.map(needed.asList(), given::indexOf));
    }

    private static RelNode pick(RelNode plan, List<Integer> columns) {
        if (plan instanceof Scan scan && Set.copyOf(columns).size() == columns.size()) {
            return scan.copy(scan.getCluster(), Each.map(columns, scan.indexes()::get));
        }
        return merged(Plans.pick(plan, columns));
    }

    private static RelNode merged(RelNode plan) {
        return plan instanceof Project above && above.getInput() instanceof Project below
                ? MergeProjects.merge(above, below).orElse(plan)
                : plan;
    }
}
