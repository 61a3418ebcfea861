package dev.mullion.engine.run.window;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.physical.RollingWindows;
import dev.mullion.engine.value.ValueOrder;
import dev.mullion.plan.WindowCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * Adds a window's column to rows that arrive in its order. A row costs constant time, taken over many, and comes out
 * with the batch that it came in. A partition holds at most its frame's values.
 */
public final class RollingOperator implements BatchOperator {
    static final int MAX_OPEN_PARTITIONS = 100_000;

    private final WindowCall call;
    private final int[] keys;
    private final boolean grouped;
    private final List<RelDataType> resultType;
    private final Supplier<FrameState> frames;
    private final long rowsToHold;
    private final Map<List<@Nullable Object>, Partition> partitions = new HashMap<>();
    private long heldRows;

    private static final class Partition {
        private final FrameState frame;
        private long rows;

        Partition(FrameState frame) {
            this.frame = frame;
        }
    }

    /**
     * Makes the operator for a call with a trailing or a cumulative frame.
     *
     * @param grouped whether each partition's rows come together, so that it is closed when the next begins
     */
    public RollingOperator(WindowCall call, boolean grouped) {
        this.call = call;
        this.keys = call.partition().stream().mapToInt(Integer::intValue).toArray();
        this.grouped = grouped;
        this.resultType = List.of(call.type());
        this.frames = FrameStates.of(call);
        this.rowsToHold = call.arguments().isEmpty() ? 0 : call.frame().width().orElse(0);
    }

    @Override
    public Batch apply(Batch rows) {
        Batch results = new Batch(resultType);
        Partition partition = null;
        for (int row = 0; row < rows.size(); row++) {
            if (partition == null || !repeatsKey(rows, row)) {
                partition = partition(key(rows, row));
            }
            if (partition.rows < rowsToHold && ++heldRows > RollingWindows.MAX_HELD_ROWS) {
                throw exceeded("holds more than " + RollingWindows.MAX_HELD_ROWS
                        + " rows in its open frames; use a shorter frame, or fewer partitions");
            }
            results.addRow();
            partition.frame.advance(partition.rows++, rows, row, results);
        }
        return rows.beside(results);
    }

    private boolean repeatsKey(Batch rows, int row) {
        for (int column : keys) {
            if (!rows.repeats(row, column)) {
                return false;
            }
        }
        return true;
    }

    private Partition partition(List<@Nullable Object> key) {
        Partition open = partitions.get(key);
        if (open != null) {
            return open;
        }
        if (grouped) {
            partitions.clear();
            heldRows = 0;
        }
        if (partitions.size() == MAX_OPEN_PARTITIONS) {
            throw exceeded("has more than " + MAX_OPEN_PARTITIONS + " open partitions, and a stream can close none;"
                    + " use PER keys with fewer values, or bound the input");
        }
        Partition opened = new Partition(frames.get());
        partitions.put(key, opened);
        return opened;
    }

    /** Equal for rows whose keys SQL holds equal. */
    private List<@Nullable Object> key(Batch rows, int row) {
        List<@Nullable Object> key = new ArrayList<>(keys.length);
        for (int column : keys) {
            Object value = rows.get(row, column);
            key.add(value == null ? null : ValueOrder.identity(value, rows.type(column)));
        }
        return key;
    }

    private MullionException exceeded(String detail) {
        return ErrorCode.LIMIT_EXCEEDED.error("the streaming window " + call.name() + " " + detail);
    }
}
