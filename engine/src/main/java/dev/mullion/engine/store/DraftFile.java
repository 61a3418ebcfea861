package dev.mullion.engine.store;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** A hidden file beside another, which takes that one's place only once it is whole. Closing it removes what is left. */
public final class DraftFile implements AutoCloseable {
    private static final Duration ABANDONED = Duration.ofDays(1);

    private final Path target;
    private final Path path;

    /** Also removes the drafts of this target that a killed process left. */
    public DraftFile(Path target) throws IOException {
        this.target = target.toAbsolutePath();
        String prefix = "." + this.target.getFileName() + ".mullion-draft-";
        this.path = this.target.resolveSibling(prefix + UUID.randomUUID());
        try (Stream<Path> siblings = Files.list(Objects.requireNonNull(path.getParent()))) {
            for (Path old : siblings.filter(
                            each -> String.valueOf(each.getFileName()).startsWith(prefix))
                    .toList()) {
                if (Files.getLastModifiedTime(old)
                        .toInstant()
                        .isBefore(Instant.now().minus(ABANDONED))) {
                    MoreFiles.deleteRecursively(old, RecursiveDeleteOption.ALLOW_INSECURE);
                }
            }
        }
    }

    /** Where to write. Nothing is there yet. */
    public Path path() {
        return path;
    }

    /** A file that is replaced keeps its permissions. */
    public void commit() throws IOException {
        PosixFileAttributeView old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
        if (old != null && Files.exists(target)) {
            Files.setPosixFilePermissions(path, old.readAttributes().permissions());
        }
        Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(path);
    }
}
