package dev.mullion.server.avatica;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.apache.calcite.avatica.metrics.noop.NoopMetricsSystem;
import org.apache.calcite.avatica.remote.JsonHandler;
import org.apache.calcite.avatica.remote.JsonService;
import org.apache.calcite.avatica.remote.Service;

/** Avatica's JSON serialization. */
final class JsonCodec extends Codec {
    private final JsonHandler handler;

    JsonCodec(Service service) {
        super("application/json;charset=utf-8");
        handler = new JsonHandler(service, NoopMetricsSystem.getInstance()) {
            @Override
            public HandlerResponse<String> convertToErrorResponse(Exception failure) {
                throw passOn(failure);
            }
        };
    }

    @Override
    byte[] call(byte[] request) throws IOException {
        String text = new String(request, StandardCharsets.UTF_8);
        try (JsonParser tokens = JsonService.MAPPER.createParser(text)) {
            if (tokens.nextToken() != JsonToken.START_OBJECT) {
                throw notAvatica();
            }
            for (JsonToken token = tokens.nextToken(); token != null; token = tokens.nextToken()) {
                if (token != JsonToken.FIELD_NAME
                        && token != JsonToken.VALUE_NULL
                        && "clazz".equals(tokens.currentName())) {
                    throw namesClass();
                }
            }
        }
        return handler.apply(text).getResponse().getBytes(StandardCharsets.UTF_8);
    }

    @Override
    byte[] encode(Service.Response response) throws IOException {
        return JsonService.MAPPER.writeValueAsBytes(response);
    }
}
