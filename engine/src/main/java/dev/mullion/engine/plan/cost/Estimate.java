package dev.mullion.engine.plan.cost;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.JoinKeys;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.Statistics;
import dev.mullion.plan.type.Kind;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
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
        return Spread.unknown(rows)
                .withDistinct(Math.min(rows, Math.min(combinations, leastCalendarValues(expression))));
    }

    /** What is computed from one bucket has no more values than that. */
    private double leastCalendarValues(RexNode expression) {
        List<RexNode> varying = Each.filter(
                Expressions.operands(expression),
                operand -> !Expressions.inputs(operand).isEmpty());
        return Math.min(
                calendarValues(expression),
                varying.size() == 1 ? leastCalendarValues(varying.get(0)) : Double.POSITIVE_INFINITY);
    }

    /** How many values a field of a date or a bucket of time can have, or infinity for any other expression. */
    private double calendarValues(RexNode expression) {
        List<RexNode> operands = Expressions.operands(expression);
        Optional<Statistics.Span> span = operands.isEmpty() ? Optional.empty() : spanOf(operands.get(0));
        return step(expression)
                .flatMap(seconds -> span.map(values -> 1 + (values.greatest() - values.least()) / seconds))
                .orElse(Double.POSITIVE_INFINITY);
    }

    private Optional<Statistics.Span> spanOf(RexNode time) {
        return Expressions.is(time, Form.CAST) || Expressions.is(time, Scalar.TO_LOCAL)
                ? spanOf(Expressions.operands(time).get(0))
                : of(time).statistics().span();
    }

    /** The seconds for which the expression keeps one value. */
    private static Optional<Double> step(RexNode expression) {
        List<RexNode> operands = Expressions.operands(expression);
        Object size = operands.size() > 1 && Constant.is(operands.get(1)) ? Constant.value(operands.get(1)) : null;
        if (Expressions.is(expression, Scalar.BUCKET) && size instanceof Long micros) {
            return Optional.of(micros / 1e6);
        }
        String unit = Expressions.is(expression, Scalar.YEAR)
                ? "year"
                : Expressions.is(expression, Form.CAST) && Kind.of(expression.getType()) == Kind.DATE
                        ? "day"
                        : Expressions.is(expression, Scalar.DATE_TRUNC)
                                ? String.valueOf(size).replace("quarter", "month")
                                : "";
        return Enums.getIfPresent(ChronoUnit.class, Ascii.toUpperCase(unit) + "S")
                .toJavaUtil()
                .map(length -> (double) length.getDuration().toSeconds());
    }

    Estimate withRows(double count) {
        return new Estimate(count, columns);
    }
}
