package dev.mullion.engine.plan.place;

import dev.mullion.engine.plan.rule.RuleRecord;
import dev.mullion.engine.source.Remote;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;

/**
 * A plan in which each part that a source or the cluster takes is a {@link Remote}.
 *
 * @param reasons for each operator of it that reads a source and yet was not sent there, why
 * @param local for each of those that a cluster does not run either, why; empty unless a cluster could have been used
 */
public record Placement(
        RelNode plan, Map<RelNode, KeptReason> reasons, Map<RelNode, String> local, List<RuleRecord> records) {
    public Placement {
        reasons = Map.copyOf(reasons);
        local = Map.copyOf(local);
        records = List.copyOf(records);
    }

    /** A plan with nothing placed. */
    public static Placement unplaced(RelNode plan) {
        return new Placement(plan, Map.of(), Map.of(), List.of());
    }
}
