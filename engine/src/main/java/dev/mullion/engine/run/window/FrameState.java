package dev.mullion.engine.run.window;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.type.Types;
import org.apache.calcite.rel.type.RelDataType;

/** What one partition remembers of its frame. */
interface FrameState {
    /** The width of a frame that no row ever leaves. */
    long ALL_ROWS = Long.MAX_VALUE;

    /**
     * Moves the frame on to a row, and sets its aggregate in the last row of the results, unless that is NULL.
     *
     * @param position how many rows of the partition came before
     */
    void advance(long position, Batch rows, int row, Batch results);

    static MullionException overflow(Aggregation function, RelDataType type) {
        return ErrorCode.OVERFLOW.error(
                "numeric overflow: the result of " + function + " does not fit " + Types.name(type));
    }
}
