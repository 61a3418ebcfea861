package dev.mullion.engine.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/**
 * The disk that queries may use.
 *
 * @param parent under which files and folders are made, and removed again
 * @param bytes the most that the executor may write, and the most that stalled clients' rows may take
 */
public record SpillSpace(Path parent, long bytes) {
    private static final long LEAST_FREE_BYTES = 16 << 20;

    /** Why nothing could be written there now, if that is so. */
    public Optional<String> problem() {
        try {
            Files.createDirectories(parent);
            if (Files.isWritable(parent)) {
                return Optional.of("limits.spill_dir is full")
                        .filter(_full -> parent.toFile().getUsableSpace() < LEAST_FREE_BYTES);
            }
        } catch (IOException cannotMake) {
            LoggerFactory.getLogger(SpillSpace.class).debug("Could not make the spill folder", cannotMake);
        }
        return Optional.of("limits.spill_dir cannot be written");
    }
}
