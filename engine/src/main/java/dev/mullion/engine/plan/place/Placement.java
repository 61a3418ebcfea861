package dev.mullion.engine.plan.place;

import dev.mullion.engine.plan.physical.KeyFilters;
import dev.mullion.engine.plan.rewrite.JoinReduction;
import dev.mullion.engine.source.ParallelReads;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/**
 * A plan in which each part that a source or the cluster takes is a {@link Remote}. Both maps are keyed by identity.
 *
 * @param reasons for each operator of it that reads a source and yet was not sent there, why
 * @param local for each of those that a cluster does not run either, why; empty unless a cluster could have been used
 */
public record Placement(RelNode plan, Map<RelNode, Reason> reasons, Map<RelNode, String> local) {
    /** Why an operator stayed, and the one source below it, if there is just one. */
    public record Reason(Optional<String> source, String text) {}

    /** A plan with nothing placed. */
    public static Placement unplaced(RelNode plan) {
        return new Placement(plan, Map.of(), Map.of());
    }

    /** Settles how its remote parts are read: which are sent join keys, and which may be read in parts. */
    public Placement reading(JoinReduction reduction, ParallelReads when) {
        KeyFilters.choose(plan, reduction).forEach(filter -> filter.to().add(filter));
        Remote.allow(when, plan);
        return this;
    }
}
