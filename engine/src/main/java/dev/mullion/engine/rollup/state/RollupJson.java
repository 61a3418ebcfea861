package dev.mullion.engine.rollup.state;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import java.io.IOException;
import java.time.ZoneId;

/** A rollup as the text that the store holds. */
final class RollupJson {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .addModule(new SimpleModule()
                    .addSerializer(ZoneId.class, ToStringSerializer.instance)
                    .addDeserializer(ZoneId.class, new JsonDeserializer<>() {
                        @Override
                        public ZoneId deserialize(JsonParser parser, DeserializationContext context)
                                throws IOException {
                            return ZoneId.of(parser.getText());
                        }
                    }))
            .build();

    private RollupJson() {}

    static String write(Rollup rollup) {
        return MAPPER.valueToTree(rollup).toString();
    }

    static Rollup read(String json) {
        try {
            return MAPPER.readValue(json, Rollup.class);
        } catch (JsonProcessingException damaged) {
            throw new MullionException(
                    ErrorCode.STORE_FAILED,
                    "a rollup in the store cannot be read: " + damaged.getOriginalMessage(),
                    null,
                    damaged);
        }
    }
}
