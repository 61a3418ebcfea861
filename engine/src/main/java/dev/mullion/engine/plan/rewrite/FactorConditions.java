package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Plans;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * FILTER-002. Takes what every branch of an OR shares out of it: (a AND b) OR (a AND c) is a AND (b OR c), in three-valued logic
 * too. Often a is a join's key, without which the join would be a cross product.
 */
final class FactorConditions extends Rule<RelNode> {
    FactorConditions() {
        super("FILTER-002", RelNode.class);
    }

    @Override
    protected Optional<RelNode> apply(RelNode node, RuleTrace trace) {
        if (!(node instanceof Filter || node instanceof Join)) {
            return Optional.empty();
        }
        RexNode condition = Plans.expressions(node).get(0);
        List<RexNode> conjuncts = factored(condition);
        if (conjuncts.equals(Expressions.conjuncts(condition))) {
            return Optional.empty();
        }
        trace.record(code(), () -> "took what all branches of an OR share out of it");
        return Optional.of(Plans.withConjuncts(node, conjuncts));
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
        List<List<RexNode>> branches = Each.map(Expressions.operands(conjunct), Expressions::conjuncts);
        Set<RexNode> shared = new LinkedHashSet<>(branches.get(0));
        branches.forEach(shared::retainAll);
        if (shared.isEmpty()) {
            return Stream.of(conjunct);
        }
        List<RexNode> rests =
                Each.map(branches, branch -> Expressions.and(Each.filter(branch, term -> !shared.contains(term))));
        return Stream.concat(shared.stream(), Stream.of(Expressions.or(rests)));
    }
}
