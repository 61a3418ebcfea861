package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.cost.Estimate;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.OuterValue;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.type.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * GROUP-004. EXISTS and IN ask only whether there is some row, so a subquery in another source than the rows that ask
 * need send each of its values only once. It must not fire where a row's repeats could fare differently: under a random
 * condition, or where equal values can be told apart.
 */
final class DropRepeatsInSubquery extends Rule<RelNode> {
    private static final double LEAST_ROWS = 10_000;
    private static final double LEAST_REPEATS = 10;

    private final JoinReduction reduction;

    DropRepeatsInSubquery(JoinReduction reduction) {
        super("GROUP-004", RelNode.class);
        this.reduction = reduction;
    }

    @Override
    protected Optional<RelNode> apply(RelNode node, RuleTrace trace) {
        if (reduction == JoinReduction.NEVER || !(node instanceof Filter || node instanceof Project)) {
            return Optional.empty();
        }
        Map<Subquery, RelNode> reduced = new HashMap<>();
        for (Subquery subquery : Subquery.within(node)) {
            if (asksAnotherSource(node.getInput(0), subquery)) {
                withoutRepeats(subquery.plan()).ifPresent(plan -> reduced.put(subquery, plan));
            }
        }
        if (reduced.isEmpty()) {
            return Optional.empty();
        }
        trace.record(code(), () -> "had a subquery's source send each value once");
        return Optional.of(Subquery.replaceEach(node, subquery -> reduced.getOrDefault(subquery, subquery.plan())));
    }

    private static boolean asksAnotherSource(RelNode rows, Subquery subquery) {
        Set<String> asked = Plans.sources(subquery.plan());
        return (subquery.question() == Subquery.Question.EXISTS || subquery.question() == Subquery.Question.IN)
                && subquery.isDeterministic()
                && asked.size() == 1
                && !asked.containsAll(Plans.sources(rows));
    }

    private Optional<RelNode> withoutRepeats(RelNode plan) {
        if (!Plans.isCorrelated(plan)) {
            return distinct(plan);
        }
        RelNode below = plan instanceof Project ? plan.getInput(0) : plan;
        if (!(below instanceof Filter filter) || Plans.isCorrelated(filter.getInput())) {
            return Optional.empty();
        }
        Map<Boolean, List<RexNode>> byOuter = Expressions.conjuncts(filter.getCondition()).stream()
                .collect(Collectors.partitioningBy(test -> Expressions.has(test, OuterValue.class::isInstance)));
        List<RexNode> correlated = byOuter.getOrDefault(true, List.of());
        List<RexNode> results = plan instanceof Project project ? project.getProjects() : Expressions.columns(plan);
        List<Integer> read = ImmutableBitSet.union(Each.map(Each.concat(correlated, results), Expressions::inputs))
                .asList();
        UnaryOperator<RexNode> moved = each -> Expressions.renumber(each, read::indexOf);
        return distinct(Plans.pick(Plans.filter(filter.getInput(), byOuter.getOrDefault(false, List.of())), read))
                .map(once -> Plans.project(
                        Plans.filter(once, Each.map(correlated, moved)),
                        Each.map(results, moved),
                        plan.getRowType().getFieldNames()));
    }

    private Optional<RelNode> distinct(RelNode rows) {
        if (Plans.width(rows) == 0
                || !Plans.columnTypes(rows).stream()
                        .allMatch(type -> Kind.of(type).hasOneSpelling())) {
            return Optional.empty();
        }
        RelNode once = Grouping.distinct(rows);
        Estimate all = RowEstimates.estimate(rows);
        boolean gains = all.rows() >= LEAST_ROWS
                && all.columns().stream().allMatch(column -> column.distinct().isPresent())
                && RowEstimates.of(once) * LEAST_REPEATS <= all.rows();
        return gains || reduction == JoinReduction.ALWAYS ? Optional.of(once) : Optional.empty();
    }
}
