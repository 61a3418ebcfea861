package dev.mullion.connectors.jdbc.sqlite;

import dev.mullion.engine.value.Decimals;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state of an aggregate. It is exact, so that a row leaves a sliding frame without a trace, and immutable, since
 * the driver gives each group a shallow copy of one function.
 */
sealed interface SqliteTotal {
    /**
     * The total with a row's value added or taken away.
     *
     * @param sign 1 or -1
     */
    SqliteTotal with(SqliteOperands row, int sign);

    @Nullable
    Object result();

    /** The empty total of each aggregate, by name. */
    static Map<String, SqliteTotal> all() {
        Map<String, SqliteTotal> totals = new HashMap<>();
        totals.put("SUM", new Exact(BigDecimal.ZERO, 0, Exact.NO_AVERAGE));
        totals.put("AVG", new Exact(BigDecimal.ZERO, 0, Exact.NO_AVERAGE));
        for (Measure measure : Measure.values()) {
            totals.put(measure + "_DOUBLE", new Floating(measure, BigDecimal.ZERO, BigDecimal.ZERO, 0, 0, 0));
        }
        return totals;
    }

    /** The sum of (value), or the average of (value, the result's scale). */
    record Exact(BigDecimal sum, long count, int scale) implements SqliteTotal {
        private static final int NO_AVERAGE = -1;

        @Override
        public SqliteTotal with(SqliteOperands row, int sign) {
            BigDecimal value = row.exact(0);
            int known = scale == NO_AVERAGE && row.count() > 1 ? row.integer(1) : scale;
            return new Exact(sign > 0 ? sum.add(value) : sum.subtract(value), count + sign, known);
        }

        @Override
        public @Nullable Object result() {
            if (count == 0) {
                return null;
            }
            if (scale == NO_AVERAGE) {
                return sum;
            }
            BigDecimal average = sum.divide(BigDecimal.valueOf(count), scale, RoundingMode.HALF_UP);
            return Decimals.fit(average, Types.decimal(Types.MAX_PRECISION, scale));
        }
    }

    /** What is asked of some doubles. */
    enum Measure {
        SUM,
        AVG,
        VAR_POP,
        VAR_SAMP,
        STDDEV_POP,
        STDDEV_SAMP
    }

    /** Values that are not finite are counted apart: {@code above} and {@code below}, with NaN in both. */
    record Floating(Measure measure, BigDecimal sum, BigDecimal squares, long count, long above, long below)
            implements SqliteTotal {
        @Override
        public SqliteTotal with(SqliteOperands row, int sign) {
            double value = row.floating(0);
            if (!Double.isFinite(value)) {
                return new Floating(
                        measure,
                        sum,
                        squares,
                        count + sign,
                        above + (value < 0 ? 0 : sign),
                        below + (value > 0 ? 0 : sign));
            }
            BigDecimal change = new BigDecimal(value * sign);
            boolean spread = measure != Measure.SUM && measure != Measure.AVG;
            BigDecimal moreSquares = spread ? squares.add(change.multiply(new BigDecimal(value))) : squares;
            return new Floating(measure, sum.add(change), moreSquares, count + sign, above, below);
        }

        @Override
        public @Nullable Object result() {
            boolean sample = measure == Measure.VAR_SAMP || measure == Measure.STDDEV_SAMP;
            long divisor = sample ? count - 1 : count;
            if (divisor <= 0) {
                return null;
            }
            return switch (measure) {
                case SUM -> total(1);
                case AVG -> total(count);
                case VAR_POP, VAR_SAMP -> variance(divisor);
                case STDDEV_POP, STDDEV_SAMP -> Math.sqrt(variance(divisor));
            };
        }

        private double total(long divisor) {
            if (above == 0 && below == 0) {
                return nearest(sum) / divisor;
            }
            return (above > 0 ? Double.POSITIVE_INFINITY : 0) + (below > 0 ? Double.NEGATIVE_INFINITY : 0);
        }

        private double variance(long divisor) {
            if (above > 0 || below > 0) {
                return Double.NaN;
            }
            BigDecimal rows = BigDecimal.valueOf(count);
            BigDecimal spread = squares.multiply(rows).subtract(sum.multiply(sum));
            return nearest(spread.divide(rows.multiply(BigDecimal.valueOf(divisor)), MathContext.DECIMAL128));
        }

        private static double nearest(BigDecimal value) {
            double result = value.round(MathContext.DECIMAL128).doubleValue();
            if (Double.isInfinite(result)) {
                throw Decimals.overflow("the result", Types.DOUBLE);
            }
            return result;
        }
    }
}
