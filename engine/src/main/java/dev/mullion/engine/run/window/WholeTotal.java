package dev.mullion.engine.run.window;

import com.google.common.math.LongMath;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.value.Decimals;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Digits;
import dev.mullion.plan.type.Kind;
import org.apache.calcite.rel.type.RelDataType;

/** COUNT of anything, and SUM or AVG of integers and short decimals. The sum has 128 bits, so a departing value leaves no trace. */
final class WholeTotal implements FrameState {
    private static final long LEAST_MEAN = LongMath.pow(10, Digits.SIGNIFICANT - 1);

    private final WordQueue values = new WordQueue();
    private final Aggregation function;
    private final int column;
    private final int scale;
    private final long width;
    private final RelDataType type;
    private final boolean decimal;

    /** An average's decimals are found in two steps of these sizes, so that neither passes 64 bits. */
    private final long firstShift;

    private final long secondShift;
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
        int gained = function == Aggregation.AVG ? type.getScale() - scale : 0;
        this.firstShift = LongMath.checkedPow(10, gained / 2);
        this.secondShift = LongMath.checkedPow(10, gained - gained / 2);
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
            if (!narrow || low == Long.MIN_VALUE || count > Integer.MAX_VALUE || !wroteMean(results)) {
                results.set(0, DecimalTotal.mean(Decimals.of(high, low, scale), count, type));
            }
        } else if (decimal) {
            // Fewer than 2^63 values of 63 bits stay within 38 digits.
            results.setDecimal(0, high, low);
        } else if (narrow) {
            results.setLong(0, low);
        } else {
            throw FrameState.overflow(function, type);
        }
    }

    /** False if it has too few digits. A mean of values of 19 digits gains at most 16, so it is never too large. */
    private boolean wroteMean(Batch results) {
        long whole = Math.abs(low) / count;
        long rest = (Math.abs(low) - whole * count) * firstShift;
        long first = rest / count;
        long fraction = first * secondShift + ((rest - first * count) * secondShift + count / 2) / count;
        long shift = firstShift * secondShift;
        long lowWord = whole * shift + fraction;
        long highWord = Math.multiplyHigh(whole, shift) + (Long.compareUnsigned(lowWord, fraction) < 0 ? 1 : 0);
        if (low != 0 && highWord == 0 && lowWord >= 0 && lowWord < LEAST_MEAN) {
            return false;
        }
        if (low < 0) {
            results.setDecimal(0, lowWord == 0 ? -highWord : ~highWord, -lowWord);
        } else {
            results.setDecimal(0, highWord, lowWord);
        }
        return true;
    }
}
