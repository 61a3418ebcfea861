package dev.mullion.engine.store;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/** Keeps every other engine out of a data folder. The system gives the lock back however the process ends. */
final class FolderLock implements AutoCloseable {
    /** Closing any channel of a file drops all of a process's locks on it, so a second one must not be opened. */
    private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private FolderLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    static FolderLock take(Path folder) throws IOException {
        Path file = folder.toRealPath().resolve("store.lock");
        if (!HELD_HERE.add(file)) {
            throw inUse(folder, "another engine in this process");
        }
        try {
            FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                channel.close();
                throw inUse(folder, ("process " + Files.readString(file)).strip());
            }
            sign(channel);
            return new FolderLock(file, channel);
        } catch (IOException | RuntimeException failure) {
            HELD_HERE.remove(file);
            throw failure;
        }
    }

    @Override
    public void close() throws IOException {
        try {
            channel.close();
        } finally {
            HELD_HERE.remove(file);
        }
    }

    private static void sign(FileChannel channel) {
        byte[] id = Long.toString(ProcessHandle.current().pid()).getBytes(StandardCharsets.UTF_8);
        try {
            channel.truncate(0).write(ByteBuffer.wrap(id));
        } catch (IOException full) {
            // The id is only for another process's message, and a store on a full disk can still be read.
            LoggerFactory.getLogger(FolderLock.class).debug("Could not write the process id", full);
        }
    }

    private static MullionException inUse(Path folder, String holder) {
        return ErrorCode.STORE_IN_USE.error("the store in " + folder + " is in use by " + holder
                + "; send the statement to that server with --url, or set another data_dir");
    }
}
