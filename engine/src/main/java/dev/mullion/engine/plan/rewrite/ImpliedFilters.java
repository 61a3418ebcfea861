package dev.mullion.engine.plan.rewrite;

import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * JOIN-003. If every branch of an OR between tables says something of one table alone, that table's rows must meet one
 * of those parts: (a1 AND b1) OR (a2 AND b2) implies a1 OR a2, which its source can take. The OR itself stays.
 */
final class ImpliedFilters {
    private ImpliedFilters() {}

    /** What the condition implies of the given columns alone, if it also reads others. */
    static Optional<RexNode> on(ImmutableBitSet columns, RexNode condition) {
        if (!Expressions.is(condition, Form.OR) || columns.contains(Expressions.inputs(condition))) {
            return Optional.empty();
        }
        List<RexNode> branches = new ArrayList<>();
        for (RexNode branch : Expressions.operands(condition)) {
            List<RexNode> own = Each.filter(
                    Expressions.conjuncts(branch),
                    term -> HarmlessExpressions.is(term)
                            && !Expressions.inputs(term).isEmpty()
                            && columns.contains(Expressions.inputs(term)));
            if (own.isEmpty()) {
                return Optional.empty();
            }
            branches.add(Expressions.and(own));
        }
        return Optional.of(Expressions.or(branches.stream().distinct().toList()));
    }
}
