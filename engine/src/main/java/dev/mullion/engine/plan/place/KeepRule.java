package dev.mullion.engine.plan.place;

import dev.mullion.dialects.capability.Profile;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.SourceConvention;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;

/** Keeps in the engine an operator that its source computes exactly. That is always right, since the engine does too. */
public abstract class KeepRule extends OfferRule<RelNode> {
    private final KeptReason.Cause cause;

    KeepRule(String code, KeptReason.Cause cause) {
        super(code, RelNode.class);
        this.cause = cause;
    }

    /** Why the operator should not be sent to a source with this profile, if it should not. */
    abstract Optional<String> objection(RelNode operator, Supplier<Profile> source);

    /** The first objection of any rule to any of the operators. */
    public static Optional<String> objectionTo(List<RelNode> operators, SourceConvention source, Pushdown pushdown) {
        return operators.stream()
                .flatMap(operator ->
                        Placer.KEEP_RULES.stream().flatMap(rule -> rule.objection(operator, source, pushdown).stream()))
                .findFirst();
    }

    final Optional<String> objection(RelNode operator, SourceConvention source, Pushdown pushdown) {
        if (cause != KeptReason.Cause.SLOWER) {
            return objection(operator, source::profile);
        }
        return pushdown == Pushdown.ALWAYS
                ? Optional.empty()
                : objection(operator, source::profile).map(text -> text + "; pushdown = 'always' sends it anyway");
    }

    final KeptReason.Cause cause() {
        return cause;
    }

    @Override
    final Optional<RelNode> apply(RelNode operator, Offer offer, Placing placing) {
        offer.objection(this).ifPresent(reason -> {
            placing.keep(operator, reason);
            placing.record(code(), () -> "kept " + OperatorText.of(offer.plan()).line() + ": " + reason.text());
        });
        return Optional.empty();
    }
}
