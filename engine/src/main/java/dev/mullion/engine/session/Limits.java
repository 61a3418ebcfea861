package dev.mullion.engine.session;

import dev.mullion.engine.execute.SpillSpace;
import dev.mullion.engine.execute.Turns;
import java.nio.file.Path;
import java.time.Duration;

/**
 * What one engine may use.
 *
 * @param memoryBytes the executor's memory, shared by all queries; past it, work spills to disk
 */
public record Limits(long memoryBytes, Duration queryTimeout, Turns turns, SpillSpace spill) {
    /** With the usual queue and spill space. */
    public Limits(long memoryBytes, Duration queryTimeout, int concurrentQueries, Path spillDirectory) {
        this(
                memoryBytes,
                queryTimeout,
                new Turns(concurrentQueries, 128, Duration.ofMinutes(1)),
                new SpillSpace(spillDirectory, 20L << 30));
    }

    public static Limits defaults() {
        return new Limits(2L << 30, Duration.ofMinutes(10), 32, Path.of(System.getProperty("java.io.tmpdir")));
    }

    public Path spillDirectory() {
        return spill.parent();
    }
}
