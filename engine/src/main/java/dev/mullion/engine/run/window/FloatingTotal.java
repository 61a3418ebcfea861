package dev.mullion.engine.run.window;

import dev.mullion.engine.batch.Batch;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.type.Types;

/** SUM or AVG of doubles. */
final class FloatingTotal extends TwoStacks {
    private final Aggregation function;
    private double[] sums = {};
    private double sum;

    FloatingTotal(Aggregation function, int column, long width) {
        super(column, width);
        this.function = function;
    }

    @Override
    void include(double value, long count) {
        sum = count == 1 ? value : sum + value;
    }

    @Override
    void stack(int count) {
        sums = withRoom(sums, count);
        sums[count - 1] = sum;
    }

    @Override
    void write(int older, long newer, boolean finiteInput, Batch results) {
        double total = (older == 0 ? 0 : sums[older - 1]) + (newer == 0 ? 0 : sum);
        if (finiteInput && !Double.isFinite(total)) {
            throw FrameState.overflow(function, Types.DOUBLE);
        }
        results.setDouble(0, function == Aggregation.AVG ? total / (older + newer) : total);
    }
}
