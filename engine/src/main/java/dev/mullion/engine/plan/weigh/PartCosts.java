package dev.mullion.engine.plan.weigh;

import dev.mullion.dialects.capability.ColumnOrigins;
import dev.mullion.dialects.capability.Speeds;
import dev.mullion.engine.plan.cost.Estimate;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.source.Link;
import dev.mullion.plan.DistinctOn;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.JoinKeys;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/**
 * What one source's part of a plan should take, in nanoseconds: whole, and with the best set of its top operators in the engine.
 * Work that the source does either way is left out.
 */
record PartCosts(double pushed, double kept, Set<RelNode> operators) {
    /** To start the executor's query. */
    private static final double ENGINE_START = 5e6;

    private static final double ROW_BYTES = 7;
    private static final double VALUE_BYTES = 12;
    private static final double TEXT_BYTES = 20;

    /** A source computes with a decimal so many times more slowly than with a machine's number. */
    private static final double DECIMAL_FACTOR = 3;

    /** A join that gives less than this share of its larger input may well be made by an index. */
    private static final double LEAST_JOINED_SHARE = 0.1;

    /** The costs of the operators up to one: all in the source, before the rows are sent; and with that one kept, if it may be. */
    private record Subtree(Estimate estimate, double inSource, double sent, double kept, Set<RelNode> operators) {
        double pushed() {
            return inSource + sent;
        }

        boolean keeps() {
            return kept < pushed();
        }
    }

    /** The skew is how much slower than its kind this source has proved. Empty if nothing in the part is worth weighing. */
    static Optional<PartCosts> of(RelNode part, Speeds speeds, double skew, Link link) {
        Subtree whole = weigh(part, speeds, skew, link);
        return whole.operators().isEmpty()
                ? Optional.empty()
                : Optional.of(new PartCosts(
                        whole.pushed() + link.roundTripNanos(),
                        whole.kept() + ENGINE_START + link.roundTripNanos(),
                        whole.operators()));
    }

    /** The most rows that any operator reads which could be kept. */
    static double rowsAtStake(RelNode node) {
        return isSettled(node)
                ? 0
                : node.getInputs().stream()
                        .mapToDouble(input ->
                                Math.max(node instanceof Project ? 0 : RowEstimates.of(input), rowsAtStake(input)))
                        .max()
                        .orElse(0);
    }

    private static Subtree weigh(RelNode node, Speeds speeds, double skew, Link link) {
        if (isSettled(node)) {
            Estimate estimate = RowEstimates.estimate(node);
            return new Subtree(
                    estimate, 0, sending(node, estimate.rows(), speeds, link), Double.POSITIVE_INFINITY, Set.of());
        }
        List<Subtree> inputs = Each.map(node.getInputs(), input -> weigh(input, speeds, skew, link));
        Estimate estimate = RowEstimates.estimate(node, Each.map(inputs, Subtree::estimate));
        double rows =
                inputs.stream().mapToDouble(input -> input.estimate().rows()).sum();
        double inSource = inputs.stream().mapToDouble(Subtree::inSource).sum()
                + rows * skew * eachRow(node, speeds, DECIMAL_FACTOR);
        // An operator is not kept for a gain of its own that is only a projection's or a filter's.
        boolean light = node instanceof Project
                || node instanceof Filter
                || (node instanceof Ordering ordering && ordering.cuts());
        double kept = rows * eachRow(node, Speeds.ENGINE, 1.5);
        Set<RelNode> operators = new HashSet<>(Set.of(node));
        for (Subtree input : inputs) {
            boolean deeper = input.keeps()
                    || (!input.operators().isEmpty()
                            && (light || input.estimate().rows() < LEAST_JOINED_SHARE * rowsAtStake(node)));
            kept += deeper ? input.kept() : input.pushed();
            operators.addAll(deeper ? input.operators() : Set.of());
        }
        boolean pointless = light && operators.size() == 1 && !(node instanceof Project && inSource > kept);
        return new Subtree(
                estimate,
                inSource,
                sending(node, estimate.rows(), speeds, link),
                pointless ? Double.POSITIVE_INFINITY : kept,
                pointless ? Set.of() : operators);
    }

