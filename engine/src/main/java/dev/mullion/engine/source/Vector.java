package dev.mullion.engine.source;

import dev.mullion.dialects.type.Kind;
import dev.mullion.dialects.type.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * One column of a {@link Batch}. A value is held as an object if it was given as one, and else as a word:
 *
 * <ul>
 *   <li>a boolean as 0 or 1, an integer as itself, a date or time as its {@link Counts count};
 *   <li>a REAL or DOUBLE as the bits of a double;
 *   <li>a decimal as the low word of its unscaled value, with a high word beside it if the type has over 18 digits;
 *   <li>text as the length of its UTF-8 bytes, with their start in the high half.
 * </ul>
 */
final class Vector {
    private static final long[] NO_WORDS = {};
    private static final byte[] NO_BYTES = {};
    private static final Object[] NO_OBJECTS = {};
    private static final int FIRST_CAPACITY = 32;

    final Kind kind;
    final int scale;
    private final boolean wide;

    // Each grows as far as it is used. Bridge copies them in bulk.
    long[] present = NO_WORDS;
    long[] words = NO_WORDS;
    long[] highWords = NO_WORDS;
    byte[] utf8 = NO_BYTES;
    int utf8Length;

    @Nullable
    Object[] objects = NO_OBJECTS;

    Vector(RelDataType type) {
        kind = Kind.of(type);
        scale = Types.scale(type);
        wide = kind == Kind.DECIMAL && type.getPrecision() > Batch.WORD_DIGITS;
    }

    boolean hasWord(int row) {
        return row < words.length && (present[row >>> 6] & (1L << row)) != 0;
    }

    /** Whether the value is held as a word, with no need of a high one. */
    boolean isOneWord(int row) {
        return hasWord(row) && (!wide || highWords[row] == words[row] >> 63);
    }

    /** Whether two values are both held as one word, and are the same to the bit or byte. */
    boolean areSameWords(int one, int other) {
        if (!isOneWord(one) || !isOneWord(other)) {
            return false;
        }
        if (kind != Kind.TEXT) {
            return words[one] == words[other];
        }
        int start = (int) (words[one] >>> 32);
        int otherStart = (int) (words[other] >>> 32);
        return Arrays.equals(utf8, start, start + (int) words[one], utf8, otherStart, otherStart + (int) words[other]);
    }

    @Nullable
    Object object(int row) {
        return row < objects.length ? objects[row] : null;
    }

    @Nullable
    Object get(int row) {
        if (!hasWord(row)) {
            return object(row);
        }
        long word = words[row];
        return switch (kind) {
            case BOOLEAN -> word != 0;
            case INTEGER -> (int) word;
            case BIGINT -> word;
            case DECIMAL -> decimal(wide ? highWords[row] : word >> 63, word);
            case REAL -> (float) Double.longBitsToDouble(word);
            case DOUBLE -> Double.longBitsToDouble(word);
            case TEXT -> new String(utf8, (int) (word >>> 32), (int) word, StandardCharsets.UTF_8);
            case BINARY -> throw new IllegalStateException("bytes are held as objects");
            case DATE -> Counts.date(word);
            case TIME -> Counts.time(word);
            case TIMESTAMP -> Counts.timestamp(word);
            case INSTANT -> Counts.instant(word);
        };
    }

    void setObject(int row, @Nullable Object value) {
        if (row >= objects.length) {
            objects = Arrays.copyOf(objects, capacityFor(row));
        }
        objects[row] = value;
    }

    void setWord(int row, long word) {
        if (row >= words.length) {
            grow(capacityFor(row));
        }
        words[row] = word;
        present[row >>> 6] |= 1L << row;
    }

    void setDecimal(int row, long high, long low) {
        setWord(row, low);
        if (wide) {
            highWords[row] = high;
        }
    }

    void setUtf8(int row, byte[] bytes, int start, int length) {
        if (length > utf8.length - utf8Length) {
            // Past the first rows, their average tells about how much the whole batch needs.
            long needed = (long) utf8Length + length;
            long likely = row < FIRST_CAPACITY ? 0 : Math.min(needed * Batch.MAX_ROWS / row, Batch.MAX_BYTES);
            utf8 = Arrays.copyOf(utf8, Math.toIntExact(Math.max(needed, Math.max(likely, 2L * utf8Length))));
        }
        System.arraycopy(bytes, start, utf8, utf8Length, length);
        setWord(row, (long) utf8Length << 32 | length);
        utf8Length += length;
    }

    private BigDecimal decimal(long high, long low) {
        if (high == low >> 63) {
            return BigDecimal.valueOf(low, scale);
        }
        byte[] bytes =
                ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array();
        return new BigDecimal(new BigInteger(bytes), scale);
    }

    private void grow(int capacity) {
        words = Arrays.copyOf(words, capacity);
        present = Arrays.copyOf(present, (capacity + 63) >>> 6);
        if (wide) {
            highWords = Arrays.copyOf(highWords, capacity);
        }
    }

    private static int capacityFor(int row) {
        return row < FIRST_CAPACITY ? FIRST_CAPACITY : Batch.MAX_ROWS;
    }
}
