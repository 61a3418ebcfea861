package dev.mullion.server.avatica;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Responses;
import org.apache.calcite.avatica.remote.Service;

/**
 * Writes the replies that hold rows or describe them. Avatica's own writer sends every value twice, once in a deprecated field, builds the
 * whole frame as objects first, and keeps a buffer of its size for each thread.
 */
final class ProtobufFrames {
    private ProtobufFrames() {}

    /** The frame's elements are those of {@link FrameRows.Fields}. */
    static byte[] fetchResponse(Meta.Frame frame) throws IOException {
        return message(Responses.FetchResponse.class, nested(Responses.FetchResponse.FRAME_FIELD_NUMBER, frame(frame)));
    }

    static byte[] prepareResponse(Meta.StatementHandle handle) throws IOException {
        Common.StatementHandle typed = handle.toProto().toBuilder()
                .setSignature(signature(handle.signature))
                .build();
        return message(
                Responses.PrepareResponse.class,
                nested(Responses.PrepareResponse.STATEMENT_FIELD_NUMBER, typed.toByteString()));
    }

    /** The reply to an execute that has one result, with a first frame like that of {@link #fetchResponse}. */
    static byte[] executeResponse(Service.ResultSetResponse result) throws IOException {
        ByteString fields = Responses.ResultSetResponse.newBuilder()
                .setConnectionId(result.connectionId)
                .setStatementId(result.statementId)
                .setOwnStatement(result.ownStatement)
                .setUpdateCount(result.updateCount)
                .setSignature(signature(result.signature))
                .build()
                .toByteString()
                .concat(nested(Responses.ResultSetResponse.FIRST_FRAME_FIELD_NUMBER, frame(result.firstFrame)));
        return message(Responses.ExecuteResponse.class, nested(Responses.ExecuteResponse.RESULTS_FIELD_NUMBER, fields));
    }

    /** Avatica's writer leaves out the statement's type, by which the driver knows a count from a result. */
    private static Common.Signature signature(Meta.Signature signature) {
        return signature.toProto().toBuilder()
                .setStatementType(signature.statementType.toProto())
                .build();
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
        byte[] start = new byte
                [CodedOutputStream.computeTagSize(field) + CodedOutputStream.computeUInt32SizeNoTag(message.size())];
        CodedOutputStream out = CodedOutputStream.newInstance(start);
        out.writeTag(field, WireFormat.WIRETYPE_LENGTH_DELIMITED);
        out.writeUInt32NoTag(message.size());
        return ByteString.copyFrom(start).concat(message);
    }

    private static byte[] message(Class<?> type, ByteString fields) {
        return Common.WireMessage.newBuilder()
                .setName(type.getName())
                .setWrappedMessage(fields)
                .build()
                .toByteArray();
    }
}
