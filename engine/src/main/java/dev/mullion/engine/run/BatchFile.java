package dev.mullion.engine.run;

import com.google.common.collect.Iterators;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.error.ErrorCode;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A queue of batches in a file that only this object can open, made when the first is added. Not thread-safe. */
final class BatchFile implements AutoCloseable {
    private record Entry(long start, int bytes, List<RelDataType> types) {}

    private final SpillSpace space;
    private final AtomicLong usedByAll;
    private final Deque<Entry> entries = new ArrayDeque<>(0);
    private @Nullable FileChannel channel;
    private long size;

    BatchFile(SpillSpace space, AtomicLong usedByAll) {
        this.space = space;
        this.usedByAll = usedByAll;
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** False if there is no room for it. */
    boolean add(Batch batch) throws IOException {
        ByteBuffer bytes = batch.encode();
        Entry entry = new Entry(size, bytes.remaining(), batch.types());
        if (usedByAll.addAndGet(entry.bytes()) > space.bytes()) {
            usedByAll.addAndGet(-entry.bytes());
            return false;
        }
        size += entry.bytes();
        while (bytes.hasRemaining()) {
            channel().write(bytes, entry.start() + bytes.position());
        }
        entries.addLast(entry);
        return true;
    }

    /** The earliest batch. It stays if it cannot be read, so that no later call skips it. */
    Batch take() {
        Batch batch = read(entries.getFirst());
        entries.removeFirst();
        if (entries.isEmpty()) {
            close();
        }
        return batch;
    }

    /** As {@link #add}, for rows that can be kept nowhere else. */
    void require(Batch batch) {
        try {
            if (!add(batch)) {
                throw ErrorCode.LIMIT_EXCEEDED.error("the running queries need more disk than limits.spill");
            }
        } catch (IOException failure) {
            throw ErrorCode.SPILL_FAILED.causedBy(
                    failure, "the engine could not write to limits.spill_dir: " + failure);
        }
    }

    /** The batches, which stay. Once nothing more is added, several threads may each read their own. */
    Iterator<Batch> iterator() {
        return Iterators.transform(List.copyOf(entries).iterator(), this::read);
    }

    private Batch read(Entry entry) {
        ByteBuffer bytes = ByteBuffer.allocate(entry.bytes());
        try {
            while (bytes.hasRemaining()) {
                if (Objects.requireNonNull(channel).read(bytes, entry.start() + bytes.position()) < 0) {
                    throw new EOFException("it is too short");
                }
            }
            return Batch.decode(entry.types(), bytes.flip());
        } catch (IOException failure) {
            throw ErrorCode.SPILL_FAILED.causedBy(failure, "the engine could not read back a file of rows: " + failure);
        }
    }

    private FileChannel channel() throws IOException {
        if (channel == null) {
            channel = FileChannel.open(
                    Files.createTempFile(Files.createDirectories(space.parent()), "mullion-rows-", ""),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return channel;
    }

    /** Empties it and gives back its room. It may be used again. */
    @Override
    public void close() {
        entries.clear();
        usedByAll.addAndGet(-size);
        size = 0;
        FileChannel open = channel;
        channel = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (IOException failure) {
            LoggerFactory.getLogger(BatchFile.class).warn("Could not remove a file of rows", failure);
        }
    }
}
