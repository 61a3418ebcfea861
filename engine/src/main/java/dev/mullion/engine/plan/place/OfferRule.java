package dev.mullion.engine.plan.place;

import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.engine.source.Remote;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** A rule for an operator whose inputs one source has all taken. */
abstract class OfferRule<R extends RelNode> extends Rule<R> {
    OfferRule(String code, Class<R> operator) {
        super(code, operator, Remote.class);
    }

    abstract Optional<RelNode> apply(R operator, Offer offer, Placing placing);

    @Override
    protected final Optional<RelNode> apply(R operator, RuleTrace trace) {
        Placing placing = (Placing) trace;
        return placing.offer(operator)
                .filter(_offer -> placing.isFirstTry(this, operator))
                .flatMap(offer -> apply(operator, offer, placing));
    }
}
