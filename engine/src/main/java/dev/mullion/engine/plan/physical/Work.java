package dev.mullion.engine.plan.physical;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.cost.Estimate;
import dev.mullion.engine.plan.cost.JoinEstimates;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.source.Remote;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.JoinKeys;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Series;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Windowing;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;

/**
 * The charges of one placed plan, its sources' parts and its subqueries included.
 *
 * <p>It errs low where estimates are weakest, so as to refuse only what is plainly hopeless: a subquery is charged once,
 * since databases turn it into a join, and a limit spares the operators below it that stream.
 */
public final class Work {
    private final IdentityHashMap<RelNode, Charge> charges = new IdentityHashMap<>();
    private double total;

    /** The part of the total that rests on no guess at what a condition keeps. */
    private double certain;

    private final Map<RelNode, JavaOperator> inJava;

    private record Sized(RelNode node, Estimate estimate, List<Sized> inputs, Optional<SourceConvention> source) {
        double rows() {
            return estimate.rows();
        }

        /** Whether its rows follow from the sizes of tables alone. */
        boolean isCounted() {
            boolean keepsAll = node instanceof Project
                    || node instanceof Windowing
                    || node instanceof Union
                    || node instanceof Ordering
                    || (node instanceof Join join
                            && Expressions.conjuncts(join.getCondition()).isEmpty());
            return node instanceof Series
                    || node instanceof InlineRows
                    || (node instanceof Scan scan && scan.rowEstimate().isPresent())
                    || (keepsAll && hasCountedInputs());
        }

        boolean hasCountedInputs() {
            return inputs.stream().allMatch(Sized::isCounted);
        }

        double inputRows() {
            return inputs.stream().mapToDouble(Sized::rows).sum();
        }
    }

    private Work(Map<RelNode, JavaOperator> inJava) {
        this.inJava = inJava;
    }

    /** The work of a plan, some of whose operators run in Java. */
    public static Work of(RelNode placed, Map<RelNode, JavaOperator> inJava, boolean endless) {
        Work work = new Work(inJava);
        work.charge(sized(placed, Optional.empty()), endless ? Double.POSITIVE_INFINITY : 1);
        return work;
    }

    /** The charge of an operator of the plan, or of a source's part of it. */
    public Optional<Charge> charge(RelNode operator) {
        return Optional.ofNullable(charges.get(operator));
    }

    /**
     * Refuses a plan whose work is certain to pass the limit.
     *
     * @return for one that is only guessed to pass it, the failure to give if it does take that long
     */
    public Optional<MullionException> requireAtMost(double limit) {
        if (total <= limit) {
            return Optional.empty();
        }
        Map.Entry<RelNode, Charge> worst = Collections.max(
                charges.entrySet(),
                Comparator.comparingDouble(entry -> entry.getValue().steps()));
        MullionException refusal = ErrorCode.TOO_MUCH_WORK.error("the query would take about " + Charge.number(total)
                + " steps, and limits.max_work allows " + Charge.number(limit) + ". "
                + advice(worst.getKey(), worst.getValue().cost()) + ", or raise the limit");
        if (certain > limit) {
            throw refusal;
        }
        return Optional.of(refusal);
    }

    static double sorting(double rows) {
        return rows * Math.max(1, Math.log(rows) / Math.log(2));
    }

    private static String advice(RelNode node, Charge.Cost cost) {
        if (node instanceof Windowing window && cost == Charge.Cost.RECOMPUTING) {
            Aggregation function = window.call().function();
            boolean lists = function == Aggregation.COLLECT || function == Aggregation.STRING_AGG;
            return "Most are for the window " + window.call().name()
                    + ", whose frame is recomputed for each row: narrow the frame"
                    + (lists ? "" : ", SET pushdown = 'never' to compute it in the engine");
        }
        if (node instanceof Join join && cost == Charge.Cost.PAIRING) {
            String sizes = Charge.number(RowEstimates.of(join.getLeft())) + " rows with "
                    + Charge.number(RowEstimates.of(join.getRight()));
            return "Most are for a join of " + sizes + ": join on "
                    + (JoinKeys.hasEquality(join) ? "a key with more values" : "an equality") + ", filter its inputs";
        }
        return "Read fewer rows with a filter or a limit";
    }

    private static Sized sized(RelNode node, Optional<SourceConvention> source) {
        if (node instanceof Remote remote) {
            return sized(remote.plan(), Optional.of(remote.convention()));
        }
        List<Sized> inputs = Each.map(node.getInputs(), input -> sized(input, source));
        Estimate estimate = RowEstimates.estimate(node, Each.map(inputs, Sized::estimate));

        return new Sized(node, estimate, inputs, source);
    }

    /** The share is how much of the operator's result is read. */
    private void charge(Sized sized, double share) {
        RelNode node = sized.node();
        Charge whole = whole(sized);
        boolean streams = whole.cost() != Charge.Cost.SORTING
                && whole.cost() != Charge.Cost.RECOMPUTING
                && !(node instanceof Grouping);
        double done = streams ? share : 1;
        Charge charge = new Charge(whole.cost(), whole.steps() == 0 ? 0 : whole.steps() * done);
        charges.put(node, charge);
        total += charge.steps();
        boolean findsPairs = node instanceof Join join
                && (JoinKeys.hasEquality(join) || JoinEstimates.isBand(Expressions.conjuncts(join.getCondition())));
        certain += sized.hasCountedInputs() && !findsPairs ? charge.steps() : 0;
        if (node instanceof Ordering ordering && streams && ordering.limit().isPresent()) {
            done = Math.min(1, (ordering.offset() + sized.rows() * done) / Math.max(1, sized.inputRows()));
        }
        double largest = sized.inputs().stream().mapToDouble(Sized::rows).max().orElse(0);
        for (Sized input : sized.inputs()) {
            // A join reads its smaller side whole.
            charge(input, node instanceof Join && input.rows() < largest ? 1 : done);
        }
        Subquery.within(node)
                .forEach(subquery -> charge(
                        sized(subquery.plan(), sized.source()),
                        subquery.question() == Subquery.Question.EXISTS ? 0 : 1));
    }

    private Charge whole(Sized sized) {
        RelNode node = sized.node();
        if (node instanceof Windowing window) {
            return WindowCosts.of(
                    window, sized.inputs().get(0).estimate(), sized.source(), Optional.ofNullable(inJava.get(window)));
        }
        if (node instanceof Ordering ordering) {
            if (ordering.keys().isEmpty() || inJava.get(ordering) == JavaOperator.CUT) {
                return new Charge(Charge.Cost.LINEAR, sized.rows());
            }
            return new Charge(Charge.Cost.SORTING, sized.inputRows() + sorting(sized.rows()));
        }
        if (node instanceof Join join) {
            double pairs = JoinKeys.hasEquality(join)
                            || JoinEstimates.isBand(Expressions.conjuncts(join.getCondition()))
                            || !join.getJoinType().projectsRight()
                    ? sized.rows()
                    : sized.inputs().get(0).rows() * sized.inputs().get(1).rows();
            return new Charge(
                    pairs > sized.inputRows() ? Charge.Cost.PAIRING : Charge.Cost.LINEAR,
                    Math.min(1e300, pairs + sized.inputRows()));
        }
        return new Charge(Charge.Cost.LINEAR, Math.max(sized.rows(), sized.inputRows()));
    }
}