    /** Whether the operator and all below it go to the source whatever the figures say, since an index may make them far cheaper. */
    private static boolean isSettled(RelNode node) {
        if (!Subquery.within(node).isEmpty() || Plans.isCorrelated(node)) {
            return true;
        }
        if (node instanceof Ordering ordering) {
            boolean byColumn = ordering.keys().isEmpty()
                    || ColumnOrigins.isUncomputed(node, ordering.keys().get(0).column());
            return (byColumn && ordering.limit().isPresent()) || isInIndexOrder(ordering);
        }
        if (node instanceof Join join) {
            return RowEstimates.of(join)
                            < LEAST_JOINED_SHARE
                                    * Math.max(RowEstimates.of(join.getLeft()), RowEstimates.of(join.getRight()))
                    || !JoinKeys.hasEquality(join);
        }
        return node instanceof Filter
                ? node.getInput(0) instanceof Scan
                : !(node instanceof Project
                        || node instanceof Grouping
                        || node instanceof Windowing
                        || node instanceof DistinctOn);
    }

    private static boolean isInIndexOrder(Ordering ordering) {
        RelNode node = ordering.getInput();
        int column = ordering.keys().isEmpty() ? -1 : ordering.keys().get(0).column();
        for (; column >= 0 && (node instanceof Filter || node instanceof Project); node = node.getInput(0)) {
            column = node instanceof Project project
                    ? JoinKeys.column(project.getProjects().get(column)).orElse(-1)
                    : column;
        }
        return column >= 0
                && node instanceof Scan scan
                && scan.table().isIndexedBy(List.of(scan.indexes().get(column)));
    }

    /** The source and the network work side by side. */
    private static double sending(RelNode node, double rows, Speeds speeds, Link link) {
        List<RelDataType> types = Plans.columnTypes(node);
        double bytes = ROW_BYTES
                + types.stream()
                        .mapToDouble(type -> Carrier.of(type) == Carrier.TEXT ? TEXT_BYTES : VALUE_BYTES)
                        .sum();
        return rows * Math.max(speeds.send() + types.size() * speeds.value(), bytes * link.nanosPerByte());
    }

    private static double eachRow(RelNode node, Speeds speeds, double decimalFactor) {
        ToDoubleFunction<List<RexNode>> factor = values ->
                values.stream().anyMatch(value -> Kind.of(value.getType()) == Kind.DECIMAL) ? decimalFactor : 1;
        if (node instanceof Grouping grouping) {
            // A source has no statistics for a computed key, takes its groups to be many, and sorts.
            boolean computed = !speeds.equals(Speeds.ENGINE)
                    && grouping.keys().stream().anyMatch(key -> !ColumnOrigins.isUncomputed(grouping.getInput(), key));
            return grouping.sets().size()
                    * ((grouping.keys().isEmpty() ? 0 : speeds.group() + (computed ? speeds.sort() / 2 : 0))
                            + grouping.calls().stream()
                                    .mapToDouble(call -> call.distinct()
                                            ? speeds.distinct()
                                            : speeds.aggregate() * factor.applyAsDouble(call.arguments()))
                                    .sum());
        }
        if (node instanceof Windowing window) {
            return speeds.window()
                    + (window.sharesSort() || window.call().keys().isEmpty() ? 0 : speeds.sort());
        }
        if (node instanceof Ordering || node instanceof DistinctOn) {
            return node instanceof Ordering ordering && ordering.limit().isPresent() ? speeds.group() : speeds.sort();
        }
        return (node instanceof Join ? speeds.join() : 0)
                + speeds.function()
                        * (double) Plans.parts(node)
                                .filter(part -> Expressions.scalar(part).isPresent())
                                .count();
    }
}
