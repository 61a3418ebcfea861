package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.rule.RuleTrace;
import java.util.List;
import org.apache.calcite.plan.RelOptListener;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.rules.FilterJoinRule;
import org.apache.calcite.rel.rules.FilterJoinRule.FilterIntoJoinRule.FilterIntoJoinRuleConfig;
import org.apache.calcite.rel.rules.FilterJoinRule.JoinConditionPushRule.JoinConditionPushRuleConfig;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;

/**
 * JOIN-001: Calcite's own rules, which move each conjunct of a filter or a join to the lowest place that the join's
 * type allows, and make an outer join inner where a filter rejects its padded rows.
 */
final class MoveFilterIntoJoin {
    /** Calcite's simplifier reasons by rules that are not ours. */
    private static final RelBuilderFactory BUILDER = RelBuilder.proto(RelBuilder.Config.DEFAULT.withSimplify(false));

    private MoveFilterIntoJoin() {}

    static List<RelOptRule> rules() {
        return List.of(
                FilterIntoJoinRuleConfig.DEFAULT.withRelBuilderFactory(BUILDER).toRule(),
                JoinConditionPushRuleConfig.DEFAULT
                        .withRelBuilderFactory(BUILDER)
                        .toRule());
    }

    /** Leaves the record that Calcite's rules do not leave themselves. */
    record Recorder(RuleTrace trace) implements RelOptListener {
        @Override
        public void ruleProductionSucceeded(RuleProductionEvent event) {
            if (event.getRuleCall().getRule() instanceof FilterJoinRule<?>) {
                trace.record("JOIN-001", () -> "moved conditions into or below a join");
            }
        }

        @Override
        public void ruleAttempted(RuleAttemptedEvent event) {}

        @Override
        public void relEquivalenceFound(RelEquivalenceEvent event) {}

        @Override
        public void relDiscarded(RelDiscardedEvent event) {}

        @Override
        public void relChosen(RelChosenEvent event) {}
    }
}
