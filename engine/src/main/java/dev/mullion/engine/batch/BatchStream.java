package dev.mullion.engine.batch;

import java.util.Iterator;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Rows, a batch at a time, read by one thread at a time. A stream ends only when it is whole; otherwise it throws. */
public interface BatchStream extends AutoCloseable {
    /** The next batch, never an empty one, or null after the last. May block. */
    @Nullable
    Batch next();

    /** Gives back what the stream holds, and stops its work if it has not ended. May be called again. */
    @Override
    void close();

    /** A stream of rows that are already at hand. */
    static BatchStream of(List<RelDataType> types, List<List<@Nullable Object>> rows) {
        Iterator<List<@Nullable Object>> remaining = rows.iterator();
        return new BatchStream() {
            @Override
            public @Nullable Batch next() {
                Batch batch = new Batch(types);
                while (!batch.isFull() && remaining.hasNext()) {
                    batch.add(remaining.next());
                }
                return batch.size() == 0 ? null : batch;
            }

            @Override
            public void close() {}
        };
    }
}
