package dev.mullion.engine.plan.rewrite;

import dev.mullion.plan.Expressions;
import dev.mullion.plan.Lateral;
import dev.mullion.plan.Plans;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/** LATERAL-001. Each row finds its own partners, so a filter on its columns alone may come first. */
final class MoveFilterBelowLateral extends MoveFilter<Lateral> {
    MoveFilterBelowLateral() {
        super("LATERAL-001", Lateral.class);
    }

    @Override
    boolean canMove(RexNode conjunct, Lateral lateral) {
        return Expressions.inputs(conjunct).length() <= Plans.width(lateral.getInput());
    }

    @Override
    RelNode move(List<RexNode> conjuncts, Lateral lateral) {
        return Plans.withInputs(lateral, List.of(Plans.filter(lateral.getInput(), conjuncts)));
    }

    @Override
    String destination(Lateral input) {
        return "below a lateral join: it reads nothing of the subquery";
    }
}
