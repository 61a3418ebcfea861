package dev.mullion.engine.stream;

import dev.mullion.dialects.plan.Aggregation;
import dev.mullion.dialects.type.Types;
import dev.mullion.engine.source.Batch;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.calcite.rel.type.RelDataType;

/** SUM or AVG of decimals too long for a word. The sum is exact, so a departing value leaves no trace. */
final class DecimalTotal implements FrameState {
    private final Deque<Entry> values = new ArrayDeque<>(1);
    private final Aggregation function;
    private final int column;
    private final long width;
    private final RelDataType type;
    private BigDecimal sum = BigDecimal.ZERO;
    private long count;

    private record Entry(long position, BigDecimal value) {}

    DecimalTotal(Aggregation function, int column, long width, RelDataType type) {
        this.function = function;
        this.column = column;
        this.width = width;
        this.type = type;
    }

    @Override
    public void advance(long position, Batch rows, int row, Batch results) {
        if (!values.isEmpty() && position - values.getFirst().position() >= width) {
            sum = sum.subtract(values.removeFirst().value());
            count--;
        }
        if (rows.get(row, column) instanceof BigDecimal value) {
            if (width != ALL_ROWS) {
                values.addLast(new Entry(position, value));
            }
            sum = sum.add(value);
            count++;
        }
        if (count == 0) {
            return;
        }
        BigDecimal result = function == Aggregation.AVG
                ? sum.divide(BigDecimal.valueOf(count), type.getScale(), RoundingMode.HALF_UP)
                : sum;
        if (result.precision() > Types.MAX_PRECISION) {
            throw FrameState.overflow(function, type);
        }
        results.set(0, result);
    }
}
