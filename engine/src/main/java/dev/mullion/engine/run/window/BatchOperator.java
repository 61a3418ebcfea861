package dev.mullion.engine.run.window;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;

/** Turns each batch of a stream into another, and may keep state between them. Used by one thread at a time. */
public interface BatchOperator {
    /** The rows that this batch gives, possibly none. */
    Batch apply(Batch rows);

    /** Whether no later batch can give a row. */
    default boolean isDone() {
        return false;
    }

    /** Takes over the input, and applies itself to each of its batches. */
    default BatchStream over(BatchStream input) {
        return BatchStream.of(
                () -> {
                    while (!isDone()) {
                        Batch rows = input.next();
                        Batch result = rows == null ? null : apply(rows);
                        if (result == null || result.size() > 0) {
                            return result;
                        }
                    }
                    return null;
                },
                input::close);
    }
}
