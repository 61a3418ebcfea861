package dev.mullion.engine.run.window;

import dev.mullion.engine.batch.Batch;
import java.util.Arrays;

/**
 * An aggregate of doubles that never takes a departing value back out, which would leave its rounding error behind.
 *
 * <p>The newer values have one running state. The older ones have a stack of states, one for each value and all the
 * older stack's values after it. A departure pops that stack; when it is empty, the newer values become the older.
 */
abstract sealed class TwoStacks implements FrameState permits FloatingTotal, VarianceFrame {
    private final WordQueue values = new WordQueue();
    private final int column;
    private final long width;
    private int older;
    private long newer;
    private long lastNonFinite = -1;

    TwoStacks(int column, long width) {
        this.column = column;
        this.width = width;
    }

    @Override
    public final void advance(long position, Batch rows, int row, Batch results) {
        if (values.hasLeft(position, width)) {
            if (older == 0) {
                turnOver();
            }
            older--;
            values.dropOldest();
        }
        if (!rows.isNull(row, column)) {
            double value = rows.getDouble(row, column);
            if (width != ALL_ROWS) {
                values.add(position, Double.doubleToRawLongBits(value));
            }
            if (!Double.isFinite(value)) {
                lastNonFinite = position;
            }
            include(value, ++newer);
        }
        if (older + newer > 0) {
            write(older, newer, lastNonFinite < 0 || position - lastNonFinite >= width, results);
        }
    }

    private void turnOver() {
        older = values.size();
        for (int count = 1; count <= older; count++) {
            include(Double.longBitsToDouble(values.get(older - count)), count);
            stack(count);
        }
        newer = 0;
    }

    /** Adds a value to the running state, which then has so many; with a count of 1 it starts afresh. */
    abstract void include(double value, long count);

    /** Copies the running state of so many values to the stack. */
    abstract void stack(int count);

    /** Merges the stack's state of so many older values with the running one of the newer. Either may have none. */
    abstract void write(int older, long newer, boolean finiteInput, Batch results);

    /** The array, or a longer copy, with room for so many. */
    static double[] withRoom(double[] array, int count) {
        return count <= array.length ? array : Arrays.copyOf(array, 2 * count);
    }
}
