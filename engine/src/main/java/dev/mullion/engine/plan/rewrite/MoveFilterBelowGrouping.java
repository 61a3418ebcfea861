package dev.mullion.engine.plan.rewrite;

import dev.mullion.plan.Expressions;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Plans;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * GROUP-001. A filter on the keys keeps or drops whole groups, so it may come first. It must not fire where there is a
 * row even for no input (no keys), or where a key is NULL for being left out (grouping sets).
 */
final class MoveFilterBelowGrouping extends MoveFilter<Grouping> {
    MoveFilterBelowGrouping() {
        super("GROUP-001", Grouping.class);
    }

    @Override
    boolean canMove(RexNode conjunct, Grouping grouping) {
        return grouping.isPlain()
                && !grouping.keys().isEmpty()
                && keepsEqualKeysTogether(
                        conjunct, ImmutableBitSet.range(grouping.keys().size()));
    }

    @Override
    RelNode move(List<RexNode> conjuncts, Grouping grouping) {
        RexNode condition = Expressions.and(conjuncts);
        RelNode filtered =
                Plans.filter(grouping.getInput(), List.of(Expressions.renumber(condition, grouping.keys()::get)));
        return Plans.withInputs(grouping, List.of(filtered));
    }

    @Override
    String destination(Grouping input) {
        return "below the grouping: it reads only its keys";
    }
}
