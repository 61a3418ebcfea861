package dev.mullion.engine.plan.place;

import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** Moves an operator into the convention of the source that has its inputs, if that computes it exactly and no rule keeps it. */
abstract class PushRule<R extends RelNode> extends OfferRule<R> {
    PushRule(String code, Class<R> operator) {
        super(code, operator);
    }

    @Override
    final Optional<RelNode> apply(R operator, Offer offer, Placing placing) {
        offer.refusal().ifPresent(reason -> placing.keep(operator, reason));
        if (placing.kept(operator).isPresent()) {
            return Optional.empty();
        }
        placing.record(
                code(),
                () -> "sent " + OperatorText.of(offer.plan()).line() + " to "
                        + offer.source().getName());
        return Optional.of(offer.remote());
    }
}
