package dev.mullion.engine.batch;

import dev.mullion.engine.value.TimeCounts;
import dev.mullion.plan.type.Carrier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, held in typed columns of primitives. As an object, a value is null or of the Java class that its column's {@link Carrier} names.
 * One thread fills a batch, row by row; once handed on, it is only read.
 */
public final class Batch {
    /** The size of a DuckDB vector, so a batch crosses into the executor in one call. */
    public static final int MAX_ROWS = 2048;

    /** The size of a stream's first few batches, where it pays to have a client begin on them sooner. */
    public static final int EARLY_ROWS = 1024;

    /** The most digits of a decimal that always fit a word. */
    public static final int WORD_DIGITS = 18;

    /** Wide rows end a batch early, so that a queue of batches has a bound in bytes too. */
    static final long MAX_BYTES = 1 << 20;

    private static final int CELL_BYTES = 16;

    private final Vector[] columns;
    private int size;
    private long bytes;

    public Batch(List<RelDataType> types) {
        columns = new Vector[types.size()];
        Arrays.setAll(columns, column -> new Vector(types.get(column)));
    }

    private Batch(Vector[] columns, int size, long bytes) {
        this.columns = columns;
        this.size = size;
        this.bytes = bytes;
    }

    public int width() {
        return columns.length;
    }

    public RelDataType type(int column) {
        return columns[column].type;
    }

    public List<RelDataType> types() {
        return Stream.of(columns).map(column -> column.type).toList();
    }

    public int size() {
        return size;
    }

    /** About how much memory its values take. */
    public long bytes() {
        return bytes;
    }

    public boolean isFull() {
        return size == MAX_ROWS || bytes >= MAX_BYTES;
    }

    public @Nullable Object get(int row, int column) {
        return columns[column].get(row);
    }

    public boolean isNull(int row, int column) {
        return !columns[column].has(row);
    }

    /** The high word of an unscaled decimal that is not NULL, whose low one {@link #getLong} gives. */
    public long getHighWord(int row, int column) {
        return columns[column].highWord(row);
    }

    /** Whether the value is plainly the same as the one above it. False does not mean that they differ. */
    public boolean repeats(int row, int column) {
        return row > 0 && columns[column].areSame(row - 1, row);
    }

    /** The length in bytes of text that is not NULL. */
    public int utf8Length(int row, int column) {
        return columns[column].length(row);
    }

    /** Copies text that is not NULL. */
    public void copyUtf8(int row, int column, byte[] target, int at) {
        Vector vector = columns[column];
        System.arraycopy(vector.bytes, vector.start(row), target, at, vector.length(row));
    }

    /** A value that is not NULL, as {@link #setLong} takes it; of a decimal, the low word of its unscaled value. */
    public long getLong(int row, int column) {
        return columns[column].words[row];
    }

    /** A REAL or a DOUBLE that is not NULL. */
    public double getDouble(int row, int column) {
        return Double.longBitsToDouble(getLong(row, column));
    }

    /** Some of the columns, which are shared and not copied. */
    public Batch pick(List<Integer> chosen) {
        return new Batch(chosen.stream().map(column -> columns[column]).toArray(Vector[]::new), size, bytes);
    }

    /** These columns and then those of a batch of as many rows, all shared. */
    public Batch beside(Batch other) {
        return new Batch(
                Stream.concat(Stream.of(columns), Stream.of(other.columns)).toArray(Vector[]::new),
                size,
                bytes + other.bytes);
    }

    /** The rows from one index up to another. */
    public Batch slice(int from, int to) {
        return to - from == size ? this : copied(IntStream.range(from, to));
    }

    /** The rows at the chosen indexes. */
    public Batch rows(BitSet chosen) {
        return copied(chosen.stream());
    }

    private Batch copied(IntStream rows) {
        Batch part = new Batch(types());
        rows.forEach(row -> {
            part.addRow();
            for (int column = 0; column < columns.length; column++) {
                part.copy(column, this, row, column);
            }
        });
        return part;
    }

    public List<@Nullable Object> row(int row) {
        List<@Nullable Object> values = new ArrayList<>(columns.length);
        for (int column = 0; column < columns.length; column++) {
            values.add(get(row, column));
        }
        return values;
    }

    /** Adds a row of NULLs, for {@link #set} and its like to fill. */
    public void addRow() {
        size++;
        bytes += (long) CELL_BYTES * columns.length;
    }

    /** Sets a value in the last row. */
    public void set(int column, @Nullable Object value) {
        Vector vector = columns[column];
        int before = vector.bytesUsed;
        vector.set(size - 1, value);
        bytes += vector.bytesUsed - before;
    }

    /** Sets an integer, a boolean as 0 or 1, or a date or time as its {@link TimeCounts count}. */
    public void setLong(int column, long value) {
        columns[column].setWord(size - 1, value);
    }

    /** Sets a DOUBLE or a REAL. */
    public void setDouble(int column, double value) {
        setLong(column, Double.doubleToRawLongBits(value));
    }

    /** Sets a decimal that fits its type, by the two words of its unscaled value at the type's scale. */
    public void setDecimal(int column, long high, long low) {
        columns[column].setDecimal(size - 1, high, low);
    }

    /** Sets text to a copy of valid UTF-8. */
    public void setUtf8(int column, byte[] utf8, int start, int length) {
        columns[column].setBytes(size - 1, utf8, start, length);
        bytes += length;
    }

    /** Sets a value to one of another batch. */
    public void copy(int column, Batch from, int fromRow, int fromColumn) {
        Vector vector = columns[column];
        int before = vector.bytesUsed;
        vector.copy(size - 1, from.columns[fromColumn], fromRow);
        bytes += vector.bytesUsed - before;
    }

    public void add(List<@Nullable Object> row) {
        addRow();
        for (int column = 0; column < columns.length; column++) {
            set(column, row.get(column));
        }
    }

    /** The values, for {@link #decode} in the same process. */
    public ByteBuffer encode() {
        ByteBuffer out = ByteBuffer.allocate(Integer.BYTES
                        + Long.BYTES
                        + Stream.of(columns)
                                .mapToInt(column -> column.writtenSize(size))
                                .sum())
                .putInt(size)
                .putLong(bytes);
        Stream.of(columns).forEach(column -> column.write(out, size));
        return out.flip();
    }

    public static Batch decode(List<RelDataType> types, ByteBuffer encoded) {
        Batch batch = new Batch(types);
        batch.size = encoded.getInt();
        batch.bytes = encoded.getLong();
        Stream.of(batch.columns).forEach(column -> column.read(encoded));
        return batch;
    }

    /** A column's own arrays, for copying it in bulk. They may be longer than the batch, and must not be changed. */
    public Memory memory(int column) {
        Vector vector = columns[column];
        return new Memory(vector.present, vector.words, vector.highWords, vector.bytes, vector.bytesUsed);
    }

    /** A bit for each value that is not NULL; the words that {@link #getLong} gives; and the bytes of all text in a row. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Memory(long[] present, long[] words, long[] highWords, byte[] bytes, int bytesUsed) {}
}
