package dev.mullion.engine.run;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A folder of one executor's own. A lock in it, which dies with the process, tells a later one whether to clear it. */
final class SpillFolder implements AutoCloseable {
    static final String PREFIX = "mullion-spill-";

    private static final Logger LOG = LoggerFactory.getLogger(SpillFolder.class);
    private static final String LOCK = "lock";

    /** Closing any channel to a file ends the process's lock on it, so these are never looked into. */
    private static final Set<Path> OWN = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel lock;

    SpillFolder(Path parent) throws IOException {
        path = Files.createTempDirectory(Files.createDirectories(parent), PREFIX);
        OWN.add(path.getFileName());
        // It gets its name only once it is held.
        Path draft = path.resolve(LOCK + ".new");
        lock = FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        lock.lock();
        Files.move(draft, path.resolve(LOCK));
    }

    /** Removes the folders there whose processes are gone. */
    static void clearDead(Path parent) {
        if (!Files.isDirectory(parent)) {
            return;
        }
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, PREFIX + "*")) {
            for (Path folder : folders) {
                if (!OWN.contains(folder.getFileName()) && Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
                    clearIfDead(folder);
                }
            }
        } catch (IOException | DirectoryIteratorException failure) {
            LOG.warn("Could not look for what earlier processes left in {}: {}", parent, failure.toString());
        }
    }

    private static synchronized void clearIfDead(Path folder) {
        try (FileChannel channel =
                FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
            if (channel.tryLock() != null) {
                MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException notOurs) {
            LOG.debug("Left {} alone", folder, notOurs);
        }
    }

    Path path() {
        return path;
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            if (Files.exists(path)) {
                MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } finally {
            OWN.remove(path.getFileName());
        }
    }
}
