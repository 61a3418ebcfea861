package dev.mullion.engine.plan.rewrite;

import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Windowing;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * WINDOW-001 (a PER key fixed to a constant) and WINDOW-002 (any other filter on PER keys alone).
 *
 * <p>A window sees only its own partition, and such a filter keeps or drops whole partitions, so the rows that remain
 * get the same results. It must not fire for a conjunct that reads any other column, the SORT key included: that would
 * take rows out of their neighbours' frames.
 */
final class MoveFilterBelowWindow extends MoveFilter<Windowing> {
    private final boolean fixesKey;

    /** The rule for the conjuncts that fix a key, or the one for the others. */
    MoveFilterBelowWindow(boolean fixesKey) {
        super(fixesKey ? "WINDOW-001" : "WINDOW-002", Windowing.class);
        this.fixesKey = fixesKey;
    }

    @Override
    boolean canMove(RexNode conjunct, Windowing window) {
        return fixesKey(conjunct) == fixesKey
                && keepsEqualKeysTogether(
                        conjunct, ImmutableBitSet.of(window.call().partition()));
    }

    @Override
    RelNode move(List<RexNode> conjuncts, Windowing window) {

        return new Windowing(Plans.filter(window.getInput(), conjuncts), window.call());
    }

    private static boolean fixesKey(RexNode conjunct) {
        List<RexNode> sides = Expressions.operands(conjunct);
        return Expressions.is(conjunct, Form.EQUALS)
                && sides.stream().anyMatch(MoveFilterBelowWindow::isColumn)
                && sides.stream().anyMatch(side -> Expressions.inputs(side).isEmpty());
    }

    private static boolean isColumn(RexNode node) {
        return node instanceof RexInputRef
                || (Expressions.is(node, Form.CAST)
                        && Expressions.operands(node).get(0) instanceof RexInputRef);
    }

    @Override
    String destination(Windowing window) {
        return "below the window " + window.call().name()
                + (fixesKey ? ": it fixes a partition key to a constant" : ": it reads only partition keys");
    }
}
