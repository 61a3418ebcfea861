package dev.mullion.server.avatica;

import com.google.common.primitives.ImmutableIntArray;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/** Writes rows as the fields of a protobuf frame. The commonest kinds are written directly, without Avatica's builders. */
final class ProtobufRows {
    private static final int LONGEST_VARINT = 10;
    private static final long BILLION = 1_000_000_000;
    private static final int USUAL_CELL_BYTES = 14;
    private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);
    private static final byte[] NULL = built(null);

    private final byte[] digits = new byte["-0.".length() + Types.MAX_PRECISION];
    private byte[] bytes;
    private int size;

    private ProtobufRows(int capacity) {
        bytes = new byte[capacity];
    }

    /**
     * Writes a batch's first rows.
     *
     * @param encoders the wire's, one for each column
     */
    static FrameRows encode(
            Batch batch,
            int count,
            List<ResultColumn> columns,
            List<UnaryOperator<Object>> encoders,
            Serialization wire) {
        boolean[] asHeld = new boolean[columns.size()];
        Carrier[] carriers = new Carrier[asHeld.length];
        int[] scales = new int[asHeld.length];
        for (int column = 0; column < asHeld.length; column++) {
            asHeld[column] = !wire.sendsAsText(columns.get(column));
            carriers[column] = Carrier.of(batch.type(column));
            scales[column] = Types.scale(batch.type(column));
        }
        ProtobufRows out = new ProtobufRows(count * (2 + USUAL_CELL_BYTES * asHeld.length));
        ImmutableIntArray.Builder bounds = ImmutableIntArray.builder(count + 1).add(0);
        for (int row = 0; row < count; row++) {
            int start = out.begin(Common.Frame.ROWS_FIELD_NUMBER);
            for (int column = 0; column < asHeld.length; column++) {
                int cell = out.begin(Common.Row.VALUE_FIELD_NUMBER);
                int scalar = out.begin(Common.ColumnValue.SCALAR_VALUE_FIELD_NUMBER);
                if (!(asHeld[column]
                        && !batch.isNull(row, column)
                        && out.primitive(batch, row, column, carriers[column], scales[column]))) {
                    Object value = batch.get(row, column);
                    out.object(value == null ? null : encoders.get(column).apply(value));
                }
                out.end(scalar);
                out.end(cell);
            }
            out.end(start);
            bounds.add(out.size);
        }
        return new FrameRows.Fields(UnsafeByteOperations.unsafeWrap(out.bytes, 0, out.size), bounds.build());
    }

    /** Writes a value as {@link #object} would, without making one. False, with nothing written, if it cannot. */
    private boolean primitive(Batch batch, int row, int column, Carrier carrier, int scale) {
        long word = batch.getLong(row, column);
        switch (carrier) {
            case INTEGER -> whole(Common.Rep.INTEGER, word);
            case BIGINT -> whole(Common.Rep.LONG, word);
            case DOUBLE -> floating(batch.getDouble(row, column));
            case DECIMAL -> decimal(batch.getHighWord(row, column), word, scale);
            case TEXT -> {
                int length = batch.utf8Length(row, column);
                int at = textOfLength(Common.Rep.STRING, length);
                batch.copyUtf8(row, column, bytes, at);
            }
            case DATE -> {
                if (!Serialization.carriesDay(word)) {
                    return false;
                }
                whole(Common.Rep.INTEGER, word);
            }
            case TIMESTAMP -> {
                if (word % 1000 != 0 || !Serialization.carriesDay(Math.floorDiv(word, MICROS_PER_DAY))) {
                    return false;
                }
                whole(Common.Rep.LONG, word / 1000);
            }
            case BOOLEAN, REAL, BINARY, TIME, INSTANT -> {
                return false;
            }
        }
        return true;
    }

    private void object(@Nullable Object value) {
        if (value == null) {
            append(NULL);
        } else if (value instanceof Integer number) {
            whole(Common.Rep.INTEGER, number);
        } else if (value instanceof Long number) {
            whole(Common.Rep.LONG, number);
        } else if (value instanceof Double number) {
            floating(number);
        } else if (value instanceof String text) {
            text(Common.Rep.STRING, text);
        } else if (value instanceof BigDecimal decimal) {
            // Several times as quick as the plain form, and the same unless it has an exponent.
            String usual = decimal.toString();
            text(Common.Rep.BIG_DECIMAL, usual.indexOf('E') < 0 ? usual : decimal.toPlainString());
        } else {
            append(built(value));
        }
    }

    private static byte[] built(@Nullable Object value) {
        Common.TypedValue.Builder built = Common.TypedValue.newBuilder();
        TypedValue.toProto(built, value);
        return built.build().toByteArray();
    }

    private void floating(double value) {
        number(Common.TypedValue.TYPE_FIELD_NUMBER, Common.Rep.DOUBLE.getNumber());
        reserve(1 + Double.BYTES);
        bytes[size++] = (byte) (Common.TypedValue.DOUBLE_VALUE_FIELD_NUMBER << 3 | WireFormat.WIRETYPE_FIXED64);
        long bits = Double.doubleToRawLongBits(value);
        for (int shift = 0; shift < Double.SIZE; shift += Byte.SIZE) {
            bytes[size++] = (byte) (bits >>> shift);
        }
    }

    /** In plain form, from the last digit back. */
    private void decimal(long high, long low, int scale) {
        long upper = high >= 0 ? high : low == 0 ? -high : ~high;
        long lower = high >= 0 ? low : -low;
        int start = digits.length;
        int written = 0;
        while (upper != 0 || lower < 0) {
            // Long division by a billion, 32 bits at a time.
            long middle = (upper % BILLION) << 32 | lower >>> 32;
            long last = (middle % BILLION) << 32 | (lower & 0xFFFFFFFFL);
            upper /= BILLION;
            lower = (middle / BILLION) << 32 | last / BILLION;
            for (int nine = (int) (last % BILLION), end = written + 9; written < end; nine /= 10) {
                start = digit(nine % 10, start, written++ == scale && scale > 0);
            }
        }
        for (; lower != 0 || written <= scale; lower /= 10) {
            start = digit((int) (lower % 10), start, written++ == scale && scale > 0);
        }
        if (high < 0) {
            digits[--start] = '-';
        }
        text(Common.Rep.BIG_DECIMAL, digits, start);
    }

    /** Writes a digit before an index, with the point between them if it is due, and gives the digit's index. */
    private int digit(int value, int before, boolean point) {
        int at = before;
        if (point) {
            digits[--at] = '.';
        }
        digits[--at] = (byte) ('0' + value);
        return at;
    }

    private void whole(Common.Rep rep, long value) {
        number(Common.TypedValue.TYPE_FIELD_NUMBER, rep.getNumber());
        number(Common.TypedValue.NUMBER_VALUE_FIELD_NUMBER, CodedOutputStream.encodeZigZag64(value));
    }

    private void text(Common.Rep rep, String value) {
        text(rep, value.getBytes(StandardCharsets.UTF_8), 0);
    }

    private void text(Common.Rep rep, byte[] utf8, int start) {
        int at = textOfLength(rep, utf8.length - start);
        System.arraycopy(utf8, start, bytes, at, utf8.length - start);
    }

    /** Leaves room for the text, in what may be a new array, and gives where. */
    private int textOfLength(Common.Rep rep, int length) {
        number(Common.TypedValue.TYPE_FIELD_NUMBER, rep.getNumber());
        reserve(1 + LONGEST_VARINT + length);
        bytes[size] = (byte) (Common.TypedValue.STRING_VALUE_FIELD_NUMBER << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED);
        int at = varint(size + 1, length);
        size = at + length;
        return at;
    }

    /** Every field number here fits a one-byte tag. */
    private void number(int field, long value) {
        reserve(1 + LONGEST_VARINT);
        bytes[size] = (byte) (field << 3 | WireFormat.WIRETYPE_VARINT);
        size = varint(size + 1, value);
    }

    /** Opens a field that has a length, with one byte left for that; gives where its content starts. */
    private int begin(int field) {
        reserve(2);
        bytes[size] = (byte) (field << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED);
        size += 2;
        return size;
    }

    private void end(int start) {
        int length = size - start;
        int extra = CodedOutputStream.computeUInt32SizeNoTag(length) - 1;
        if (extra > 0) {
            reserve(extra);
            System.arraycopy(bytes, start, bytes, start + extra, length);
            size += extra;
        }
        varint(start - 1, length);
    }

    private int varint(int from, long value) {
        int at = from;
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[at++] = (byte) (rest | 0x80);
        }
        bytes[at] = (byte) rest;
        return at + 1;
    }

    private void append(byte[] content) {
        reserve(content.length);
        System.arraycopy(content, 0, bytes, size, content.length);
        size += content.length;
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), size + size / 2));
        }
    }
}
