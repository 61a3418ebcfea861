package dev.mullion.engine.run.window;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.place.RollingWindows;
import dev.mullion.engine.value.ValueOrder;
import dev.mullion.plan.WindowCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;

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
    private final Map<Object, Partition> partitions = new HashMap<>();
    private long heldRows;
    private long heldBytes;

    private static final class Partition {
        private final FrameState frame;
        private long rows;

        Partition(FrameState frame) {
            this.frame = frame;
        }

        void advance(Batch input, int row, Batch results) {
            results.addRow();
            frame.advance(rows++, input, row, results);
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
            partition.advance(rows, row, results);
        }
        return rows.beside(results);
    }

    /**
     * As {@link #apply}, but it opens no partition once the open ones fill their share of the heap. The rows of any other are
     * left out, and the consumer is told each one's key and place.
     */
    public Batch applyWhereRoom(Batch rows, ObjIntConsumer<Object> leftOut) {
        Batch results = new Batch(resultType);
        BitSet taken = new BitSet(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            Object key = key(rows, row);
            Partition partition = partitions.get(key);
            if (partition == null && heldBytes < RollingWindows.OPEN_PARTITIONS_BYTES) {
                partition = partition(key);
                heldBytes += RollingWindows.partitionBytes(call) + keyBytes(rows, row);
            }
            if (partition == null) {
                leftOut.accept(key, row);
            } else {
                taken.set(row);
                partition.advance(rows, row, results);
            }
        }
        return (results.size() == rows.size() ? rows : rows.rows(taken)).beside(results);
    }

    private boolean repeatsKey(Batch rows, int row) {
        for (int column : keys) {
            if (!rows.repeats(row, column)) {
                return false;
            }
        }
        return true;
    }

    private Partition partition(Object key) {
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
    private Object key(Batch rows, int row) {
        if (keys.length == 1) {
            return identity(rows, row, keys[0]);
        }
        List<Object> key = new ArrayList<>(keys.length);
        for (int column : keys) {
            key.add(identity(rows, row, column));
        }
        return key;
    }

    private static Object identity(Batch rows, int row, int column) {
        Object value = rows.get(row, column);
        return value == null ? Optional.empty() : ValueOrder.identity(value, rows.type(column));
    }

    private long keyBytes(Batch rows, int row) {
        return Arrays.stream(keys)
                .mapToObj(column -> rows.get(row, column))
                .mapToLong(value -> value instanceof String text
                        ? 2L * text.length()
                        : value instanceof byte[] bytes ? bytes.length : 0)
                .sum();
    }

    private MullionException exceeded(String detail) {
        return ErrorCode.LIMIT_EXCEEDED.error("the streaming window " + call.name() + " " + detail);
    }
}
