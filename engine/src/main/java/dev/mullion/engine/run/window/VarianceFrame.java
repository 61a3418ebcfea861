package dev.mullion.engine.run.window;

import dev.mullion.engine.batch.Batch;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.type.Types;

/**
 * A variance or a standard deviation, by Welford's update and Chan's merge.
 *
 * <p>Each state measures its values from the first that it took, which stays in the frame for as long as the state
 * does. So large and close values keep the digits in which they differ, and equal ones give exactly 0.
 */
final class VarianceFrame extends TwoStacks {
    private final Aggregation function;
    private final boolean sample;
    private final boolean root;
    private double origin;
    private double mean;
    private double squares;
    private double olderOrigin;
    private double[] olderMeans = {};
    private double[] olderSquares = {};

    VarianceFrame(Aggregation function, int column, long width) {
        super(column, width);
        this.function = function;
        this.sample = function == Aggregation.VAR_SAMP || function == Aggregation.STDDEV_SAMP;
        this.root = function == Aggregation.STDDEV_POP || function == Aggregation.STDDEV_SAMP;
    }

    @Override
    void include(double value, long count) {
        if (count == 1) {
            origin = value;
            mean = 0;
            squares = 0;
            return;
        }
        double step = (value - origin) - mean;
        mean += step / count;
        squares += step * ((value - origin) - mean);
    }

    @Override
    void stack(int count) {
        olderMeans = withRoom(olderMeans, count);
        olderSquares = withRoom(olderSquares, count);
        olderOrigin = origin;
        olderMeans[count - 1] = mean;
        olderSquares[count - 1] = squares;
    }

    @Override
    void write(int older, long newer, boolean finiteInput, Batch results) {
        long count = older + newer;
        if (sample && count == 1) {
            return;
        }
        double total = (older == 0 ? 0 : olderSquares[older - 1]) + (newer == 0 ? 0 : squares);
        if (older > 0 && newer > 0) {
            double between = (origin - olderOrigin) + (mean - olderMeans[older - 1]);
            total += between * between * ((double) older * newer / count);
        }
        if (finiteInput && !Double.isFinite(total)) {
            throw FrameState.overflow(function, Types.DOUBLE);
        }
        double variance = finiteInput ? total / (sample ? count - 1 : count) : Double.NaN;
        results.setDouble(0, root ? Math.sqrt(variance) : variance);
    }
}
