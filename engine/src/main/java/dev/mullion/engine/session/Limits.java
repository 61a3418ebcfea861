package dev.mullion.engine.session;

import dev.mullion.engine.run.QueueLimits;
import dev.mullion.engine.run.SpillSpace;
import java.nio.file.Path;
import java.time.Duration;

/**
 * What one engine may use.
 *
 * @param memoryBytes the executor's memory, shared by all queries; past it, work spills to disk
 * @param maxWork the most steps that a query may be estimated to take
 */
public record Limits(long memoryBytes, Duration queryTimeout, QueueLimits turns, SpillSpace spill, double maxWork) {
    /** Hours of one core, and some thirty times a sort of a billion rows. */
    private static final double USUAL_MAX_WORK = 1e12;

    /** With the usual queue, spill space and bound on work. */
    public Limits(long memoryBytes, Duration queryTimeout, int concurrentQueries, Path spillDirectory) {
        this(
                memoryBytes,
                queryTimeout,
                new QueueLimits(concurrentQueries, 256, Duration.ofMinutes(1)),
                new SpillSpace(spillDirectory, 20L << 30),
                USUAL_MAX_WORK);
    }

    public static Limits defaults() {
        return new Limits(2L << 30, Duration.ofMinutes(10), 32, Path.of(System.getProperty("java.io.tmpdir")));
    }

    public Path spillDirectory() {
        return spill.parent();
    }
}
