package dev.mullion.engine.run;

import com.google.common.collect.Iterators;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The rows of a WITH table that is computed once: the first on the heap, and the rest in a file. */
record SharedCopy(List<Batch> first, BatchFile rest) {
    private static final long HELD_BYTES = 8 << 20;

    void fill(BatchStream rows, QueryScope scope) {
        AtomicLong bytes = new AtomicLong();
        rows.drainTo(batch -> {
            if (bytes.addAndGet(batch.bytes()) <= HELD_BYTES) {
                first.add(batch);
            } else {
                rest.require(batch);
            }
        });
        scope.check();
    }

    BatchStream open() {
        Iterator<Batch> batches = Iterators.concat(first.iterator(), rest.iterator());
        return BatchStream.of(() -> batches.hasNext() ? batches.next() : null, () -> {});
    }
}
