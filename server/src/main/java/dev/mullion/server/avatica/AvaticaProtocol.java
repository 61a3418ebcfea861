package dev.mullion.server.avatica;

import com.google.common.io.ByteStreams;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.server.client.Clients;
import dev.mullion.server.http.Reply;
import dev.mullion.server.http.Visitor;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.thread.Scheduler;

/** Avatica's protocol over HTTP, for Apache's JDBC driver. Thread-safe. */
public final class AvaticaProtocol {
    /** Under this path the same protocol carries every value as text, so that microseconds and infinities survive. */
    public static final String TEXT_PATH = "/text";

    /** The table name in the metadata of a column that holds a plan's lines. */
    public static final String PLAN_TABLE = "EXPLAIN";

    public static final int MAX_REQUEST_BYTES = 16 << 20;

    /** A connection under this path starts with {@code timestamps = 'millis'}. The driver sends no option of its URL. */
    static final String MILLIS_PATH = "/millis";

    /** Enough to tell the serialization of a request that is too large to keep. */
    private static final int HEAD_BYTES = 64;

    private final Clients clients;
    private final SlowCalls calls;
    private final Map<String, DriverConnection> connections = new ConcurrentHashMap<>();

    /** The patience is how long a call may go unanswered. */
    public AvaticaProtocol(Clients clients, Scheduler timer, Duration patience) {
        this.clients = clients;
        this.calls = new SlowCalls(timer, patience);
    }

    public static boolean serves(String path) {
        return path.equals("/") || path.equals(TEXT_PATH) || path.equals(MILLIS_PATH);
    }

    /** Answers a POST to a path that it {@link #serves}. */
    public void call(Request request, Visitor visitor, String path, Consumer<Reply> send) throws IOException {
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
        Serialization binary = path.equals(TEXT_PATH) ? Serialization.TEXT : Serialization.PROTOBUF;
        try (ConnectionAccess access = new ConnectionAccess(clients, connections, visitor, path)) {
            Codec codec = ProtobufCodec.recognizes(body)
                    ? new ProtobufCodec(new AvaticaService(access, clients.workers(), binary))
                    : new JsonCodec(new AvaticaService(access, clients.workers(), Serialization.JSON));
            if (tooLarge) {
                return codec.refuse(ErrorCode.LIMIT_EXCEEDED.error(
                        "the request is larger than " + (MAX_REQUEST_BYTES >> 20) + " MB"));
            }
            return visitor.sign(codec.answer(body));
        } catch (Visitor.Unnamed unnamed) {
            return Reply.challenge("Log in with the JDBC properties user and password, or with HTTP Basic.");
        } catch (IOException | RuntimeException | OutOfMemoryError unwritable) {
            return Reply.refusal(MullionException.of(unwritable));
        }
    }
}
