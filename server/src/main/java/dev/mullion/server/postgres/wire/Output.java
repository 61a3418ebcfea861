package dev.mullion.server.postgres.wire;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.error.ErrorCode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Bytes on their way to a client. A message that is begun and not ended is never sent. */
public final class Output {
    private static final int USUAL_BYTES = 1_024;
    private static final int LONG_DIGITS = 19;

    private byte[] bytes = new byte[USUAL_BYTES];
    private int size;

    /** Where the last whole message ends. */
    private int whole;

    public Output begin(char type) {
        size = whole;
        return put(type).int32(0);
    }

    public void end() {
        setInt32(whole + 1, size - whole - 1);
        whole = size;
    }

    /** The one byte that answers a request for encryption. */
    public void answer(char letter) {
        put(letter);
        whole = size;
    }

    /** The whole messages, which are valid until more is written, and are not given again. */
    public ByteBuffer take() {
        ByteBuffer taken = ByteBuffer.wrap(bytes, 0, whole);
        whole = 0;
        size = 0;
        return taken;
    }

    /** Gives back the memory that a large result took, once all of it has been taken. */
    public void shrink() {
        if (size == 0 && bytes.length > 8 * USUAL_BYTES) {
            bytes = new byte[USUAL_BYTES];
        }
    }

    public int size() {
        return size;
    }

    public Output put(int oneByte) {
        room(1);
        bytes[size++] = (byte) oneByte;
        return this;
    }

    public Output put(byte[] more) {
        room(more.length);
        System.arraycopy(more, 0, bytes, size, more.length);
        size += more.length;
        return this;
    }

    public Output int16(int number) {
        return put(number >> 8).put(number);
    }

    public Output int32(int number) {
        room(Integer.BYTES);
        setInt32(size, number);
        size += Integer.BYTES;
        return this;
    }

    public Output int64(long number) {
        return int32((int) (number >> 32)).int32((int) number);
    }

    public Output text(String text) {
        return put(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Text and the zero byte that ends it. A zero within would end it early, and the rest would pass for other fields. */
    public Output field(String text) {
        return text(text.replace("\0", "\\0")).put(0);
    }

    /** A number that is not negative, with zeros before it up to the width. */
    Output digits(long number, int width) {
        int length = 1;
        for (long bound = 10; length < LONG_DIGITS && number >= bound; bound *= 10) {
            length++;
        }
        length = Math.max(length, width);
        room(length);
        long rest = number;
        for (int at = size + length - 1; at >= size; at--) {
            bytes[at] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        size += length;
        return this;
    }

    /** A batch's text that is not NULL. */
    void utf8(Batch batch, int row, int column) {
        int length = batch.utf8Length(row, column);
        room(length);
        batch.copyUtf8(row, column, bytes, size);
        size += length;
        requireNoZero(size - length, column);
    }

    /** Checks what was written for a column from that size on. */
    void requireNoZero(int start, int column) {
        for (int at = start; at < size; at++) {
            if (bytes[at] == 0) {
                throw ErrorCode.INVALID_VALUE.error(
                        "column " + (column + 1)
                                + " has text with the character U+0000, at which PostgreSQL's clients would cut it short; select it through REPLACE(x, CHR(0), '')");
            }
        }
    }

    /** A value after its length, or the length that stands for NULL. */
    void value(CellWriter writer, Batch batch, int row, int column) {
        int start = size;
        int32(-1);
        if (!batch.isNull(row, column)) {
            writer.write(batch, row, column, this);
            setInt32(start, size - start - Integer.BYTES);
        }
    }

    /** Takes back what was written from that size on. */
    byte[] cut(int start) {
        byte[] tail = Arrays.copyOfRange(bytes, start, size);
        size = start;
        return tail;
    }

    private void setInt32(int at, int number) {
        bytes[at] = (byte) (number >> 24);
        bytes[at + 1] = (byte) (number >> 16);
        bytes[at + 2] = (byte) (number >> 8);
        bytes[at + 3] = (byte) number;
    }

    private void room(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), 2 * size));
        }
    }
}
