package dev.mullion.engine.plan.rewrite;

import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Plans;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * Takes what every branch of an OR shares out of it: (a AND b) OR (a AND c) is a AND (b OR c), in three-valued logic
 * too. Often a is a join's key, without which the join would be a cross product.
 */
final class FactorConditions {
    private FactorConditions() {}

    static RelNode apply(RelNode node) {
        if (node instanceof Filter filter) {
            return Plans.filter(filter.getInput(), factored(filter.getCondition()));
        }
        if (node instanceof Join join) {
            return Plans.join(
                    join.getLeft(),
                    join.getRight(),
                    join.getJoinType(),
                    Plans.condition(factored(join.getCondition())));
        }
        return node;
    }

    private static List<RexNode> factored(RexNode condition) {
        return Expressions.conjuncts(condition).stream()
                .flatMap(FactorConditions::factor)
                .toList();
    }

    private static Stream<RexNode> factor(RexNode conjunct) {
        if (!Expressions.is(conjunct, Form.OR) || !RexUtil.isDeterministic(conjunct)) {
            return Stream.of(conjunct);
        }
        List<List<RexNode>> branches = Expressions.operands(conjunct).stream()
                .map(Expressions::conjuncts)
                .toList();
        Set<RexNode> shared = new LinkedHashSet<>(branches.get(0));
        branches.forEach(shared::retainAll);
        if (shared.isEmpty()) {
            return Stream.of(conjunct);
        }
        List<RexNode> rests = branches.stream()
                .map(branch -> Expressions.and(
                        branch.stream().filter(term -> !shared.contains(term)).toList()))
                .toList();
        return Stream.concat(shared.stream(), Stream.of(Expressions.or(rests)));
    }
}
