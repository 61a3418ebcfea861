package dev.mullion.server.endpoint;

import com.google.common.io.ByteStreams;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.server.access.Logins;
import dev.mullion.server.avatica.Codec;
import dev.mullion.server.avatica.DriverConnections;
import dev.mullion.server.avatica.JsonCodec;
import dev.mullion.server.avatica.ProtobufCodec;
import dev.mullion.server.avatica.Serialization;
import dev.mullion.server.avatica.SlowCalls;
import dev.mullion.server.config.ServerConfig;
import dev.mullion.server.http.OriginCheck;
import dev.mullion.server.http.Reply;
import dev.mullion.server.http.Route;
import dev.mullion.server.http.Visitor;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.calcite.avatica.remote.Service;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.LoggerFactory;

/** Sends each HTTP request to what answers it. Avatica's driver repeats a call that gets a 503 without a pause. */
public final class Routes extends Handler.Abstract {
    public static final int MAX_REQUEST_BYTES = 16 << 20;

    /** Enough to tell the serialization of a request that is too large to keep. */
    private static final int HEAD_BYTES = 64;

    private final Map<String, Route> mounted = new ConcurrentHashMap<>();
    private final Supplier<ServerConfig> config;
    private final Logins logins;
    private final DriverConnections connections;
    private final SlowCalls calls;
    private final BiFunction<DriverConnections.Visit, Serialization, Service> services;

    Routes(
            Supplier<ServerConfig> config,
            Logins logins,
            DriverConnections connections,
            SlowCalls calls,
            BiFunction<DriverConnections.Visit, Serialization, Service> services) {
        this.config = config;
        this.logins = logins;
        this.connections = connections;
        this.calls = calls;
        this.services = services;
    }

    void mount(String path, Route route) {
        mounted.put(path, route);
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws IOException {
        String path = Request.getPathInContext(request);
        Optional<String> objection = OriginCheck.objection(request, config.get(), path.equals("/health"));
        if (objection.isPresent()) {
            send(Reply.text(HttpStatus.FORBIDDEN_403, objection.get()), response, callback);
        } else if (isAvatica(path) && request.getMethod().equals("POST")) {
            call(request, path, reply -> send(reply, response, callback));
        } else {
            Reply reply = page(request, path);
            reply = reply.with("X-Frame-Options", "DENY").with("X-Content-Type-Options", "nosniff");
            response.getHeaders().put(HttpHeader.CACHE_CONTROL, "no-store");
            send(reply, response, callback);
        }
        return true;
    }

    private static boolean isAvatica(String path) {
        return path.equals("/") || path.equals(Endpoint.TEXT_PATH) || path.equals(Endpoint.MILLIS_PATH);
    }

    private static void send(Reply reply, Response response, Callback callback) {
        response.setStatus(reply.status());
        HttpFields.Mutable headers = response.getHeaders();
        headers.put(HttpHeader.CONTENT_TYPE, reply.contentType());
        reply.headers().forEach(headers::put);
        response.write(true, reply.body().duplicate(), callback);
    }

    private Reply page(Request request, String path) throws IOException {
        boolean read = request.getMethod().equals("GET") || request.getMethod().equals("HEAD");
        if (path.equals("/health") && read) {
            return connections.isDraining()
                    ? Reply.text(HttpStatus.SERVICE_UNAVAILABLE_503, "stopping")
                    : Reply.text(HttpStatus.OK_200, "ok");
        }
        if (isAvatica(path)) {
            return Reply.text(
                    read ? HttpStatus.OK_200 : HttpStatus.METHOD_NOT_ALLOWED_405,
                    "This is Mullion. Connect with Apache Avatica's JDBC driver, or with mullion run --url.");
        }
        int slash = path.indexOf('/', 1);
        Route route = mounted.get(slash < 0 ? path : path.substring(0, slash));
        if (route == null) {
            return Reply.text(HttpStatus.NOT_FOUND_404, "Nothing is served at this path.");
        }
        try {
            return route.answer(request, new Visitor(request, logins).user());
        } catch (Visitor.Unnamed unnamed) {
            return challenge("Log in with HTTP Basic.");
        } catch (RuntimeException failure) {
            return refusal(MullionException.of(failure));
        }
    }

    private static Reply refusal(MullionException failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure.code() == ErrorCode.LOGIN_FAILED) {
            return challenge(message);
        }
        if (failure.code() == ErrorCode.INTERNAL) {
            LoggerFactory.getLogger(Routes.class).warn("A request failed", failure);
            return Reply.text(HttpStatus.INTERNAL_SERVER_ERROR_500, message);
        }
        Map<ErrorCode, Integer> statuses = Map.of(
                ErrorCode.PERMISSION_DENIED,
                HttpStatus.FORBIDDEN_403,
                ErrorCode.BUSY,
                HttpStatus.TOO_MANY_REQUESTS_429);
        return Reply.text(statuses.getOrDefault(failure.code(), HttpStatus.BAD_REQUEST_400), message);
    }

    private static Reply challenge(String message) {
        return Reply.text(HttpStatus.UNAUTHORIZED_401, message)
                .with(HttpHeader.WWW_AUTHENTICATE.asString(), "Basic realm=\"Mullion\", charset=\"UTF-8\"");
    }

    private void call(Request request, String path, Consumer<Reply> send) throws IOException {
        Visitor visitor = new Visitor(request, logins);
        boolean announced = request.getLength() > MAX_REQUEST_BYTES;
        byte[] body;
        try (InputStream input = Content.Source.asInputStream(request)) {
            body = input.readNBytes(announced ? HEAD_BYTES : MAX_REQUEST_BYTES + 1);
            // The driver reads no reply until it has sent everything.
            ByteStreams.exhaust(ByteStreams.limit(input, 16L * MAX_REQUEST_BYTES));
        }
        boolean tooLarge = announced || body.length > MAX_REQUEST_BYTES;
        calls.answer(visitor, body, () -> answer(visitor, body, path, tooLarge), send);
    }

    private Reply answer(Visitor visitor, byte[] body, String path, boolean tooLarge) {
        Serialization binary = path.equals(Endpoint.TEXT_PATH) ? Serialization.TEXT : Serialization.PROTOBUF;
        try (DriverConnections.Visit visit = connections.new Visit(visitor, path)) {
            Codec codec = ProtobufCodec.recognizes(body)
                    ? new ProtobufCodec(services.apply(visit, binary))
                    : new JsonCodec(services.apply(visit, Serialization.JSON));
            if (tooLarge) {
                return codec.refuse(new MullionException(
                        ErrorCode.LIMIT_EXCEEDED, "the request is larger than " + (MAX_REQUEST_BYTES >> 20) + " MB"));
            }
            return visitor.sign(codec.answer(body));
        } catch (Visitor.Unnamed unnamed) {
            return challenge("Log in with the JDBC properties user and password, or with HTTP Basic.");
        } catch (IOException | RuntimeException | OutOfMemoryError unwritable) {
            return refusal(MullionException.of(unwritable));
        }
    }
}
