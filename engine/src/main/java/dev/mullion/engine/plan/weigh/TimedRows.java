package dev.mullion.engine.plan.weigh;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Rows that report once how long their reader waited for them. Its own time between two batches does not count. */
final class TimedRows implements BatchStream {
    private final BatchStream rows;
    private final BiConsumer<Long, Boolean> report;
    private final AtomicLong nanos = new AtomicLong();
    private final AtomicBoolean reported = new AtomicBoolean();

    /** The report is given the nanoseconds, and whether the rows came to their end. */
    TimedRows(BatchStream rows, BiConsumer<Long, Boolean> report) {
        this.rows = rows;
        this.report = report;
    }

    @Override
    public @Nullable Batch next() {
        long start = System.nanoTime();
        Batch batch;
        try {
            batch = rows.next();
        } finally {
            nanos.addAndGet(System.nanoTime() - start);
        }
        if (batch == null) {
            end(true);
        }
        return batch;
    }

    @Override
    public void close() {
        rows.close();
        end(false);
    }

    private void end(boolean whole) {
        if (nanos.get() > 0 && !reported.getAndSet(true)) {
            report.accept(nanos.get(), whole);
        }
    }
}
