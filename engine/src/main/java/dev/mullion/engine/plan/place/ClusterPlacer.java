package dev.mullion.engine.plan.place;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.scope.Planning;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Cluster;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Translation;
import dev.mullion.plan.Plans;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;

/**
 * Cuts out of a placed plan, top down, the largest parts that the cluster computes exactly. Each becomes a {@link Remote}
 * whose own leaves are the sources' parts, unchanged.
 */
public final class ClusterPlacer {
    private static final String INPUT_STAYS = "its input is computed here";

    private final Cluster cluster;
    private final boolean forced;
    private final QueryScope scope;
    private final IdentityHashMap<RelNode, Placement.Reason> reasons = new IdentityHashMap<>();
    private final IdentityHashMap<RelNode, String> local = new IdentityHashMap<>();
    private Optional<String> down = Optional.empty();

    private ClusterPlacer(Placement placement, Cluster cluster, boolean forced, QueryScope scope) {
        this.cluster = cluster;
        this.forced = forced;
        this.scope = scope;
        placement.reasons().forEach(reasons::put);
    }

    /** The scope is warned if the cluster is down and the plan need not wait for it. */
    public static Placement place(
            Placement placement, Optional<Cluster> cluster, ExecutorChoice choice, QueryScope scope) {
        if (choice == ExecutorChoice.CLUSTER && cluster.isEmpty()) {
            throw new MullionException(
                    ErrorCode.INVALID_SETTING,
                    "executor is 'cluster', and the config has no cluster; SET executor = 'auto'");
        }
        if (choice == ExecutorChoice.LOCAL || cluster.isEmpty() || placement.plan() instanceof Remote) {
            return placement;
        }
        ClusterPlacer placer = new ClusterPlacer(placement, cluster.get(), choice == ExecutorChoice.CLUSTER, scope);
        return new Placement(placer.place(placement.plan()), placer.reasons, placer.local);
    }

    private RelNode place(RelNode node) {
        List<Remote> inputs = Remote.within(node);
        if (node instanceof Remote || inputs.isEmpty()) {
            return node;
        }
        Translation decision = objection(node, inputs)
                .<Translation>map(Translation.Kept::new)
                .orElseGet(() -> Planning.within(scope, () -> offer(node)));
        if (decision instanceof Translation.Pushed pushed) {
            return new Remote(cluster, node, pushed.fragment());
        }
        RelNode kept = Plans.mapBelow(node, this::place);
        if (reasons.containsKey(node)) {
            reasons.put(kept, reasons.get(node));
        }
        String reason = ((Translation.Kept) decision).reason();
        boolean told = Plans.operators(kept).stream().anyMatch(below -> reason.equals(local.get(below)));
        local.put(kept, told ? INPUT_STAYS : reason);
        return kept;
    }

    /** What can be told without asking the cluster, so that a small query never waits for it. */
    private Optional<String> objection(RelNode node, List<Remote> inputs) {
        for (Remote input : inputs) {
            if (!cluster.reaches(input.source())) {
                return Optional.of(
                        "cluster.catalogs has no catalog for " + input.source().name());
            }
        }
        if (forced) {
            return Optional.empty();
        }
        if (inputs.stream().mapToDouble(RowEstimates::of).sum() < (double) cluster.minRows()) {
            return Optional.of("it reads fewer rows than min_rows, " + cluster.minRows());
        }
        return Plans.operators(node).stream().allMatch(each -> each instanceof Project || each instanceof Remote)
                ? Optional.of("it gives every row that it reads, one by one")
                : down;
    }

    private Translation offer(RelNode node) {
        try {
            return cluster.offer(node, forced ? Pushdown.ALWAYS : Pushdown.AUTO);
        } catch (MullionException failure) {
            if (forced
                    || (failure.code() != ErrorCode.SOURCE_UNREACHABLE && failure.code() != ErrorCode.SOURCE_FAILED)) {
                throw failure;
            }
            scope.warn("the query runs without the cluster: " + failure.detail());
            down = Optional.of(failure.detail());
            return new Translation.Kept(failure.detail());
        }
    }
}
