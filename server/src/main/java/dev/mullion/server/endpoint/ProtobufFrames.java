package dev.mullion.server.endpoint;

import com.google.common.primitives.ImmutableIntArray;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.function.IntFunction;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Responses;
import org.apache.calcite.avatica.remote.Service;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/**
 * Writes the replies that hold rows. Avatica's own writer sends every value twice, once in a deprecated field, builds the
 * whole frame as objects first, and keeps a buffer of its size for each thread.
 */
final class ProtobufFrames {
    private ProtobufFrames() {}

    /** Writes rows, each given by its number as an array of values. */
    static EncodedRows encode(IntFunction<@Nullable Object[]> rows, int count) {
        ByteString.Output fields = ByteString.newOutput(Math.min(count * 128, 1 << 16));
        CodedOutputStream out = CodedOutputStream.newInstance(fields, Math.min(count * 128, 1 << 13));
        ImmutableIntArray.Builder bounds = ImmutableIntArray.builder(count + 1).add(0);
        try {
            for (int row = 0; row < count; row++) {
                writeRow(rows.apply(row), out);
                bounds.add(out.getTotalBytesWritten());
            }
            out.flush();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return new EncodedRows.Fields(fields.toByteString(), bounds.build());
    }

    /** The frame's elements are those of {@link EncodedRows.Fields}. */
    static byte[] fetchResponse(Meta.Frame frame) throws IOException {
        return message(Responses.FetchResponse.class, nested(Responses.FetchResponse.FRAME_FIELD_NUMBER, frame(frame)));
    }

    /** The reply to an execute that has one result, with a first frame like that of {@link #fetchResponse}. */
    static byte[] executeResponse(Service.ResultSetResponse result) throws IOException {
        ByteString fields = Responses.ResultSetResponse.newBuilder()
                .setConnectionId(result.connectionId)
                .setStatementId(result.statementId)
                .setOwnStatement(result.ownStatement)
                .setUpdateCount(result.updateCount)
                .setSignature(result.signature.toProto())
                .build()
                .toByteString()
                .concat(nested(Responses.ResultSetResponse.FIRST_FRAME_FIELD_NUMBER, frame(result.firstFrame)));
        return message(Responses.ExecuteResponse.class, nested(Responses.ExecuteResponse.RESULTS_FIELD_NUMBER, fields));
    }

    /** A message is its fields one after another, and joining byte strings copies nothing. */
    private static ByteString frame(Meta.Frame frame) {
        ByteString fields = Common.Frame.newBuilder()
                .setOffset(frame.offset)
                .setDone(frame.done)
                .build()
                .toByteString();
        for (Object rows : frame.rows) {
            fields = fields.concat((ByteString) rows);
        }
        return fields;
    }

    private static ByteString nested(int field, ByteString message) throws IOException {
        byte[] start = new byte[nestedSize(message.size()) - message.size()];
        startNested(field, message.size(), CodedOutputStream.newInstance(start));
        return ByteString.copyFrom(start).concat(message);
    }

    private static byte[] message(Class<?> type, ByteString fields) {
        return Common.WireMessage.newBuilder()
                .setName(type.getName())
                .setWrappedMessage(fields)
                .build()
                .toByteArray();
    }

    private static void writeRow(@Nullable Object[] values, CodedOutputStream out) throws IOException {
        Cell[] cells = new Cell[values.length];
        int size = 0;
        for (int column = 0; column < values.length; column++) {
            cells[column] = cell(values[column]);
            size += nestedSize(nestedSize(cells[column].size()));
        }
        startNested(Common.Frame.ROWS_FIELD_NUMBER, size, out);
        for (Cell cell : cells) {
            startNested(Common.Row.VALUE_FIELD_NUMBER, nestedSize(cell.size()), out);
            startNested(Common.ColumnValue.SCALAR_VALUE_FIELD_NUMBER, cell.size(), out);
            cell.write(out);
        }
    }

    private static Cell cell(@Nullable Object value) {
        if (value instanceof Integer number) {
            return new Whole(Common.Rep.INTEGER, number);
        }
        if (value instanceof Long number) {
            return new Whole(Common.Rep.LONG, number);
        }
        if (value instanceof String text) {
            return new Text(Common.Rep.STRING, text);
        }
        if (value instanceof BigDecimal decimal) {
            return new Text(Common.Rep.BIG_DECIMAL, decimal.toPlainString());
        }
        Common.TypedValue.Builder built = Common.TypedValue.newBuilder();
        TypedValue.toProto(built, value);
        return new Other(built.build());
    }

    /** Of a message as a field; every field number here fits a one-byte tag. */
    private static int nestedSize(int size) {
        return 1 + CodedOutputStream.computeUInt32SizeNoTag(size) + size;
    }

    private static void startNested(int field, int size, CodedOutputStream out) throws IOException {
        out.writeTag(field, WireFormat.WIRETYPE_LENGTH_DELIMITED);
        out.writeUInt32NoTag(size);
    }

    /** The fields of one TypedValue. The commonest kinds are written directly, without Avatica's builders. */
    private sealed interface Cell {
        /** The tag and the value of the type field. */
        int TYPE_SIZE = 2;

        int size();

        void write(CodedOutputStream out) throws IOException;
    }

    private record Whole(Common.Rep rep, long value) implements Cell {
        @Override
        public int size() {
            return TYPE_SIZE + CodedOutputStream.computeSInt64Size(Common.TypedValue.NUMBER_VALUE_FIELD_NUMBER, value);
        }

        @Override
        public void write(CodedOutputStream out) throws IOException {
            out.writeEnum(Common.TypedValue.TYPE_FIELD_NUMBER, rep.getNumber());
            out.writeSInt64(Common.TypedValue.NUMBER_VALUE_FIELD_NUMBER, value);
        }
    }

    private record Text(Common.Rep rep, ByteString value) implements Cell {
        Text(Common.Rep rep, String value) {
            this(rep, UnsafeByteOperations.unsafeWrap(value.getBytes(StandardCharsets.UTF_8)));
        }

        @Override
        public int size() {
            return TYPE_SIZE + nestedSize(value.size());
        }

        @Override
        public void write(CodedOutputStream out) throws IOException {
            out.writeEnum(Common.TypedValue.TYPE_FIELD_NUMBER, rep.getNumber());
            out.writeBytes(Common.TypedValue.STRING_VALUE_FIELD_NUMBER, value);
        }
    }

    private record Other(Common.TypedValue value) implements Cell {
        @Override
        public int size() {
            return value.getSerializedSize();
        }

        @Override
        public void write(CodedOutputStream out) throws IOException {
            value.writeTo(out);
        }
    }
}
