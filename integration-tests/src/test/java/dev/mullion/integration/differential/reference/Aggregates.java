package dev.mullion.integration.differential.reference;

import dev.mullion.integration.differential.model.Measure;
import dev.mullion.integration.differential.model.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The aggregates, over a group or a frame. */
final class Aggregates {
    /** Well above the relative error of one floating-point step, and far below a wrong method's. */
    private static final double ROUNDING = 1e-14;

    private static final Set<Measure.Name> ORDERING = Set.of(Measure.Name.COUNT, Measure.Name.MIN, Measure.Name.MAX);

    private Aggregates() {}

    static Object over(List<Row> rows, Measure measure, Scalars scalars) {
        List<Object> values = new ArrayList<>();
        for (Row row : rows) {
            Object value = measure.arguments().isEmpty()
                    ? true
                    : scalars.value(measure.arguments().get(0), row);
            Object counts = measure.filter().isEmpty()
                    ? true
                    : scalars.value(measure.filter().get(), row);
            if (counts instanceof Fault) {
                values.add(Fault.AVOIDABLE);
            } else if (value != null && Boolean.TRUE.equals(counts)) {
                values.add(value);
            }
        }
        Fault fault = Fault.among(values);
        if (fault != null) {
            // Counting needs only to know which values are NULL.
            return measure.name() == Measure.Name.COUNT ? Fault.AVOIDABLE : fault;
        }
        if (values.stream().anyMatch(value -> value instanceof Double number && !Double.isFinite(number))
                && !ORDERING.contains(measure.name())) {
            return notFinite(values, measure.name());
        }
        if (measure.name() == Measure.Name.EWMA || measure.name() == Measure.Name.EWMVAR) {
            Object alpha = scalars.value(measure.arguments().get(1), Row.EMPTY);
            return values.isEmpty()
                    ? null
                    : weighted(values, (BigDecimal) alpha, measure.name() == Measure.Name.EWMVAR);
        }
        TreeSet<Object> distinct = new TreeSet<>(Order::compare);
        distinct.addAll(values);
        values.sort(Order::compare);
        return scalars.noted(of(measure.distinct() ? List.copyOf(distinct) : values, measure, scalars));
    }

    private static Object of(List<Object> sorted, Measure measure, Scalars scalars) {
        int count = sorted.size();
        if (measure.name() == Measure.Name.COUNT || measure.name() == Measure.Name.COUNT_ROWS) {
            return BigDecimal.valueOf(count);
        }
        if (count == 0) {
            return null;
        }
        return switch (measure.name()) {
            case MIN, BOOL_AND -> sorted.get(0);
            case MAX, BOOL_OR -> sorted.get(count - 1);
            case SUM -> measure.type().isRich() ? RichValues.sum(sorted) : mean(sorted, 1, measure.type(), scalars);
            case AVG -> mean(sorted, count, measure.type(), scalars);
            case RANGE ->
                sorted.get(0) instanceof Double least
                        ? (Object) ((Double) sorted.get(count - 1) - least)
                        : Numbers.fit(exact(sorted.get(count - 1)).subtract(exact(sorted.get(0))), measure.type());
            case VAR_POP -> spread(sorted, count, false);
            case VAR_SAMP -> spread(sorted, count - 1, false);
            case STDDEV_POP -> spread(sorted, count, true);
            case STDDEV_SAMP -> spread(sorted, count - 1, true);
            case MEDIAN -> mean(List.of(sorted.get((count - 1) / 2), sorted.get(count / 2)), 2, Type.ESTIMATE, scalars);
            case STRING_AGG -> sorted.stream().map(String.class::cast).collect(Collectors.joining(","));
            default -> throw new IllegalArgumentException("not an aggregate: " + measure.name());
        };
    }

    private static Object notFinite(List<Object> values, Measure.Name name) {
        return switch (name) {
            case SUM, AVG ->
                new Estimate(values.stream().map(Double.class::cast).reduce(0.0, Double::sum), 0);
            case VAR_POP, STDDEV_POP -> new Estimate(Double.NaN, 0);
            case VAR_SAMP, STDDEV_SAMP ->
                values.size() == 1
                        ? null
                        : values.stream().distinct().count() == 1 ? Fault.AVOIDABLE : new Estimate(Double.NaN, 0);
            default -> Fault.AVOIDABLE;
        };
    }

    private static Object mean(List<Object> sorted, int divisor, Type type, Scalars scalars) {
        BigDecimal sum = sum(sorted);
        if (!type.isExact()) {
            return new Estimate(sum.doubleValue() / divisor, ROUNDING * largest(sorted));
        }
        // In some order of the rows, a sum on the way may pass 38 digits although the result does not.
        BigDecimal reach = sorted.stream().map(value -> exact(value).abs()).reduce(BigDecimal.ZERO, BigDecimal::add);
        scalars.noted(Numbers.fit(reach, Type.decimal(sum.scale())));
        return type.scale() == sum.scale() && divisor == 1
                ? Numbers.fit(sum, type)
                : Numbers.quotient(sum, BigDecimal.valueOf(divisor), type);
    }

    private static Estimate spread(List<Object> sorted, int divisor, boolean root) {
        if (divisor == 0) {
            return null;
        }
        BigDecimal mean = sum(sorted).divide(BigDecimal.valueOf(sorted.size()), new MathContext(100));
        double squares = sorted.stream()
                .map(value -> exact(value).subtract(mean).pow(2))
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue();
        double deviation = Math.sqrt(squares / divisor);
        double slack = ROUNDING * largest(sorted);
        return root ? new Estimate(deviation, slack) : new Estimate(squares / divisor, slack * (2 * deviation + slack));
    }

    /** By each value's weight in the whole, and not by the recurrence that the engine uses. */
    private static Estimate weighted(List<Object> inOrder, BigDecimal alpha, boolean variance) {
        BigDecimal mean = BigDecimal.ZERO;
        BigDecimal squares = BigDecimal.ZERO;
        for (int place = 0; place < inOrder.size(); place++) {
            BigDecimal faded = BigDecimal.ONE.subtract(alpha).pow(inOrder.size() - 1 - place);
            BigDecimal weight = place == 0 ? faded : faded.multiply(alpha);
            BigDecimal value = exact(inOrder.get(place));
            mean = mean.add(weight.multiply(value));
            squares = squares.add(weight.multiply(value.pow(2)));
        }
        double spread = squares.subtract(mean.pow(2)).doubleValue();
        double slack = ROUNDING * largest(inOrder);
        return variance
                ? new Estimate(spread, slack * (2 * Math.sqrt(spread) + slack))
                : new Estimate(mean.doubleValue(), slack);
    }

    private static BigDecimal sum(List<Object> values) {
        return values.stream().map(Aggregates::exact).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static double largest(List<Object> values) {
        return values.stream()
                .mapToDouble(value -> Math.abs(((Number) value).doubleValue()))
                .max()
                .orElse(0);
    }

    private static BigDecimal exact(Object number) {
        return number instanceof Double floating ? new BigDecimal(floating) : (BigDecimal) number;
    }
}
