package dev.mullion.engine.plan.rule;

import dev.mullion.plan.Plans;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.Contexts;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptListener;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;

/** The orders in which rules are run over a plan. None goes into its subqueries. */
public final class Rules {
    private Rules() {}

    /** Has Calcite's planner fire the rules, the earlier first, until none applies anywhere. */
    public static RelNode untilSettled(
            RelNode plan, List<? extends RelOptRule> rules, RuleTrace trace, RelOptListener... listeners) {
        HepProgram program = HepProgram.builder()
                .addMatchOrder(HepMatchOrder.DEPTH_FIRST)
                .addRuleCollection(List.copyOf(rules))
                .build();
        // Equal operators stay apart, since each is placed and read by itself.
        HepPlanner planner = new HepPlanner(program, Contexts.of(trace), true, null, RelOptCostImpl.FACTORY);
        planner.setLargePlanMode(true);
        Stream.of(listeners).forEach(planner::addListener);
        planner.setRoot(plan);
        return planner.findBestExp();
    }

    /** Tries a rule once on each operator, after its inputs. The rule sees the whole plan below it. */
    public static RelNode upward(RelNode plan, Rule<?> rule, RuleTrace trace) {
        RelNode node = Plans.mapInputs(plan, input -> upward(input, rule, trace));
        return rule.tryOn(node, trace).orElse(node);
    }

    /** Tries a rule from the top, and goes no lower where it fires. */
    public static RelNode downward(RelNode plan, Rule<?> rule, RuleTrace trace) {
        return rule.tryOn(plan, trace).orElseGet(() -> Plans.mapInputs(plan, input -> downward(input, rule, trace)));
    }
}
