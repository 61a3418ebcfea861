package dev.mullion.server.avatica;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.session.Result;
import java.io.IOException;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;

/** The two ways from a batch to a protobuf frame, for a benchmark outside this package. */
public final class FrameEncoders {
    private FrameEncoders() {}

    public static byte[] ours(Batch batch, Result.Rows result) throws IOException {
        return ProtobufFrames.fetchResponse(new Meta.Frame(
                0,
                false,
                FrameRows.of(batch, batch.size(), result, Serialization.PROTOBUF)
                        .elements()));
    }

    public static byte[] avaticas(Batch batch, Result.Rows result) throws IOException {
        Meta.Frame frame = new Meta.Frame(
                0,
                false,
                FrameRows.of(batch, batch.size(), result, Serialization.JSON).elements());
        return new ProtobufTranslationImpl().serializeResponse(new Service.FetchResponse(frame, false, false, null));
    }
}
