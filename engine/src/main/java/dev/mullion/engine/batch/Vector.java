package dev.mullion.engine.batch;

import dev.mullion.engine.value.Decimals;
import dev.mullion.engine.value.TimeCounts;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * One column of a {@link Batch}. Each value is a word:
 *
 * <ul>
 *   <li>a boolean as 0 or 1, an integer as itself, a date or time as its {@link TimeCounts count};
 *   <li>a REAL or DOUBLE as the bits of a double;
 *   <li>a decimal as the low word of its unscaled value, with a high word beside it if the type has over 18 digits;
 *   <li>text, as UTF-8, and binary data as the length of their bytes, with their start in the high half.
 * </ul>
 */
final class Vector {
    private static final long[] NO_WORDS = {};
    private static final byte[] NO_BYTES = {};
    private static final int FIRST_CAPACITY = 32;

    final RelDataType type;
    final Carrier carrier;
    final int scale;
    private final boolean wide;

    // Each grows as far as it is used. Bridge copies them in bulk.
    long[] present = NO_WORDS;
    long[] words = NO_WORDS;
    long[] highWords = NO_WORDS;
    byte[] bytes = NO_BYTES;
    int bytesUsed;

    Vector(RelDataType type) {
        this.type = type;
        carrier = Carrier.of(type);
        scale = Types.scale(type);
        wide = carrier == Carrier.DECIMAL && type.getPrecision() > Batch.WORD_DIGITS;
    }

    boolean has(int row) {
        return row < words.length && (present[row >>> 6] & (1L << row)) != 0;
    }

    long highWord(int row) {
        return wide ? highWords[row] : words[row] >> 63;
    }

    /** Whether neither of two values is NULL, and they are the same to the bit. */
    boolean areSame(int one, int other) {
        if (!has(one) || !has(other)) {
            return false;
        }
        return holdsBytes()
                ? Arrays.equals(
                        bytes, start(one), start(one) + length(one), bytes, start(other), start(other) + length(other))
                : words[one] == words[other] && highWord(one) == highWord(other);
    }

    @Nullable
    public Object get(int row) {
        if (!has(row)) {
            return null;
        }
        long word = words[row];
        return switch (carrier) {
            case BOOLEAN -> word != 0;
            case INTEGER -> (int) word;
            case BIGINT -> word;
            case DECIMAL -> Decimals.of(highWord(row), word, scale);
            case REAL -> (float) Double.longBitsToDouble(word);
            case DOUBLE -> Double.longBitsToDouble(word);
            case TEXT -> new String(bytes, start(row), length(row), StandardCharsets.UTF_8);
            case BINARY -> Arrays.copyOfRange(bytes, start(row), start(row) + length(row));
            case DATE -> TimeCounts.date(word);
            case TIME -> TimeCounts.time(word);
            case TIMESTAMP -> TimeCounts.timestamp(word);
            case INSTANT -> TimeCounts.instant(word);
        };
    }

    /** Sets the last row, in place of any value that it has. */
    void set(int row, @Nullable Object value) {
        if (has(row)) {
            present[row >>> 6] &= ~(1L << row);
            bytesUsed = holdsBytes() ? start(row) : 0;
        }
        if (value == null) {
            return;
        }
        switch (carrier) {
            case BOOLEAN -> setWord(row, (Boolean) value ? 1 : 0);
            case INTEGER -> setWord(row, (Integer) value);
            case BIGINT -> setWord(row, (Long) value);
            case DECIMAL -> setDecimal(row, (BigDecimal) value);
            case REAL -> setWord(row, Double.doubleToRawLongBits((Float) value));
            case DOUBLE -> setWord(row, Double.doubleToRawLongBits((Double) value));
            case TEXT -> setBytes(row, ((String) value).getBytes(StandardCharsets.UTF_8));
            case BINARY -> setBytes(row, (byte[]) value);
            case DATE, TIME, TIMESTAMP, INSTANT ->
                setWord(row, TimeCounts.of(carrier.javaClass().cast(value)));
        }
    }

    void copy(int row, Vector from, int fromRow) {
        if (from.carrier != carrier || from.scale != scale) {
            set(row, from.get(fromRow));
        } else if (from.has(fromRow) && holdsBytes()) {
            setBytes(row, from.bytes, from.start(fromRow), from.length(fromRow));
        } else if (from.has(fromRow)) {
            setDecimal(row, from.highWord(fromRow), from.words[fromRow]);
        }
    }

    void setWord(int row, long word) {
        if (row >= words.length) {
            grow(row < FIRST_CAPACITY ? FIRST_CAPACITY : Batch.MAX_ROWS);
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

    void setBytes(int row, byte[] source, int start, int length) {
        if (length > bytes.length - bytesUsed) {
            // Past the first rows, their average tells about how much the whole batch needs.
            long needed = (long) bytesUsed + length;
            long likely = row < FIRST_CAPACITY ? 0 : Math.min(needed * Batch.MAX_ROWS / row, Batch.MAX_BYTES);
            bytes = Arrays.copyOf(bytes, Math.toIntExact(Math.max(needed, Math.max(likely, 2L * bytesUsed))));
        }
        System.arraycopy(source, start, bytes, bytesUsed, length);
        setWord(row, (long) bytesUsed << 32 | length);
        bytesUsed += length;
    }

    int start(int row) {
        return (int) (words[row] >>> 32);
    }

    int length(int row) {
        return (int) words[row];
    }

    /** The most bytes that {@link #write} takes. */
    int writtenSize(int rows) {
        return 2 * Integer.BYTES + Long.BYTES * (present.length + 2 * rows) + bytesUsed;
    }

    void write(ByteBuffer out, int rows) {
        int used = Math.min(rows, words.length);
        out.putInt(used).putInt(bytesUsed).put(bytes, 0, bytesUsed);
        LongBuffer longs = out.asLongBuffer()
                .put(words, 0, used)
                .put(present, 0, (used + 63) >>> 6)
                .put(highWords, 0, wide ? used : 0);
        out.position(out.position() + longs.position() * Long.BYTES);
    }

    void read(ByteBuffer in) {
        grow(in.getInt());
        bytesUsed = in.getInt();
        bytes = new byte[bytesUsed];
        LongBuffer longs = in.get(bytes).asLongBuffer().get(words).get(present).get(highWords);
        in.position(in.position() + longs.position() * Long.BYTES);
    }

    private boolean holdsBytes() {
        return carrier == Carrier.TEXT || carrier == Carrier.BINARY;
    }

    private void setBytes(int row, byte[] whole) {
        setBytes(row, whole, 0, whole.length);
    }

    private void setDecimal(int row, BigDecimal value) {
        BigDecimal unscaled = value.scaleByPowerOfTen(scale).setScale(0, RoundingMode.UNNECESSARY);
        if (unscaled.precision() > type.getPrecision()) {
            throw Decimals.overflow(value.toPlainString(), type);
        }
        if (unscaled.precision() <= Batch.WORD_DIGITS) {
            setDecimal(row, unscaled.signum() >> 1, unscaled.longValue());
        } else {
            BigInteger digits = unscaled.unscaledValue();
            setDecimal(row, digits.shiftRight(Long.SIZE).longValue(), digits.longValue());
        }
    }

    private void grow(int capacity) {
        words = Arrays.copyOf(words, capacity);
        present = Arrays.copyOf(present, (capacity + 63) >>> 6);
        if (wide) {
            highWords = Arrays.copyOf(highWords, capacity);
        }
    }
}
