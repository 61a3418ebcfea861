package dev.mullion.engine.execute;

import com.google.common.collect.Iterators;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.source.Batch;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A queue of batches in a file that only this object can open, made when the first is added. Not thread-safe. */
final class BatchFile implements AutoCloseable {
    private record Entry(long start, int bytes, int rows, int width) {}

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
        ByteBuffer bytes = ByteBuffer.wrap(encode(batch));
        Entry entry = new Entry(size, bytes.remaining(), batch.size(), batch.width());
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
                throw new MullionException(
                        ErrorCode.LIMIT_EXCEEDED, "the running queries need more disk than limits.spill");
            }
        } catch (IOException failure) {
            throw new MullionException(
                    ErrorCode.SOURCE_FAILED, "the engine could not write a file of rows: " + failure, null, failure);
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
            return decode(bytes.array(), entry);
        } catch (IOException | ClassNotFoundException failure) {
            throw new MullionException(
                    ErrorCode.SOURCE_FAILED,
                    "the engine could not read back a file of rows: " + failure,
                    null,
                    failure);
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

    private static byte[] encode(Batch batch) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream values = new ObjectOutputStream(bytes)) {
            for (int row = 0; row < batch.size(); row++) {
                for (int column = 0; column < batch.width(); column++) {
                    values.writeUnshared(batch.get(row, column));
                }
            }
        }
        return bytes.toByteArray();
    }

    private static Batch decode(byte[] bytes, Entry entry) throws IOException, ClassNotFoundException {
        Batch batch = new Batch(entry.width());
        try (ObjectInputStream values = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            for (int row = 0; row < entry.rows(); row++) {
                batch.addRow();
                for (int column = 0; column < entry.width(); column++) {
                    batch.set(column, values.readObject());
                }
            }
        }
        return batch;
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
