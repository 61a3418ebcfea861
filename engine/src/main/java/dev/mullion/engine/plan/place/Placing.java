package dev.mullion.engine.plan.place;

import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Remote;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.plan.Each;
import dev.mullion.plan.Plans;
import dev.mullion.plan.SharedRows;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/** What the placement rules share as they place one plan. Used by one thread. */
final class Placing extends RuleTrace {
    private final Catalog catalog;
    private final Pushdown setting;
    private final QueryScope scope;
    private final Map<RelNode, Optional<Offer>> offers = new HashMap<>();
    private final Map<RelNode, KeptReason> kept = new HashMap<>();
    private final Set<List<Object>> tried = new HashSet<>();

    Placing(Catalog catalog, Pushdown setting, QueryScope scope) {
        this.catalog = catalog;
        this.setting = setting;
        this.scope = scope;
    }

    SourceConvention convention(String source) {
        return catalog.source(source).convention();
    }

    QueryScope scope() {
        return scope;
    }

    /** The offer of an operator whose inputs are all {@link Remote}, if they are one source's. */
    Optional<Offer> offer(RelNode operator) {
        return offers.computeIfAbsent(operator, _operator -> {
            List<Remote> inputs = Each.map(operator.getInputs(), input -> (Remote) input.stripped());
            return inputs.stream().map(Remote::convention).distinct().count() == 1
                    ? Optional.of(offer(
                            inputs.get(0).convention(), Plans.withInputs(operator, Each.map(inputs, Remote::plan))))
                    : Optional.empty();
        });
    }

    Offer offer(SourceConvention source, RelNode plan) {
        return new Offer(source, plan, setting, scope);
    }

    /** The planner comes back to an operator until nothing changes, and a rule's answer would be the same. */
    boolean isFirstTry(Rule<?> rule, RelNode operator) {
        return tried.add(List.of(rule, operator));
    }

    void keep(RelNode operator, KeptReason reason) {
        kept.putIfAbsent(operator, reason);
    }

    Optional<KeptReason> kept(RelNode operator) {
        return Optional.ofNullable(kept.get(operator));
    }

    /** Why an operator over these sources was offered to none. */
    KeptReason whyNotOffered(RelNode operator, Set<String> sources) {
        Optional<String> only = sources.size() == 1 ? sources.stream().findFirst() : Optional.empty();
        if (only.isPresent()
                && !(operator instanceof SharedRows)
                && convention(only.get()).pushdown().under(setting) == Pushdown.NEVER) {
            return new KeptReason(only, KeptReason.Cause.OPTION, Offer.never(convention(only.get()), setting));
        }
        String text = only.isPresent()
                ? "its input is computed in the engine"
                : "it reads more than one source (" + String.join(", ", sources) + ")";
        return new KeptReason(
                only,
                KeptReason.Cause.INPUT,
                operator instanceof SharedRows use
                        ? (use.name().isEmpty() ? "" : "it could give other rows each time, so ")
                                + "it is computed once for all its uses"
                        : text);
    }
}
