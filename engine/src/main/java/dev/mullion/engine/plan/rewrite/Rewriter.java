package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.engine.plan.rule.Rules;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Series;
import dev.mullion.plan.Slot;
import dev.mullion.plan.Subquery;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexNode;

/** Runs the rewriting rules over one statement's plan, its subqueries included. */
public record Rewriter(JoinReduction reduction, RuleTrace trace) {
    private static final List<RelOptRule> FILTER_RULES = Each.concat(
            List.of(
                    new MergeFilters(),
                    new MergeProjects(),
                    new MoveFilterBelowProject(),
                    new MoveFilterBelowFence(),
                    new MoveFilterBelowWindow(true),
                    new MoveFilterBelowWindow(false),
                    new MoveFilterBelowGrouping(),
                    new MoveFilterBelowDistinctOn(),
                    new MoveFilterBelowLateral(),
                    new MoveFilterBelowUnion()),
            MoveFilterIntoJoin.rules());

    private static final Rule<?> FACTOR_CONDITIONS = new FactorConditions();
    private static final Rule<?> DROP_EMPTY_INPUT = new DropEmptyInput();
    private static final Rule<?> BOUND_SERIES = new BoundSeries();
    private static final Rule<?> ORDER_JOINS = new OrderJoins();
    private static final Rule<?> GROUP_BY_BUCKET = new GroupByBucket();
    private static final Rule<?> CUT_BELOW_WINDOW = new CutBelowWindow();

    public RelNode rewrite(RelNode bound) {
        RelNode plan = withSubqueriesRewritten(bound);
        plan = Rules.upward(plan, FACTOR_CONDITIONS, trace);
        plan = Rules.upward(plan, DROP_EMPTY_INPUT, trace);
        plan = moveFilters(plan, trace);
        plan = Rules.upward(plan, BOUND_SERIES, trace);
        plan = Rules.downward(plan, ORDER_JOINS, trace);
        boolean limited = Plans.has(
                plan,
                node -> node instanceof Ordering ordering && ordering.limit().isPresent());
        plan = Rules.upward(plan, new JoinCorrelatedAggregate(reduction, limited), trace);
        plan = Rules.upward(plan, GROUP_BY_BUCKET, trace);
        plan = Rules.upward(plan, new GroupInSteps(reduction), trace);
        plan = Rules.upward(plan, new DropRepeatsInSubquery(reduction), trace);
        return pruned(Rules.upward(plan, CUT_BELOW_WINDOW, trace));
    }

    /** Only the rules that take each filter as far down as it can go. */
    public static RelNode moveFilters(RelNode plan, RuleTrace trace) {
        return Rules.untilSettled(plan, FILTER_RULES, trace, new MoveFilterIntoJoin.Recorder(trace));
    }

    /**
     * The tests in a plan whose constants the rules would put to use: any that may end a generator, and the ranges by
     * which the rows of several sources are weighed. With a {@link Slot} there, the plan is as right but may be slower.
     */
    public static Predicate<RexNode> weighsConstantsOf(RelNode plan) {
        List<RelNode> operators = Plans.operators(plan);
        if (operators.stream().anyMatch(Series.class::isInstance)) {
            return _test -> true;
        }
        boolean weighed = operators.stream()
                .anyMatch(node ->
                        (node instanceof Join || node instanceof Grouping) && PartialGrouping.crossesSources(node));
        return test -> weighed
                && Stream.of(Form.EQUALS, Form.NOT_EQUALS, Form.IN).noneMatch(form -> Expressions.is(test, form));
    }

    private RelNode withSubqueriesRewritten(RelNode plan) {
        RelNode node = Plans.mapInputs(plan, this::withSubqueriesRewritten);
        return Subquery.within(node).isEmpty() ? node : Subquery.replaceEach(node, this::rewriteInside);
    }

    /** EXISTS reads no column, so none need leave a source for it. */
    private RelNode rewriteInside(Subquery subquery) {
        RelNode plan = rewrite(subquery.plan());
        return subquery.question() == Subquery.Question.EXISTS ? pruned(Plans.pick(plan, List.of())) : plan;
    }

    private RelNode pruned(RelNode plan) {
        return PruneColumns.RULE.tryOn(plan, trace).orElse(plan);
    }
}
