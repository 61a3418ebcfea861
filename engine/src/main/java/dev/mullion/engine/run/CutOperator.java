package dev.mullion.engine.run;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.run.window.BatchOperator;

/** Skips so many rows, and then passes so many. */
final class CutOperator implements BatchOperator {
    private long toSkip;

    /** Volatile, since the thread that starts the slices asks while another may be feeding the executor. */
    private volatile long toPass;

    CutOperator(long offset, long limit) {
        this.toSkip = offset;
        this.toPass = limit;
    }

    @Override
    public Batch apply(Batch rows) {
        int skipped = (int) Math.min(toSkip, rows.size());
        long allowed = toPass;
        int passed = (int) Math.min(allowed, rows.size() - skipped);
        toSkip -= skipped;
        toPass = allowed - passed;
        return rows.slice(skipped, skipped + passed);
    }

    @Override
    public boolean isDone() {
        return toPass == 0;
    }
}
