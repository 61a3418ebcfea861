package dev.mullion.engine.stream;

import com.google.common.math.LongMath;
import dev.mullion.dialects.plan.Aggregation;
import dev.mullion.dialects.type.Kind;
import dev.mullion.engine.source.Batch;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import org.apache.calcite.rel.type.RelDataType;

/** COUNT of anything, and SUM or AVG of integers and short decimals. The sum has 128 bits, so a departing value leaves no trace. */
final class WholeTotal implements FrameState {
    private final Words values = new Words();
    private final Aggregation function;
    private final int column;
    private final int scale;
    private final long width;
    private final RelDataType type;
    private final boolean decimal;

    /** What an average's dividend is multiplied by, and the greatest that may be, with room left for rounding. */
    private final long shift;

    private final long mostShifted;
    private long count;
    private long high;
    private long low;

    WholeTotal(Aggregation function, int column, int scale, long width, RelDataType type) {
        this.function = function;
        this.column = column;
        this.scale = scale;
        this.width = width;
        this.type = type;
        this.decimal = Kind.of(type) == Kind.DECIMAL;
        this.shift = function == Aggregation.AVG ? LongMath.checkedPow(10, type.getScale() - scale) : 1;
        this.mostShifted = Long.MAX_VALUE / 2 / shift;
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
            long value = function == Aggregation.COUNT ? 0 : Words.exact(rows, row, column, scale);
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
        if (function == Aggregation.AVG && narrow && low >= -mostShifted && low <= mostShifted) {
            long mean = (low * shift + Long.signum(low) * (count / 2)) / count;
            results.setDecimal(0, mean >> 63, mean);
        } else if (function == Aggregation.AVG) {
            byte[] bytes = ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(high)
                    .putLong(low)
                    .array();
            BigDecimal sum = new BigDecimal(new BigInteger(bytes), scale);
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
