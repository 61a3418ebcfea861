package dev.mullion.server.observe;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A file that only its owner reads, and that moves to {@code .1}, {@code .2} and so on when full. For one thread. */
final class LogFile implements Closeable {
    private final Path path;
    private final long maxBytes;
    private final int keep;
    private @Nullable FileChannel channel;

    LogFile(Path path, long maxBytes, int keep) {
        this.path = path.toAbsolutePath();
        this.maxBytes = maxBytes;
        this.keep = keep;
    }

    void append(byte[] line) throws IOException {
        // Another program may have moved it away.
        if (!Files.exists(path)) {
            close();
        }
        long size = open().size();
        if (size > 0 && size + line.length > maxBytes) {
            rotate();
        }
        ByteBuffer bytes = ByteBuffer.wrap(line);
        while (bytes.hasRemaining()) {
            open().write(bytes);
        }
    }

    @Override
    public void close() throws IOException {
        FileChannel open = channel;
        channel = null;
        if (open != null) {
            open.close();
        }
    }

    private FileChannel open() throws IOException {
        if (channel == null) {
            Files.createDirectories(Objects.requireNonNullElse(path.getParent(), path));
            FileAttribute<?>[] ownerOnly =
                    path.getFileSystem().supportedFileAttributeViews().contains("posix")
                            ? new FileAttribute<?>[] {
                                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
                            }
                            : new FileAttribute<?>[0];
            channel = FileChannel.open(path, Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND), ownerOnly);
        }
        return channel;
    }

    private void rotate() throws IOException {
        close();
        Files.deleteIfExists(older(keep));
        for (int age = keep - 1; age >= 0; age--) {
            if (Files.exists(older(age))) {
                Files.move(older(age), older(age + 1), StandardCopyOption.ATOMIC_MOVE);
            }
        }
    }

    private Path older(int age) {
        return age == 0 ? path : path.resolveSibling(path.getFileName() + "." + age);
    }
}
