package dev.mullion.engine.stream;

import dev.mullion.dialects.plan.Aggregation;
import dev.mullion.dialects.type.Kind;
import dev.mullion.engine.source.Batch;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import org.apache.calcite.rel.type.RelDataType;

/** COUNT of anything, and SUM or AVG of integers. The sum has 128 bits, so a departing value leaves no trace. */
final class WholeTotal implements FrameState {
    private final Words values = new Words();
    private final Aggregation function;
    private final int column;
    private final long width;
    private final RelDataType type;
    private final boolean decimal;
    private long count;
    private long high;
    private long low;

    WholeTotal(Aggregation function, int column, long width, RelDataType type) {
        this.function = function;
        this.column = column;
        this.width = width;
        this.type = type;
        this.decimal = Kind.of(type) == Kind.DECIMAL;
    }

    @Override
    public void advance(long position, Batch rows, int row, Batch results) {
        if (values.hasLeft(position, width)) {
            long value = values.get(0);
            values.dropOldest();
            high -= (value >> 63) + (Long.compareUnsigned(low, value) < 0 ? 1 : 0);
            low -= value;
            count--;
        }
        if (!rows.isNull(row, column)) {
            long value = function == Aggregation.COUNT ? 0 : rows.getLong(row, column);
            if (width != ALL_ROWS) {
                values.add(position, value);
            }
            low += value;
            high += (value >> 63) + (Long.compareUnsigned(low, value) < 0 ? 1 : 0);
            count++;
        }
        if (function == Aggregation.COUNT) {
            results.setLong(0, count);
        } else if (count > 0) {
            write(results);
        }
    }

    private void write(Batch results) {
        boolean narrow = high == low >> 63;
        if (function == Aggregation.AVG) {
            BigDecimal sum = narrow
                    ? BigDecimal.valueOf(low)
                    : new BigDecimal(new BigInteger(ByteBuffer.allocate(2 * Long.BYTES)
                            .putLong(high)
                            .putLong(low)
                            .array()));
            results.set(0, sum.divide(BigDecimal.valueOf(count), type.getScale(), RoundingMode.HALF_UP));
        } else if (decimal) {
            // Fewer than 2^63 values of 63 bits stay within 38 digits.
            results.setDecimal(0, high, low);
        } else if (narrow) {
            results.setLong(0, low);
        } else {
            throw FrameState.overflow(function, type);
        }
    }
}
