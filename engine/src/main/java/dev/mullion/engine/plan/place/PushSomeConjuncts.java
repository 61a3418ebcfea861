package dev.mullion.engine.plan.place;

import dev.mullion.engine.source.Remote;
import dev.mullion.plan.Each;
import dev.mullion.plan.ExpressionText;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Plans;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/**
 * PUSH-CONJUNCTS. A row must pass every conjunct of a filter or an inner join, in any order, so the source is sent those
 * that it takes and the rest filter its rows here. It must not fire for an outer join, whose unmatched rows stay.
 */
final class PushSomeConjuncts extends OfferRule<RelNode> {
    static final String CODE = "PUSH-CONJUNCTS";

    PushSomeConjuncts() {
        super(CODE, RelNode.class);
    }

    @Override
    Optional<RelNode> apply(RelNode operator, Offer offer, Placing placing) {
        if (!(operator instanceof Filter
                || (operator instanceof Join join && join.getJoinType() == JoinRelType.INNER))) {
            return Optional.empty();
        }
        Function<List<RexNode>, Optional<Remote>> taken =
                some -> placing.offer(offer.source(), Plans.withConjuncts(offer.plan(), some))
                        .taken();
        List<RexNode> conjuncts =
                Expressions.conjuncts(Plans.expressions(operator).get(0));
        List<RexNode> sent = Each.filter(
                conjuncts,
                each -> conjuncts.size() > 1 && taken.apply(List.of(each)).isPresent());
        if (sent.isEmpty() || sent.size() == conjuncts.size()) {
            return Optional.empty();
        }
        return taken.apply(sent).map(below -> {
            placing.record(
                    code(),
                    () -> "sent " + ExpressionText.of(Expressions.and(sent), below) + " to " + below.source()
                            + " without the rest of its condition");
            return Plans.filter(below, Each.filter(conjuncts, each -> !sent.contains(each)));
        });
    }
}
