package dev.mullion.engine.plan.place;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Cluster;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Remote;
import dev.mullion.engine.source.Translation;
import dev.mullion.plan.Each;
import dev.mullion.plan.Plans;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;

/**
 * PUSH-CLUSTER. Cuts out of a placed plan, top down, the largest parts that the cluster computes exactly. Each becomes a {@link Remote}
 * whose own leaves are the sources' parts, unchanged.
 */
public final class PushToCluster extends Rule<RelNode> {
    private static final String INPUT_STAYS = "its input is computed here";

    private final Cluster cluster;
    private final Pushdown pushdown;
    private final QueryScope scope;
    private final Map<RelNode, KeptReason> reasons;
    private final Map<RelNode, String> local = new HashMap<>();
    private Optional<String> down = Optional.empty();

    private PushToCluster(Placement placement, Cluster cluster, ExecutorChoice choice, QueryScope scope) {
        super("PUSH-CLUSTER", RelNode.class);
        this.cluster = cluster;
        this.pushdown = choice == ExecutorChoice.CLUSTER ? Pushdown.ALWAYS : Pushdown.AUTO;
        this.scope = scope;
        this.reasons = new HashMap<>(placement.reasons());
    }

    /** The scope is warned if the cluster is down and the plan need not wait for it. */
    public static Placement place(
            Placement placement, Optional<Cluster> cluster, ExecutorChoice choice, QueryScope scope) {
        if (choice == ExecutorChoice.CLUSTER && cluster.isEmpty()) {
            throw ErrorCode.INVALID_SETTING.error(
                    "executor is 'cluster', and the config has no cluster; SET executor = 'auto'");
        }
        if (choice == ExecutorChoice.LOCAL || cluster.isEmpty() || placement.plan() instanceof Remote) {
            return placement;
        }
        PushToCluster rule = new PushToCluster(placement, cluster.get(), choice, scope);
        RuleTrace trace = new RuleTrace();
        RelNode placed = rule.place(placement.plan(), trace);
        return new Placement(placed, rule.reasons, rule.local, Each.concat(placement.records(), trace.records()));
    }

    @Override
    protected Optional<RelNode> apply(RelNode node, RuleTrace trace) {
        Translation translation = objection(node, Remote.within(node))
                .<Translation>map(Translation.Inexact::new)
                .orElseGet(() -> offer(node));
        if (translation instanceof Translation.Exact exact) {
            trace.record(code(), () -> "sent " + OperatorText.of(node).line() + " and all below it to the cluster");
            return Optional.of(new Remote(cluster.convention(), node, exact.fragment()));
        }
        local.put(node, ((Translation.Inexact) translation).reason());
        return Optional.empty();
    }

    private RelNode place(RelNode node, RuleTrace trace) {
        if (node instanceof Remote || Remote.within(node).isEmpty()) {
            return node;
        }
        return tryOn(node, trace).orElseGet(() -> {
            RelNode kept = Plans.mapBelow(node, below -> place(below, trace));
            Optional.ofNullable(reasons.get(node)).ifPresent(why -> reasons.put(kept, why));
            String reason = Objects.requireNonNull(local.remove(node));
            boolean told = Plans.has(kept, below -> reason.equals(local.get(below)));
            local.put(kept, told ? INPUT_STAYS : reason);
            return kept;
        });
    }

    /** What can be told without asking the cluster, so that a small query never waits for it. */
    private Optional<String> objection(RelNode node, List<Remote> inputs) {
        for (Remote input : inputs) {
            if (!cluster.reaches(input.source())) {
                return Optional.of("cluster.catalogs has no catalog for " + input.source());
            }
        }
        if (pushdown == Pushdown.ALWAYS) {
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
            Translation translation = cluster.convention().translate(node, scope);
            return translation instanceof Translation.Inexact
                    ? translation
                    : KeepRule.objectionTo(Plans.operators(node), cluster.convention(), pushdown)
                            .<Translation>map(Translation.Inexact::new)
                            .orElse(translation);
        } catch (MullionException failure) {
            if (pushdown == Pushdown.ALWAYS
                    || (failure.code() != ErrorCode.SOURCE_UNREACHABLE && failure.code() != ErrorCode.SOURCE_FAILED)) {
                throw failure;
            }
            scope.warn("the query runs without the cluster: " + failure.detail());
            down = Optional.of(failure.detail());
            return new Translation.Inexact(failure.detail());
        }
    }
}
