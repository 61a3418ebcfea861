package dev.mullion.engine.plan.cost;

import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.JoinKeys;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.Statistics;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** About how many rows an operator gives, and how the values of each of its columns are spread. */
public record Estimate(double rows, List<Spread> columns) {
    public Estimate {
        // A product of many inputs must stay a number that can be compared and shown.
        rows = Math.min(rows, 1e300);
        columns = List.copyOf(columns);
    }

    /**
     * The values that a column draws from. A filter on another column leaves this as it is: the rows that remain may
     * hold any of them.
     *
     * @param tableRows the size of the table that it comes from, which bounds its distinct values
     */
    public record Spread(Statistics statistics, double tableRows) {
        static Spread unknown(double rows) {
            return new Spread(Statistics.UNKNOWN, rows);
        }

        public OptionalDouble distinct() {
            return statistics.distinct();
        }

        /** The most distinct values it can have. */
        public double most() {
            return Math.max(1, distinct().orElse(tableRows));
        }

        Spread withDistinct(double count) {
            return new Spread(
                    new Statistics(OptionalDouble.of(Math.max(1, count)), statistics.nullShare(), statistics.span()),
                    tableRows);
        }
    }

    /** The spread of an expression over these columns. */
    public Spread of(RexNode expression) {
        OptionalInt column = JoinKeys.column(expression);
        if (column.isPresent()) {
            return columns.get(column.getAsInt());
        }
        // A function has no more values than its arguments have combinations.
        List<Spread> read = Each.map(Expressions.inputs(expression).asList(), columns::get);
        if (!RexUtil.isDeterministic(expression)
                || read.stream().anyMatch(each -> each.distinct().isEmpty())) {
            return Spread.unknown(rows);
        }
        double combinations = read.stream().mapToDouble(Spread::most).reduce(1, (first, second) -> first * second);
        return Spread.unknown(rows).withDistinct(Math.min(rows, Math.min(combinations, calendarValues(expression))));
    }

    /** How many values a field of a date can have, or infinity for any other expression. */
    private double calendarValues(RexNode expression) {
        if (!Expressions.is(expression, Scalar.YEAR)) {
            return Double.POSITIVE_INFINITY;
        }
        double year = ChronoUnit.YEARS.getDuration().toSeconds();
        return of(Expressions.operands(expression).get(0))
                .statistics()
                .span()
                .map(span -> 1 + (span.greatest() - span.least()) / year)
                .orElse(Double.POSITIVE_INFINITY);
    }

    Estimate withRows(double count) {
        return new Estimate(count, columns);
    }
}
