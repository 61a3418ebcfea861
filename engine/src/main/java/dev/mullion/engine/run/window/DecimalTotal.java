package dev.mullion.engine.run.window;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.value.Decimals;
import dev.mullion.engine.value.WideArithmetic;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.DecimalFit;
import dev.mullion.plan.Digits;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;

/** SUM or AVG of decimals too long for a word, and any AVG that has a {@link DecimalFit}. The sum is exact, so a departing value leaves no trace. */
final class DecimalTotal implements FrameState {
    private final Deque<Entry> values = new ArrayDeque<>(1);
    private final Aggregation function;
    private final int column;
    private final long width;
    private final RelDataType type;
    private final Optional<DecimalFit> fit;
    private BigDecimal sum = BigDecimal.ZERO;
    private long count;

    private record Entry(long position, BigDecimal value) {}

    DecimalTotal(WindowCall call, int column, long width) {
        this.function = call.function();
        this.column = column;
        this.width = width;
        this.type = call.type();
        this.fit = call.arguments().stream()
                .skip(1)
                .findFirst()
                .map(text -> DecimalFit.parse(String.valueOf(Constant.value(text))));
    }

    @Override
    public void advance(long position, Batch rows, int row, Batch results) {
        if (!values.isEmpty() && position - values.getFirst().position() >= width) {
            sum = sum.subtract(values.removeFirst().value());
            count--;
        }
        if (rows.get(row, column) instanceof Number number) {
            BigDecimal value = Decimals.exact(number);
            if (width != ALL_ROWS) {
                values.addLast(new Entry(position, value));
            }
            sum = sum.add(value);
            count++;
        }
        if (count == 0) {
            return;
        }
        if (function == Aggregation.AVG) {
            BigDecimal divisor = BigDecimal.valueOf(count);
            results.set(
                    0,
                    fit.map(careful -> WideArithmetic.fitted(careful, sum, divisor, type))
                            .orElseGet(() -> mean(sum, count, type)));
        } else if (sum.precision() > Types.MAX_PRECISION) {
            throw FrameState.overflow(function, type);
        } else {
            results.set(0, sum);
        }
    }

    /** An overflow if the type's scale leaves it too few digits. */
    static BigDecimal mean(BigDecimal sum, long count, RelDataType type) {
        BigDecimal mean = sum.divide(BigDecimal.valueOf(count), type.getScale(), RoundingMode.HALF_UP);
        if (mean.precision() > Types.MAX_PRECISION || (sum.signum() != 0 && mean.precision() < Digits.SIGNIFICANT)) {
            throw FrameState.overflow(Aggregation.AVG, type);
        }
        return mean;
    }
}
