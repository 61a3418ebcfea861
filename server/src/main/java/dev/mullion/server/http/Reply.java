package dev.mullion.server.http;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.slf4j.LoggerFactory;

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

    public static Reply refusal(MullionException failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure.code() == ErrorCode.LOGIN_FAILED) {
            return challenge(message);
        }
        if (failure.code() == ErrorCode.INTERNAL) {
            LoggerFactory.getLogger(Reply.class).warn("A request failed", failure);
            return Reply.text(HttpStatus.INTERNAL_SERVER_ERROR_500, message);
        }
        Map<ErrorCode, Integer> statuses = Map.of(
                ErrorCode.PERMISSION_DENIED,
                HttpStatus.FORBIDDEN_403,
                ErrorCode.BUSY,
                HttpStatus.TOO_MANY_REQUESTS_429);
        return Reply.text(statuses.getOrDefault(failure.code(), HttpStatus.BAD_REQUEST_400), message);
    }

    public static Reply challenge(String message) {
        return Reply.text(HttpStatus.UNAUTHORIZED_401, message)
                .with(HttpHeader.WWW_AUTHENTICATE.asString(), "Basic realm=\"Mullion\", charset=\"UTF-8\"");
    }
}
