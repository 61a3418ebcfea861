package dev.mullion.server.cli;

import dev.mullion.server.config.Config;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The folders that are made on first use. Trying them early spares a server from failing long after its start. */
final class FolderCheck {
    private FolderCheck() {}

    /** Makes nothing. */
    static List<String> problems(Config config) {
        return Stream.of(
                        problem("data_dir", config.dataDirectory(), "nothing can be stored"),
                        problem(
                                "limits.spill_dir",
                                config.limits().spillDirectory(),
                                "only queries that a source answers whole can run"))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<String> problem(String key, Path folder, String effect) {
        Path nearest = folder.toAbsolutePath();
        while (!Files.exists(nearest) && nearest.getParent() != null) {
            nearest = nearest.getParent();
        }
        if (Files.isDirectory(nearest) && Files.isWritable(nearest)) {
            return Optional.empty();
        }
        String cause =
                Files.isDirectory(nearest) ? "this user cannot write to " + nearest : nearest + " is not a folder";
        return Optional.of(key + ": " + cause + ", so " + effect);
    }
}
