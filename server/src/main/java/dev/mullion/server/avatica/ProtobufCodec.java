package dev.mullion.server.avatica;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.calcite.avatica.metrics.noop.NoopMetricsSystem;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.remote.ProtobufHandler;
import org.apache.calcite.avatica.remote.ProtobufTranslation;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;

/** Avatica's protobuf serialization. */
final class ProtobufCodec extends Codec {
    private static final byte[] NAME_PREFIX = "org.apache.calcite.".getBytes(StandardCharsets.US_ASCII);

    private static final ProtobufTranslation TRANSLATION = new Translation();
    private final ProtobufHandler handler;

    ProtobufCodec(Service service) {
        super("application/octet-stream");
        handler = new ProtobufHandler(service, TRANSLATION, NoopMetricsSystem.getInstance()) {
            @Override
            public HandlerResponse<byte[]> convertToErrorResponse(Exception failure) {
                throw passOn(failure);
            }
        };
    }

    /** The driver gives both serializations one content type. Protobuf starts with a tag, a length and a class name. */
    static boolean recognizes(byte[] request) {
        int end = 2 + NAME_PREFIX.length;
        return request.length >= end
                && request[0] == 0x0A
                && Arrays.equals(request, 2, end, NAME_PREFIX, 0, NAME_PREFIX.length);
    }

    @Override
    byte[] call(byte[] request) {
        return handler.apply(request).getResponse();
    }

    @Override
    byte[] encode(Service.Response response) throws IOException {
        return TRANSLATION.serializeResponse(response);
    }

    private static final class Translation extends ProtobufTranslationImpl {
        @Override
        public byte[] serializeResponse(Service.Response response) throws IOException {
            if (response instanceof Service.ExecuteResponse executed && executed.results.get(0).firstFrame != null) {
                return ProtobufFrames.executeResponse(executed.results.get(0));
            }
            if (response instanceof Service.PrepareResponse prepared) {
                return ProtobufFrames.prepareResponse(prepared.statement);
            }
            return response instanceof Service.FetchResponse fetched
                    ? ProtobufFrames.fetchResponse(fetched.frame)
                    : super.serializeResponse(response);
        }

        @Override
        public Service.Request parseRequest(byte[] bytes) throws IOException {
            Common.WireMessage message = Common.WireMessage.parseFrom(bytes);
            if (message.getName().equals(Requests.ExecuteRequest.class.getName())) {
                Common.Signature signature = Requests.ExecuteRequest.parseFrom(message.getWrappedMessage())
                        .getStatementHandle()
                        .getSignature();
                if (!signature.getCursorFactory().getClassName().isEmpty()) {
                    throw namesClass();
                }
            }
            try {
                return super.parseRequest(bytes);
            } catch (RuntimeException malformed) {
                throw notAvatica();
            }
        }
    }
}
