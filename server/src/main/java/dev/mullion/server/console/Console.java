package dev.mullion.server.console;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Enums;
import com.google.common.io.ByteStreams;
import dev.mullion.engine.access.User;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.session.Engine;
import dev.mullion.plan.Each;
import dev.mullion.server.endpoint.Endpoint;
import dev.mullion.server.http.Reply;
import dev.mullion.server.http.Route;
import dev.mullion.server.http.Visitor;
import dev.mullion.server.observe.Health;
import dev.mullion.server.observe.Tallies;
import dev.mullion.server.output.Format;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;

/**
 * Answers under {@code /admin}: files to GET, and calls to POST. A call is JSON, which no page of another origin can
 * send without a permission that is never given.
 */
final class Console implements Route, AutoCloseable {
    static final String PATH = "/admin";

    private static final String CALLS = PATH + "/api/";
    private static final int MAX_CALL_BYTES = 2 << 20;
    private static final int MAX_LOGIN_BYTES = 64 << 10;
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private final Engine engine;
    private final Endpoint endpoint;
    private final Overviews overviews;
    private final CapabilityMatrix capabilities;
    private final PageLogins logins;
    private final Downloads downloads;
    private final Jobs jobs = new Jobs(Duration.ofMinutes(1));

    Console(Engine engine, Endpoint endpoint, Health health, Tallies tallies) {
        this.engine = engine;
        this.endpoint = endpoint;
        logins = new PageLogins(engine);
        downloads = new Downloads(engine);
        overviews = new Overviews(engine, health, tallies);
        capabilities = new CapabilityMatrix(engine, health);
    }

    @Override
    public Reply answer(Request request, Visitor visitor) throws IOException {
        String path = Request.getPathInContext(request);
        if (!path.startsWith(CALLS)) {
            if (!request.getMethod().equals("GET") && !request.getMethod().equals("HEAD")) {
                return Reply.text(HttpStatus.METHOD_NOT_ALLOWED_405, "The console's files are read with GET.");
            }
            return Assets.get(path.length() <= PATH.length() + 1 ? "index.html" : path.substring(PATH.length() + 1));
        }
        Optional<User> user = logins.user(request, visitor);
        String type = Objects.requireNonNullElse(request.getHeaders().get(HttpHeader.CONTENT_TYPE), "");
        if (!request.getMethod().equals("POST")
                || !type.split(";", 2)[0].strip().equalsIgnoreCase("application/json")) {
            return Reply.text(HttpStatus.BAD_REQUEST_400, "A call is a POST of application/json.");
        }
        try {
            String name = path.substring(CALLS.length());
            JsonNode arguments = read(request, user.isPresent() ? MAX_CALL_BYTES : MAX_LOGIN_BYTES);
            Reply done = json(HttpStatus.OK_200, JsonAnswers.object());
            if (name.equals("login")) {
                return logins.logIn(request, visitor.prove(text(arguments, "user"), text(arguments, "password")), done);
            }
            if (name.equals("logout") || user.isEmpty()) {
                return logins.logOut(
                        request, json(HttpStatus.OK_200, JsonAnswers.object().put("logged_out", true)));
            }
            return name.equals("file")
                    ? downloads.take(user.get(), text(arguments, "file"))
                    : json(HttpStatus.OK_200, call(name, arguments, user.get()));
        } catch (MullionException failure) {
            return json(
                    failure.code() == ErrorCode.PERMISSION_DENIED
                            ? HttpStatus.FORBIDDEN_403
                            : HttpStatus.BAD_REQUEST_400,
                    JsonAnswers.object().set("error", JsonAnswers.error(failure)));
        }
    }

    @Override
    public void close() {
        jobs.close();
        downloads.close();
    }

    private ObjectNode call(String name, JsonNode arguments, User user) {
        return switch (name) {
            case "server" -> overviews.server(user);
            case "sources" -> overviews.sources(user);
            case "tables" -> overviews.tables(user, text(arguments, "source"));
            case "columns" ->
                overviews.columns(user, text(arguments, "source"), text(arguments, "schema"), text(arguments, "table"));
            case "views" -> start(user, (scope, _sofar) -> overviews.views(user, scope));
            case "queries" ->
                overviews.queries(
                        user,
                        arguments.path("filter").asText(""),
                        arguments.path("failed").asBoolean());
            case "system" -> overviews.systemTable(user, text(arguments, "table"));
            case "capabilities" -> capabilities.of(user);
            case "probe" -> {
                user.requireAdmin("probe a source");
                String source = text(arguments, "source");
                yield start(user, (_scope, _sofar) -> capabilities.probe(source, user));
            }
            case "run" -> run(arguments, user);
            case "download" -> {
                String script = text(arguments, "text");
                Format format = choice(Format.class, arguments, "format");
                yield start(user, (scope, _sofar) -> downloads.make(user, script, format, scope));
            }
            case "forget" -> {
                jobs.forget(user, text(arguments, "job"));
                yield JsonAnswers.object();
            }
            case "await" -> jobs.await(user, text(arguments, "job"));
            case "stop" -> {
                jobs.stop(user, text(arguments, "job"));
                yield JsonAnswers.object();
            }
            case "kill" -> {
                engine.queries().kill(text(arguments, "id"), user);
                yield JsonAnswers.object();
            }
            default -> throw ErrorCode.PROTOCOL.error("the console has no such call");
        };
    }

    private ObjectNode run(JsonNode arguments, User user) {
        String script = text(arguments, "text");
        QueryBox.Mode mode = choice(QueryBox.Mode.class, arguments, "mode");
        return start(user, (scope, sofar) -> QueryBox.run(engine.openSession(user), script, mode, scope, sofar));
    }

    private static <E extends Enum<E>> E choice(Class<E> choices, JsonNode arguments, String field) {
        return Enums.getIfPresent(choices, text(arguments, field).toUpperCase(Locale.ROOT))
                .toJavaUtil()
                .orElseThrow(() -> ErrorCode.PROTOCOL.error(field + " is one of "
                        + Each.text(
                                List.of(choices.getEnumConstants()),
                                each -> each.name().toLowerCase(Locale.ROOT))));
    }

    private ObjectNode start(User user, Jobs.Task work) {
        endpoint.clients().requireServing();
        return jobs.start(user, work);
    }

    private static JsonNode read(Request request, int most) throws IOException {
        try (InputStream input = Content.Source.asInputStream(request)) {
            byte[] body = input.readNBytes(most + 1);
            if (body.length > most) {
                // A browser reads no reply until it has sent everything.
                ByteStreams.exhaust(ByteStreams.limit(input, 16L * MAX_CALL_BYTES));
                throw ErrorCode.LIMIT_EXCEEDED.error("the console takes " + (MAX_CALL_BYTES >> 20) + " MB at most");
            }
            return MAPPER.readTree(new String(body, StandardCharsets.UTF_8));
        } catch (JsonProcessingException notJson) {
            throw ErrorCode.PROTOCOL.error("the call is not JSON");
        }
    }

    private static String text(JsonNode arguments, String field) {
        if (!arguments.path(field).isTextual()) {
            throw ErrorCode.PROTOCOL.error("the call needs " + field + ", as text");
        }
        return arguments.path(field).textValue();
    }

    private static Reply json(int status, ObjectNode body) throws IOException {
        return new Reply(status, "application/json", ByteBuffer.wrap(MAPPER.writeValueAsBytes(body)));
    }
}
