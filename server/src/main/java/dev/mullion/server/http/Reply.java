package dev.mullion.server.http;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** An HTTP response. A page is also sent with headers that forbid framing, sniffing and caching. */
public record Reply(int status, String contentType, ByteBuffer body, Map<String, String> headers) {
    public Reply(int status, String contentType, ByteBuffer body) {
        this(status, contentType, body, Map.of());
    }

    public static Reply text(int status, String line) {
        return new Reply(status, "text/plain;charset=utf-8", StandardCharsets.UTF_8.encode(line + "\n"));
    }

    public Reply with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Reply(status, contentType, body, more);
    }
}
