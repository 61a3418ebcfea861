package dev.mullion.engine.plan.rewrite;

import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Subquery;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexNode;

/** UNION-001. UNION ALL passes each row on as it is, so each input may be filtered by itself, in its own source. */
final class MoveFilterBelowUnion extends MoveFilter<Union> {
    MoveFilterBelowUnion() {
        super("UNION-001", Union.class);
    }

    @Override
    boolean canMove(RexNode conjunct, Union union) {
        // A subquery would run once for each input.
        return !Expressions.has(conjunct, part -> Subquery.of(part).isPresent());
    }

    @Override
    RelNode move(List<RexNode> conjuncts, Union union) {
        return Plans.unionAll(Each.map(union.getInputs(), input -> Plans.filter(input, conjuncts)));
    }

    @Override
    String destination(Union input) {
        return "into each input";
    }
}
