package dev.mullion.engine.plan.rewrite;

import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Slot;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * FENCE-001. The fence around a published view drops no row, so any filter would be right below it. Only comparisons of
 * columns and constants go there: they cannot fail, and so cannot tell of a row that the view leaves out.
 */
final class MoveFilterBelowFence extends MoveFilter<Ordering> {
    private static final Set<Form> SAFE =
            EnumSet.of(Form.AND, Form.OR, Form.NOT, Form.IS_NULL, Form.IS_NOT_NULL, Form.NOT_DISTINCT, Form.IN);

    MoveFilterBelowFence() {
        super("FENCE-001", Ordering.class);
    }

    @Override
    boolean canMove(RexNode conjunct, Ordering ordering) {
        return ordering.isFence() && cannotFail(conjunct);
    }

    @Override
    RelNode move(List<RexNode> conjuncts, Ordering fence) {
        return Ordering.fence(Plans.filter(fence.getInput(), conjuncts));
    }

    private static boolean cannotFail(RexNode node) {
        if (node instanceof RexInputRef || Slot.isFixed(node)) {
            return true;
        }
        return Expressions.form(node)
                        .filter(form -> SAFE.contains(form) || form.comparison().isPresent())
                        .isPresent()
                && Expressions.operands(node).stream().allMatch(MoveFilterBelowFence::cannotFail);
    }

    @Override
    String destination(Ordering input) {
        return "into a published view: it cannot fail";
    }
}
