package dev.mullion.engine.plan.cost;

import dev.mullion.engine.plan.cost.Estimate.Spread;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.Statistics;
import dev.mullion.plan.Subquery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** What a condition keeps. Conditions on different columns are taken to be independent, and values to be spread evenly. */
final class Selectivity {
    private static final double EQUALITY_SHARE = 0.1;
    private static final double PATTERN_SHARE = 0.1;
    private static final double OTHER_SHARE = 0.33;

    /** Rows are often added past the greatest value that the statistics saw. */
    private static final double LEAST_RANGE_SHARE = 0.001;

    private Selectivity() {}

    /** A column compared with constants, written with the column first. */
    private record Test(int column, Form form, List<RexNode> constants) {
        static Optional<Test> of(RexNode condition) {
            Optional<Form> form = Expressions.form(condition)
                    .filter(each -> each == Form.IN || each.comparison().isPresent());
            if (form.isEmpty()) {
                return Optional.empty();
            }
            List<RexNode> sides = Expressions.operands(condition);
            Optional<Test> asWritten = of(sides.get(0), form.get(), sides.subList(1, sides.size()));
            return form.get() == Form.IN
                    ? asWritten
                    : asWritten.or(() -> of(sides.get(1), form.get().mirrored(), sides.subList(0, 1)));
        }

        private static Optional<Test> of(RexNode subject, Form form, List<RexNode> others) {
            // A date is cast to be compared with a timestamp, and keeps its place on the line.
            RexNode bare = Expressions.is(subject, Form.CAST)
                    ? Expressions.operands(subject).get(0)
                    : subject;
            return bare instanceof RexInputRef reference
                            && others.stream()
                                    .allMatch(other -> Expressions.inputs(other).isEmpty())
                    ? Optional.of(new Test(reference.getIndex(), form, others))
                    : Optional.empty();
        }
    }

    /** The rows that meet every conjunct. Each narrows its column for the next, so that two bounds make one range. */
    static Estimate filter(Estimate input, List<RexNode> conjuncts) {
        Estimate kept = input;
        for (RexNode conjunct : conjuncts) {
            Optional<Test> test = Test.of(conjunct);
            kept = test.isPresent() ? narrow(kept, test.get()) : kept.withRows(kept.rows() * share(kept, conjunct));
        }
        return kept;
    }

    private static double share(Estimate input, RexNode condition) {
        List<RexNode> operands = Expressions.operands(condition);
        if (Expressions.is(condition, Form.OR)) {
            return 1
                    - operands.stream()
                            .mapToDouble(each -> 1 - kept(input, each))
                            .reduce(1, (first, second) -> first * second);
        }
        if (Expressions.is(condition, Form.NOT)) {
            return Math.max(LEAST_RANGE_SHARE, 1 - kept(input, operands.get(0)));
        }
        if (Expressions.is(condition, Form.IS_NULL) || Expressions.is(condition, Form.IS_NOT_NULL)) {
            Spread spread = input.of(operands.get(0));
            double nulls = spread.distinct().isEmpty()
                    ? EQUALITY_SHARE
                    : Math.max(LEAST_RANGE_SHARE, spread.statistics().nullShare());
            return Expressions.is(condition, Form.IS_NULL) ? nulls : Math.max(LEAST_RANGE_SHARE, 1 - nulls);
        }
        Optional<Double> listed = Subquery.listOf(condition).map(RowEstimates::of);
        if (listed.isPresent() && input.of(operands.get(0)).distinct().isPresent()) {
            return Math.min(
                    OTHER_SHARE, listed.get() / input.of(operands.get(0)).most());
        }
        if (Expressions.is(condition, Scalar.LIKE)) {
            return PATTERN_SHARE;
        }
        return Expressions.is(condition, Form.EQUALS) ? EQUALITY_SHARE : OTHER_SHARE;
    }

    private static double kept(Estimate input, RexNode condition) {
        return filter(input.withRows(1), Expressions.conjuncts(condition)).rows();
    }

    private static Estimate narrow(Estimate input, Test test) {
        Spread spread = input.columns().get(test.column());
        double oneValue = spread.distinct().isPresent() ? 1 / spread.most() : EQUALITY_SHARE;
        if (test.form() == Form.NOT_EQUALS) {
            return input.withRows(input.rows() * Math.max(EQUALITY_SHARE, 1 - oneValue));
        }
        if (test.form() == Form.EQUALS || test.form() == Form.IN) {
            int count = test.constants().size();
            return with(
                    input, Math.min(1, count * oneValue), test, spread.withDistinct(Math.min(count, spread.most())));
        }
        RexNode bound = test.constants().get(0);
        OptionalDouble position =
                Constant.is(bound) ? Statistics.position(Constant.value(bound)) : OptionalDouble.empty();
        Optional<Statistics.Span> span = spread.statistics().span().filter(each -> each.greatest() > each.least());
        if (position.isEmpty() || span.isEmpty()) {
            return input.withRows(input.rows() * OTHER_SHARE);
        }
        double least = span.get().least();
        double greatest = span.get().greatest();
        double cut = Math.max(least, Math.min(greatest, position.getAsDouble()));
        Statistics.Span left = test.form() == Form.LESS || test.form() == Form.LESS_OR_EQUAL
                ? new Statistics.Span(least, cut)
                : new Statistics.Span(cut, greatest);
        double share = (left.greatest() - left.least()) / (greatest - least);
        share = share > 0 ? Math.max(share, 1 / spread.most()) : LEAST_RANGE_SHARE;
        Statistics narrowed =
                new Statistics(OptionalDouble.of(Math.max(1, spread.most() * share)), 0, Optional.of(left));
        return with(input, share, test, new Spread(narrowed, spread.tableRows()));
    }

    private static Estimate with(Estimate input, double share, Test test, Spread narrowed) {
        List<Spread> columns = new ArrayList<>(input.columns());
        columns.set(test.column(), narrowed);
        return new Estimate(input.rows() * share, columns);
    }
}
