package dev.mullion.engine.plan.rewrite;

import dev.mullion.plan.DistinctOn;
import dev.mullion.plan.Plans;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * DISTINCT-001. A filter on the keys keeps or drops all the rows among which one is chosen, so it may come first. It
 * must not fire for a conjunct that reads any other column: another row would then be the first.
 */
final class MoveFilterBelowDistinctOn extends MoveFilter<DistinctOn> {
    MoveFilterBelowDistinctOn() {
        super("DISTINCT-001", DistinctOn.class);
    }

    @Override
    boolean canMove(RexNode conjunct, DistinctOn first) {
        return keepsEqualKeysTogether(conjunct, ImmutableBitSet.of(first.keys()));
    }

    @Override
    RelNode move(List<RexNode> conjuncts, DistinctOn first) {
        return Plans.withInputs(first, List.of(Plans.filter(first.getInput(), conjuncts)));
    }

    @Override
    String destination(DistinctOn input) {
        return "below DISTINCT ON: it reads only its keys";
    }
}
