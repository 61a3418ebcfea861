package dev.mullion.engine.plan.physical;

import dev.mullion.engine.plan.place.Placement;
import dev.mullion.engine.plan.rewrite.JoinReduction;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.ParallelReads;
import dev.mullion.plan.SharedRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;

/**
 * All that a run will do. EXPLAIN shows it, its work is charged from it, and running it decides nothing.
 *
 * @param shared the WITH tables that are computed once, before the root and each before any that reads it
 */
public record PhysicalPlan(
        Placement placement,
        List<SharedTable> shared,
        Step.Streaming root,
        ConnectionNeeds connections,
        boolean endless) {
    /** The table is that of {@link SharedRows#table}. */
    public record SharedTable(Object table, Step.Streaming rows) {}

    /** The plan for operators that read no source. */
    public static PhysicalPlan inEngine(RelNode plan) {
        return PhysicalPlanner.plan(
                Placement.unplaced(plan), JoinReduction.NEVER, ParallelReads.NEVER, new QueryScope());
    }

    /** Every step, each before those that it reads. */
    public List<Step> steps() {
        List<Step> steps = new ArrayList<>(List.of(root));
        shared.forEach(table -> steps.add(table.rows()));
        for (int next = 0; next < steps.size(); next++) {
            steps.addAll(steps.get(next).inputs());
        }
        return steps;
    }

    public Work work() {
        Map<RelNode, JavaOperator> inJava = new HashMap<>();
        for (Step step : steps()) {
            if (step instanceof Step.InJava java) {
                inJava.put(java.operator(), java.kind());
            }
        }
        return Work.of(placement.plan(), inJava, endless);
    }
}
