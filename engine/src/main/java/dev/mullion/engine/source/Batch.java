package dev.mullion.engine.source;

import dev.mullion.dialects.type.Kind;
import dev.mullion.dialects.type.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, held by column. A value is null or of the Java class that its column's {@link Kind} names. A batch that
 * knows its types also takes values as primitives, and makes objects of those only when asked. One thread fills a
 * batch, setting each value at most once; once handed on, it is only read.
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

    /** A batch that takes values only as objects. */
    public Batch(int width) {
        this(Collections.nCopies(width, Types.BINARY));
    }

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
        return !columns[column].hasWord(row) && columns[column].object(row) == null;
    }

    /** Whether the value can be had without making an object: by {@link #getLong}, {@link #getDouble} or as UTF-8. */
    public boolean isPrimitive(int row, int column) {
        return columns[column].isOneWord(row);
    }

    /** Whether the value is plainly the same as the one above it. False does not mean that they differ. */
    public boolean repeats(int row, int column) {
        return row > 0 && columns[column].areSameWords(row - 1, row);
    }

    /** The kind of the column's {@linkplain #isPrimitive primitive} values. */
    public Kind kind(int column) {
        return columns[column].kind;
    }

    /** The scale of the column's {@linkplain #isPrimitive primitive} decimals. */
    public int scale(int column) {
        return columns[column].scale;
    }

    /** The length in bytes of {@linkplain #isPrimitive primitive} text. */
    public int utf8Length(int row, int column) {
        return (int) columns[column].words[row];
    }

    /** Copies {@linkplain #isPrimitive primitive} text. */
    public void copyUtf8(int row, int column, byte[] target, int at) {
        long word = columns[column].words[row];
        System.arraycopy(columns[column].utf8, (int) (word >>> 32), target, at, (int) word);
    }

    /** An INTEGER or a BIGINT that is not NULL, a primitive decimal unscaled, or what {@link #setLong} was given. */
    public long getLong(int row, int column) {
        Vector vector = columns[column];
        return vector.hasWord(row)
                ? vector.words[row]
                : ((Number) Objects.requireNonNull(vector.object(row))).longValue();
    }

    /** A REAL or a DOUBLE that is not NULL. */
    public double getDouble(int row, int column) {
        Vector vector = columns[column];
        return vector.hasWord(row)
                ? Double.longBitsToDouble(vector.words[row])
                : ((Number) Objects.requireNonNull(vector.object(row))).doubleValue();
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
        if (to - from == size) {
            return this;
        }
        Batch part = new Batch(columns.length);
        IntStream.range(from, to).forEach(row -> part.add(row(row)));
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
        columns[column].setObject(size - 1, value);
        if (value instanceof String text) {
            bytes += text.length();
        } else if (value instanceof byte[] binary) {
            bytes += binary.length;
        }
    }

    /** Sets an integer, a boolean as 0 or 1, or a date or time as its {@link Counts count}. */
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
        columns[column].setUtf8(size - 1, utf8, start, length);
        bytes += length;
    }

    /** Sets a value to one of another batch, as a primitive if it is one there and both columns hold it alike. */
    public void copy(int column, Batch from, int fromRow, int fromColumn) {
        Vector source = from.columns[fromColumn];
        Vector target = columns[column];
        if (!source.isOneWord(fromRow) || source.kind != target.kind || source.scale != target.scale) {
            set(column, source.get(fromRow));
            return;
        }
        long word = source.words[fromRow];
        if (target.kind == Kind.TEXT) {
            setUtf8(column, source.utf8, (int) (word >>> 32), (int) word);
        } else if (target.kind == Kind.DECIMAL) {
            setDecimal(column, word >> 63, word);
        } else {
            setLong(column, word);
        }
    }

    public void add(List<@Nullable Object> row) {
        addRow();
        for (int column = 0; column < columns.length; column++) {
            set(column, row.get(column));
        }
    }

    Vector vector(int column) {
        return columns[column];
    }
}
