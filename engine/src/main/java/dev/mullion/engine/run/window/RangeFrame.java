package dev.mullion.engine.run.window;

import dev.mullion.engine.batch.Batch;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import org.apache.calcite.rel.type.RelDataType;

/** RANGE: the greatest value minus the least. */
record RangeFrame(ExtremeFrame greatest, ExtremeFrame least, RelDataType type) implements FrameState {
    @Override
    public void advance(long position, Batch rows, int row, Batch results) {
        greatest.move(position, rows, row);
        least.move(position, rows, row);
        Object top = greatest.value();
        Object bottom = least.value();
        if (top instanceof Long high && bottom instanceof Long low) {
            require(high - low >= 0);
            results.setLong(0, high - low);
        } else if (top instanceof Double high && bottom instanceof Double low) {
            require(Double.isFinite(high - low));
            results.setDouble(0, high - low);
        } else if (top instanceof BigDecimal high && bottom instanceof BigDecimal low) {
            BigDecimal span = high.subtract(low);
            require(span.precision() <= Types.MAX_PRECISION);
            results.set(0, span);
        }
    }

    private void require(boolean fits) {
        if (!fits) {
            throw FrameState.overflow(Aggregation.RANGE, type);
        }
    }
}
