package dev.mullion.connectors.file.table;

import com.google.common.io.ByteStreams;
import com.google.common.io.CountingInputStream;
import dev.mullion.connectors.config.FileConfig.Format;
import dev.mullion.connectors.file.format.KeyFolders;
import dev.mullion.connectors.file.format.RecordInput;
import dev.mullion.connectors.file.format.RecordReader;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;

/**
 * A file as it was at one moment. Reading it gives those bytes, even if more have been appended since, or fails.
 *
 * @param tail a checksum of its last bytes, which tells a file that has grown from one that was written anew
 */
public record StoredFile(
        Path path, String label, Format format, List<KeyFolders.Value> folders, long size, FileTime modified, long tail)
        implements RecordInput {
    private static final int TAIL_BYTES = 4096;

    public static StoredFile at(Path path, String label, Format format, List<KeyFolders.Value> folders) {
        try {
            BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
            if (!now.isRegularFile()) {
                throw new IOException("it is not a regular file");
            }
            return new StoredFile(
                    path, label, format, folders, now.size(), now.lastModifiedTime(), tail(path, now.size()));
        } catch (IOException failure) {
            throw RecordReader.unreadable(label, failure);
        }
    }

    @Override
    public InputStream open() throws IOException {
        return open(0, size);
    }

    @Override
    public Optional<Path> wholeFile() {
        return Optional.of(path);
    }

    /** The bytes from one offset up to another. */
    public InputStream open(long from, long to) throws IOException {
        StoredFile now = at(path, label, format, folders);
        if (!now.equals(this) && (now.size < size || tail(path, size) != tail)) {
            throw changed();
        }
        InputStream file = Files.newInputStream(path);
        try {
            file.skipNBytes(from);
        } catch (IOException failure) {
            file.close();
            throw failure;
        }
        CountingInputStream counted = new CountingInputStream(ByteStreams.limit(file, to - from));
        return new FilterInputStream(counted) {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                int count = counted.read(target, offset, length);
                if (count < 0 && counted.getCount() < to - from) {
                    throw changed();
                }
                return count;
            }
        };
    }

    /** Differs whenever {@link #isUnchanged} would say no. */
    public String stamp() {
        return size + "/" + modified + "/" + tail;
    }

    boolean isUnchanged() {
        return at(path, label, format, folders).equals(this);
    }

    /** Fails unless the file is as it was. */
    public void checkUnchanged() {
        if (!isUnchanged()) {
            throw changed();
        }
    }

    /** Whether it was written so lately that its writer may not be done, or may write again within one clock tick. */
    public boolean isFresh(Duration within) {
        return Duration.between(modified.toInstant(), Instant.now()).abs().compareTo(within) < 0;
    }

    private MullionException changed() {
        return ErrorCode.SOURCE_FAILED.error(label + " changed while the query ran; run it again");
    }

    private static long tail(Path path, long size) throws IOException {
        try (InputStream file = Files.newInputStream(path)) {
            file.skipNBytes(Math.max(0, size - TAIL_BYTES));
            CRC32 sum = new CRC32();
            sum.update(file.readNBytes((int) Math.min(size, TAIL_BYTES)));
            return sum.getValue();
        }
    }
}
