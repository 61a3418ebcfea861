package dev.mullion.engine.run.window;

import dev.mullion.engine.batch.Batch;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.type.Types;

/** EWMA or EWMVAR. A NULL leaves both as they were. */
final class ExponentialFrame implements FrameState {
    private final Aggregation function;
    private final int column;
    private final double alpha;
    private boolean started;
    private double mean;
    private double variance;

    ExponentialFrame(Aggregation function, int column, double alpha) {
        this.function = function;
        this.column = column;
        this.alpha = alpha;
    }

    @Override
    public void advance(long position, Batch rows, int row, Batch results) {
        if (!rows.isNull(row, column)) {
            double value = rows.getDouble(row, column);
            double step = started ? value - mean : 0;
            mean = started ? mean + alpha * step : value;
            variance = (1 - alpha) * (variance + alpha * step * step);
            started = true;
        }
        if (!started) {
            return;
        }
        double result = function == Aggregation.EWMA ? mean : variance;
        if (!Double.isFinite(result)) {
            throw FrameState.overflow(function, Types.DOUBLE);
        }
        results.setDouble(0, result);
    }
}
