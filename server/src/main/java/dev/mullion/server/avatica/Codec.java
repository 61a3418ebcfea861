package dev.mullion.server.avatica;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.server.http.Reply;
import dev.mullion.server.http.Visitor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.calcite.avatica.AvaticaSeverity;
import org.apache.calcite.avatica.remote.Handler;
import org.apache.calcite.avatica.remote.Service;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One of Avatica's serializations: the bytes of a request in, the bytes of its reply out. */
abstract sealed class Codec permits JsonCodec, ProtobufCodec {
    private static final Logger LOG = LoggerFactory.getLogger(Codec.class);

    private final String contentType;

    Codec(String contentType) {
        this.contentType = contentType;
    }

    /** Decodes, runs and encodes; any failure is thrown. */
    abstract byte[] call(byte[] request) throws IOException;

    abstract byte[] encode(Service.Response response) throws IOException;

    final Reply answer(byte[] request) throws IOException {
        try {
            return new Reply(Handler.HTTP_OK, contentType, ByteBuffer.wrap(call(request)));
        } catch (Visitor.Unnamed unnamed) {
            throw unnamed;
        } catch (IOException | UncheckedIOException malformed) {
            return refuse(notAvatica());
        } catch (RuntimeException | Error failure) {
            return refuse(MullionException.of(failure));
        }
    }

    /** The driver shows the message of an error only if it comes with status 500. */
    final Reply refuse(MullionException failure) throws IOException {
        if (failure.code() == ErrorCode.INTERNAL) {
            LOG.warn("{}", failure.getMessage());
            LOG.debug("Its stack trace", failure);
        }
        // Never the code for a missing connection: the driver would open another and carry on without its settings.
        Service.ErrorResponse error = new Service.ErrorResponse(
                // In the place of a stack trace. Of a failure to prepare, the driver keeps nothing else.
                List.of(String.valueOf(failure.getMessage())),
                failure.getMessage(),
                Service.ErrorResponse.UNKNOWN_ERROR_CODE,
                failure.code().sqlState(),
                AvaticaSeverity.ERROR,
                null);
        return new Reply(Handler.HTTP_INTERNAL_SERVER_ERROR, contentType, ByteBuffer.wrap(encode(error)));
    }

    /** Avatica's handlers would answer a failure themselves, with its stack trace. */
    static RuntimeException passOn(Exception failure) {
        return failure instanceof RuntimeException unchecked ? unchecked : notAvatica();
    }

    static MullionException notAvatica() {
        return ErrorCode.PROTOCOL.error(
                "the request is not one of Avatica's, or holds a value that its serialization cannot carry");
    }

    /** Avatica's decoders load a class that a statement's signature names. Our signatures name none. */
    static MullionException namesClass() {
        return ErrorCode.PROTOCOL.error("a request may not name a class");
    }
}
