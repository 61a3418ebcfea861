package dev.mullion.engine.batch;

import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.Each;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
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

    /** Hands over every batch that is left, closes the stream, and tells how many rows there were. */
    default long drainTo(Consumer<Batch> batches) {
        long count = 0;
        try (BatchStream rows = this) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                count += batch.size();
                batches.accept(batch);
            }
        }
        return count;
    }

    /** The same, a row at a time. */
    default void forEachRow(Consumer<List<@Nullable Object>> rows) {
        drainTo(batch -> Each.index(batch.size(), batch::row).forEach(rows));
    }

    /** A stream of what the supplier gives, which gives back what it holds by the action. */
    static BatchStream of(Supplier<@Nullable Batch> batches, Runnable close) {
        return new BatchStream() {
            @Override
            public @Nullable Batch next() {
                return batches.get();
            }

            @Override
            public void close() {
                close.run();
            }
        };
    }

    /** The stream that the supplier starts, with each failure of its start or its rows replaced. */
    static BatchStream masked(Supplier<BatchStream> start, UnaryOperator<MullionException> mask) {
        BatchStream rows = MullionException.masking(start, mask);
        return of(() -> MullionException.<@Nullable Batch>masking(rows::next, mask), rows::close);
    }

    /** A stream of rows that are already at hand. */
    static BatchStream of(List<RelDataType> types, List<List<@Nullable Object>> rows) {
        Iterator<List<@Nullable Object>> remaining = rows.iterator();
        return of(
                () -> {
                    Batch batch = new Batch(types);
                    while (!batch.isFull() && remaining.hasNext()) {
                        batch.add(remaining.next());
                    }
                    return batch.size() == 0 ? null : batch;
                },
                () -> {});
    }
}
