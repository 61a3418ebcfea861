package dev.mullion.server.endpoint;

import dev.mullion.engine.error.MullionException;
import dev.mullion.server.access.Logins;
import dev.mullion.server.avatica.AvaticaProtocol;
import dev.mullion.server.config.ServerConfig;
import dev.mullion.server.http.OriginCheck;
import dev.mullion.server.http.Reply;
import dev.mullion.server.http.Route;
import dev.mullion.server.http.Visitor;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Sends each HTTP request to what answers it. Avatica's driver repeats a call that gets a 503 without a pause. */
public final class Routes extends Handler.Abstract {
    private final Map<String, Route> mounted = new ConcurrentHashMap<>();
    private final Supplier<ServerConfig> config;
    private final Logins logins;
    private final Readiness readiness;
    private final AvaticaProtocol avatica;

    Routes(Supplier<ServerConfig> config, Logins logins, Readiness readiness, AvaticaProtocol avatica) {
        this.config = config;
        this.logins = logins;
        this.readiness = readiness;
        this.avatica = avatica;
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
        } else if (AvaticaProtocol.serves(path) && request.getMethod().equals("POST")) {
            avatica.call(request, new Visitor(request, logins), path, reply -> send(reply, response, callback));
        } else {
            Reply reply = page(request, path);
            reply = reply.with("X-Frame-Options", "DENY").with("X-Content-Type-Options", "nosniff");
            response.getHeaders().put(HttpHeader.CACHE_CONTROL, "no-store");
            send(reply, response, callback);
        }
        return true;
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
            return readiness.reply();
        }
        if (AvaticaProtocol.serves(path)) {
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
            return route.answer(request, new Visitor(request, logins));
        } catch (Visitor.Unnamed unnamed) {
            return Reply.challenge("Log in with HTTP Basic.");
        } catch (RuntimeException failure) {
            return Reply.refusal(MullionException.of(failure));
        }
    }
}
