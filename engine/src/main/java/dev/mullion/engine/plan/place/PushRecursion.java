package dev.mullion.engine.plan.place;

import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Recursion;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/**
 * PUSH-RECURSION. A step cannot be sent without the rows of the one before, so a recursion goes whole or not at all.
 * That is right where it reads one source, which computes all of it exactly. It must not fire if it reads two.
 */
final class PushRecursion extends Rule<Recursion> {
    PushRecursion() {
        super("PUSH-RECURSION", Recursion.class);
    }

    @Override
    protected Optional<RelNode> apply(Recursion recursion, RuleTrace trace) {
        Placing placing = (Placing) trace;
        if (!placing.isFirstTry(this, recursion)) {
            return Optional.empty();
        }
        RelNode whole = Placer.unplaced(recursion);
        Set<String> sources = Plans.sources(whole);
        if (sources.size() != 1) {
            return Optional.empty();
        }
        Offer offer = placing.offer(placing.convention(sources.iterator().next()), whole);
        offer.refusal().ifPresent(reason -> placing.keep(recursion, reason));
        return offer.taken().map(remote -> {
            trace.record(code(), () -> "sent " + OperatorText.of(whole).line() + " to " + remote.source());
            return remote;
        });
    }
}
