package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Windowing;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** FENCE-002. A fence keeps conditions and expressions from the rows that are dropped below it, so with none above it only costs. */
public final class DropIdleFence extends Rule<RelNode> {
    public static final DropIdleFence RULE = new DropIdleFence();

    private DropIdleFence() {
        super("FENCE-002", RelNode.class);
    }

    /** For the top of a plan only. */
    @Override
    protected Optional<RelNode> apply(RelNode plan, RuleTrace trace) {
        if (plan instanceof Ordering ordering && ordering.isFence()) {
            trace.record(code(), () -> "removed a fence: nothing above it could fail on a hidden row");
            return Optional.of(ordering.getInput());
        }
        boolean onlyColumns = plan instanceof Ordering
                || plan instanceof Windowing
                || plan instanceof Grouping
                || Plans.onlyPicks(plan);
        return onlyColumns
                ? apply(plan.getInput(0), trace).map(input -> Plans.withInputs(plan, List.of(input)))
                : Optional.empty();
    }
}
