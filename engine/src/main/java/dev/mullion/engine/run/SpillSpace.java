package dev.mullion.engine.run;

import java.nio.file.Path;

/**
 * The disk that queries may use.
 *
 * @param parent under which files and folders are made, and removed again
 * @param bytes the most that the executor may write, and the most that stalled clients' rows may take
 */
public record SpillSpace(Path parent, long bytes) {}
