package dev.mullion.engine.plan.place;

import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.engine.source.Remote;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * PUSH-LIMIT-BELOW-PROJECT. A projection keeps every row, so one that stays need not stop a limit: the source sorts and
 * cuts, and the few rows left are projected and sorted again here. It must not fire on a key that the projection computes.
 */
final class PushLimitBelowProjection extends Rule<Ordering> {
    PushLimitBelowProjection() {
        super("PUSH-LIMIT-BELOW-PROJECT", Ordering.class, Project.class);
    }

    @Override
    protected Optional<RelNode> apply(Ordering ordering, RuleTrace trace) {
        Placing placing = (Placing) trace;
        Project project = (Project) ordering.getInput().stripped();
        List<RexNode> values = project.getProjects();
        if (!ordering.cuts()
                || !(project.getInput().stripped() instanceof Remote remote)
                || !ordering.keys().stream().allMatch(key -> values.get(key.column()) instanceof RexInputRef)
                || !placing.isFirstTry(this, ordering)
                || placing.offer(project).flatMap(Offer::taken).isPresent()) {
            return Optional.empty();
        }
        Ordering cut = ordering.over(remote.plan(), column -> ((RexInputRef) values.get(column)).getIndex());
        return placing.offer(remote.convention(), cut).taken().map(below -> {
            trace.record(
                    code(),
                    () -> "sent " + OperatorText.of(cut).line() + " to " + below.source()
                            + ", below a projection that stays");
            RelNode projected = Plans.withInputs(project, List.of(below));
            return ordering.keys().isEmpty()
                    ? projected
                    : new Ordering(projected, ordering.keys(), 0, OptionalLong.empty(), true);
        });
    }
}
