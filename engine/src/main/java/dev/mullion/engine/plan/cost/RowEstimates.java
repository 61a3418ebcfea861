package dev.mullion.engine.plan.cost;

import dev.mullion.engine.plan.cost.Estimate.Spread;
import dev.mullion.plan.DistinctOn;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Recursion;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Series;
import dev.mullion.plan.StandIn;
import dev.mullion.plan.Statistics;
import dev.mullion.plan.Unnesting;
import dev.mullion.plan.WorkingRows;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;

/** The estimate for each kind of operator. */
public final class RowEstimates {
    private static final double UNKNOWN_TABLE_ROWS = 1000;
    private static final double GROUPS_PER_ROW = 0.1;
    private static final double ELEMENTS_PER_ARRAY = 3;
    private static final double WORKING_ROWS = 10;
    private static final double STEPS = 10;

    private RowEstimates() {}

    public static double of(RelNode plan) {
        return estimate(plan).rows();
    }

    public static Estimate estimate(RelNode plan) {
        return estimate(plan, Each.map(plan.getInputs(), RowEstimates::estimate));
    }

    /** The estimate for an operator whose inputs have the given ones. */
    public static Estimate estimate(RelNode node, List<Estimate> inputs) {
        if (node instanceof StandIn standIn) {
            Estimate guessed = estimate(standIn.plan());
            return guessed.withRows(standIn.rowsSeen().orElse(guessed.rows()));
        }
        if (node instanceof Scan scan) {
            return scan(scan);
        }
        if (node instanceof Series series) {
            return series(series);
        }
        if (inputs.isEmpty()) {
            return extended(
                    node,
                    List.of(),
                    node instanceof InlineRows inline
                            ? inline.rows().size()
                            : node instanceof WorkingRows ? WORKING_ROWS : UNKNOWN_TABLE_ROWS);
        }
        Estimate input = inputs.get(0);
        if (node instanceof Filter filter) {
            return Selectivity.filter(input, Expressions.conjuncts(filter.getCondition()));
        }
        if (node instanceof Project project) {
            return new Estimate(input.rows(), Each.map(project.getProjects(), input::of));
        }
        if (node instanceof Ordering ordering) {
            return input.withRows(Math.min(Math.max(0, input.rows() - ordering.offset()), (double)
                    ordering.limit().orElse(Long.MAX_VALUE)));
        }
        if (node instanceof Grouping grouping) {
            double groups = grouping.sets().stream()
                    .mapToDouble(set -> groups(input, set))
                    .sum();
            return extended(node, Each.map(grouping.keys(), input.columns()::get), groups);
        }
        if (node instanceof Join join) {
            return JoinEstimates.of(
                    input, inputs.get(1), join.getJoinType(), Expressions.conjuncts(join.getCondition()));
        }
        if (node instanceof DistinctOn first) {
            return input.withRows(groups(input, first.keys()));
        }
        if (node instanceof Recursion) {
            return extended(node, List.of(), input.rows() + inputs.get(1).rows() * STEPS);
        }
        if (node instanceof Union) {
            return extended(
                    node, List.of(), inputs.stream().mapToDouble(Estimate::rows).sum());
        }
        return extended(node, input.columns(), input.rows() * (node instanceof Unnesting ? ELEMENTS_PER_ARRAY : 1));
    }

    private static Estimate series(Series series) {
        if (series.isEndless()) {
            return extended(series, List.of(), Double.MAX_VALUE);
        }
        long count = series.count().orElseThrow();
        Statistics.Span span = new Statistics.Span((double) series.first(), (double) series.at(Math.max(0, count - 1)));
        Statistics values = new Statistics(OptionalDouble.of((double) count), 0, Optional.of(span));
        return new Estimate((double) count, List.of(new Spread(values, (double) count)));
    }

    private static Estimate scan(Scan scan) {
        OptionalLong known = scan.rowEstimate();
        double rows = known.isPresent() ? (double) known.getAsLong() : UNKNOWN_TABLE_ROWS;
        return new Estimate(rows, Each.map(scan.indexes(), index -> new Spread(scan.statistics(index), rows)));
    }

    private static double groups(Estimate input, List<Integer> keys) {
        if (keys.isEmpty()) {
            return 1;
        }
        List<Spread> spreads = Each.map(keys, input.columns()::get);
        double most = combinations(spreads.stream());
        double least =
                combinations(spreads.stream().filter(each -> each.distinct().isPresent()));
        return Math.min(input.rows(), Math.max(least, Math.min(most, input.rows() * GROUPS_PER_ROW)));
    }

    private static double combinations(Stream<Spread> spreads) {
        return spreads.mapToDouble(Spread::most).reduce(1, (first, second) -> first * second);
    }

    /** An estimate that knows the operator's first columns, and nothing of the rest. */
    private static Estimate extended(RelNode node, List<Spread> first, double rows) {
        return new Estimate(
                rows,
                Each.index(Plans.width(node), index -> index < first.size() ? first.get(index) : Spread.unknown(rows)));
    }
}
