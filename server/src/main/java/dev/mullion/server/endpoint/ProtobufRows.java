package dev.mullion.server.endpoint;

import com.google.common.primitives.ImmutableIntArray;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/** Writes rows as the fields of a protobuf frame. The commonest kinds are written directly, without Avatica's builders. */
final class ProtobufRows {
    private static final int LONGEST_VARINT = 10;

    private byte[] bytes;
    private int size;

    private ProtobufRows(int capacity) {
        bytes = new byte[capacity];
    }

    /** Writes rows, each given by its number as an array of values. */
    static EncodedRows encode(IntFunction<@Nullable Object[]> rows, int count) {
        ProtobufRows out = new ProtobufRows(count * 64);
        ImmutableIntArray.Builder bounds = ImmutableIntArray.builder(count + 1).add(0);
        for (int row = 0; row < count; row++) {
            int start = out.begin(Common.Frame.ROWS_FIELD_NUMBER);
            for (Object value : rows.apply(row)) {
                out.cell(value);
            }
            out.end(start);
            bounds.add(out.size);
        }
        return new EncodedRows.Fields(UnsafeByteOperations.unsafeWrap(out.bytes, 0, out.size), bounds.build());
    }

    private void cell(@Nullable Object value) {
        int column = begin(Common.Row.VALUE_FIELD_NUMBER);
        int scalar = begin(Common.ColumnValue.SCALAR_VALUE_FIELD_NUMBER);
        if (value instanceof Integer number) {
            whole(Common.Rep.INTEGER, number);
        } else if (value instanceof Long number) {
            whole(Common.Rep.LONG, number);
        } else if (value instanceof String text) {
            text(Common.Rep.STRING, text);
        } else if (value instanceof BigDecimal decimal) {
            // Several times as quick as the plain form, and the same unless it has an exponent.
            String usual = decimal.toString();
            text(Common.Rep.BIG_DECIMAL, usual.indexOf('E') < 0 ? usual : decimal.toPlainString());
        } else {
            Common.TypedValue.Builder built = Common.TypedValue.newBuilder();
            TypedValue.toProto(built, value);
            append(built.build().toByteArray());
        }
        end(scalar);
        end(column);
    }

    private void whole(Common.Rep rep, long value) {
        number(Common.TypedValue.TYPE_FIELD_NUMBER, rep.getNumber());
        number(Common.TypedValue.NUMBER_VALUE_FIELD_NUMBER, CodedOutputStream.encodeZigZag64(value));
    }

    private void text(Common.Rep rep, String value) {
        number(Common.TypedValue.TYPE_FIELD_NUMBER, rep.getNumber());
        int start = begin(Common.TypedValue.STRING_VALUE_FIELD_NUMBER);
        append(value.getBytes(StandardCharsets.UTF_8));
        end(start);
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
