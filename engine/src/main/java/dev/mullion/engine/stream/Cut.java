package dev.mullion.engine.stream;

import dev.mullion.engine.source.Batch;

/** Skips so many rows, and then passes so many. */
final class Cut implements Operator {
    private long toSkip;

    /** Volatile, since the thread that starts the slices asks while another may be feeding the executor. */
    private volatile long toPass;

    Cut(long offset, long limit) {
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
