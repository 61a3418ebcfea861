package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.rule.RuleRecord;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Subquery;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;

/** Runs the rules over one statement's plan, its subqueries included. */
public final class Rewriter {
    private final JoinReduction reduction;
    private final Set<RuleRecord> records = new LinkedHashSet<>();

    private final List<RelOptRule> rules = Stream.concat(
                    Stream.of(
                            new MergeFilters(),
                            new MergeProjects(),
                            new MoveFilterBelowProject(),
                            new MoveFilterBelowFence(),
                            new MoveFilterBelowWindow(records::add),
                            new MoveFilterBelowGrouping(records::add),
                            new MoveFilterBelowUnion(records::add)),
                    MoveFilterIntoJoin.rules().stream())
            .toList();

    public Rewriter(JoinReduction reduction) {
        this.reduction = reduction;
    }

    public RelNode rewrite(RelNode plan) {
        RelNode moved = new BoundSeries(records::add).apply(moveFilters(prepare(plan)));
        RelNode joined = new OrderJoins(records::add).apply(moved);
        RelNode grouped =
                new GroupInSteps(reduction, records::add).apply(new GroupByBucket(records::add).apply(joined));
        return PruneColumns.apply(new CutBelowWindow(records::add).apply(grouped));
    }

    /** What fired, in order. Housekeeping, such as merging two filters or dropping unread columns, leaves no record. */
    public List<RuleRecord> records() {
        return List.copyOf(records);
    }

    private RelNode prepare(RelNode node) {
        RelNode prepared = Plans.mapInputs(node, this::prepare);
        if (!Subquery.within(prepared).isEmpty()) {
            prepared = Subquery.replaceEach(prepared, this::rewriteInside);
        }
        return DropEmptyInput.apply(FactorConditions.apply(prepared), records::add);
    }

    /** EXISTS reads no column, so none need leave a source for it. */
    private RelNode rewriteInside(Subquery subquery) {
        RelNode plan = rewrite(subquery.plan());
        return subquery.question() == Subquery.Question.EXISTS ? PruneColumns.apply(Plans.pick(plan, List.of())) : plan;
    }

    /** Only the rules that take each filter as far down as it can go. */
    public RelNode moveFilters(RelNode plan) {
        HepPlanner planner = new HepPlanner(HepProgram.builder()
                .addMatchOrder(HepMatchOrder.DEPTH_FIRST)
                .addRuleCollection(rules)
                .build());
        planner.addListener(new MoveFilterIntoJoin.Recorder(records::add));
        planner.setRoot(plan);
        return planner.findBestExp();
    }
}
