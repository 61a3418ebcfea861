package dev.mullion.engine.store;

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
import java.io.IOException;
import java.time.ZoneId;

/** Records of plain values and time zones as the text in which they are stored. */
public final class StoredJson {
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

    private StoredJson() {}

    public static String write(Record value) {
        return MAPPER.valueToTree(value).toString();
    }

    public static <T extends Record> T read(String json, Class<T> type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (JsonProcessingException damaged) {
            throw ErrorCode.STORE_FAILED.causedBy(
                    damaged, "stored state cannot be read: " + damaged.getOriginalMessage());
        }
    }
}
