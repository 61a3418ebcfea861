package dev.mullion.server.postgres;

import dev.mullion.engine.access.User;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.server.access.Logins;
import dev.mullion.server.access.ScramExchange;
import dev.mullion.server.client.ClientConnection;
import dev.mullion.server.postgres.wire.Message;
import dev.mullion.server.postgres.wire.Replies;
import dev.mullion.server.postgres.wire.WireError;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.eclipse.jetty.util.HostPort;
import org.jspecify.annotations.Nullable;

/** A connection from its first message until it has logged in. */
final class Handshake {
    private static final int VERSION = 3 << 16;
    private static final int CANCEL_REQUEST = 1234 << 16 | 5678;
    private static final int TLS_REQUEST = 1234 << 16 | 5679;
    private static final int GSS_REQUEST = 1234 << 16 | 5680;
    private static final String REFUSED = "28000";

    private final PostgresProtocol protocol;
    private final ClientSocket socket;
    private final Set<Integer> declined = new HashSet<>();
    private final Map<String, String> parameters = new LinkedHashMap<>();

    /** What takes the client's next answer. */
    private @Nullable Consumer<Message> awaited;

    Handshake(PostgresProtocol protocol, ClientSocket socket) {
        this.protocol = protocol;
        this.socket = socket;
    }

    /** Whether the startup message has come, after which messages have a type. */
    boolean hasBegun() {
        return awaited != null;
    }

    void take(Message message) {
        if (awaited == null) {
            open(message);
        } else if (message.type() == 'p') {
            awaited.accept(message);
        } else if (message.type() == 'X') {
            socket.close();
        } else {
            throw WireError.violation("a password was expected");
        }
        socket.flush();
    }

    private void open(Message message) {
        int code = message.number();
        boolean secure = socket.getEndPoint().isSecure();
        if (code == CANCEL_REQUEST) {
            Conversation target = protocol.backends().get(message.number());
            if (target != null) {
                target.cancel(message.number());
            }
            socket.close();
        } else if (code == TLS_REQUEST || code == GSS_REQUEST) {
            message.end();
            if (secure || !declined.add(code)) {
                throw WireError.violation("encryption was asked for twice");
            }
            protocol.tls()
                    .filter(_keys -> code == TLS_REQUEST)
                    .ifPresentOrElse(
                            socket::startTls, () -> socket.replies().out().answer('N'));
        } else if (code >>> 16 != VERSION >>> 16) {
            throw WireError.fatal(
                    "0A000",
                    "the client speaks protocol " + (code >>> 16) + "." + (code & 0xFFFF) + ", and the server 3.0");
        } else if (protocol.tls().isPresent() && !secure) {
            throw WireError.fatal(REFUSED, "this server takes only TLS; connect with sslmode=verify-full");
        } else {
            start(code, message);
        }
    }

    private void start(int version, Message message) {
        List<String> extensions = new ArrayList<>();
        for (String name = message.text(); !name.isEmpty(); name = message.text()) {
            String value = message.text();
            if (name.startsWith("_pq_.")) {
                extensions.add(name);
            } else {
                parameters.put(name, value);
            }
        }
        message.end();
        if (version != VERSION || !extensions.isEmpty()) {
            socket.replies().negotiation(VERSION, extensions);
        }
        Logins logins = protocol.logins();
        if (!logins.required()) {
            admit(new Logins.Proof(User.OPERATOR, User.OPERATOR.name()));
            return;
        }
        String name = parameters.getOrDefault("user", "");
        logins.scram(name).ifPresentOrElse(exchange -> askByScram(name, exchange), () -> askForPassword(name));
    }

    private void askByScram(String name, ScramExchange exchange) {
        ask(Replies.Authentication.SASL, ScramExchange.MECHANISM + "\0\0", first -> {
            if (!first.text().equals(ScramExchange.MECHANISM)) {
                throw WireError.violation("the only way to log in is " + ScramExchange.MECHANISM);
            }
            ask(
                    Replies.Authentication.SASL_CONTINUE,
                    exchange.challenge(first.value().map(Message::utf8).orElse("")),
                    last -> {
                        Logins.Proof proof =
                                protocol.logins().check(name, exchange, Message.utf8(last.body()), address());
                        socket.replies().authentication(Replies.Authentication.SASL_FINAL, exchange.signature());
                        admit(proof);
                    });
        });
    }

    private void askForPassword(String name) {
        if (!socket.getEndPoint().isSecure() && !socket.address().isLoopbackAddress()) {
            throw WireError.fatal(
                    REFUSED,
                    "this login would send its password in the clear; the server needs server.tls, or a new password_hash from mullion hash-password");
        }
        ask(
                Replies.Authentication.CLEAR_PASSWORD,
                "",
                answer -> admit(protocol.logins().check(name, answer.text(), address())));
    }

    private void ask(Replies.Authentication step, String data, Consumer<Message> answer) {
        socket.replies().authentication(step, data);
        awaited = answer;
    }

    /** Spelled as HTTP's are, since both count toward one throttle. */
    private String address() {
        return HostPort.normalizeHost(socket.address().getHostAddress());
    }

    private void admit(Logins.Proof proof) {
        socket.replies().authentication(Replies.Authentication.OK, "");
        int processId = protocol.newProcessId();
        ClientConnection client = protocol.clients()
                .open(proof.user(), session -> new Startup(parameters).applyTo(session, processId), () -> {
                    protocol.backends().remove(processId);
                    socket.dismiss(
                            WireError.fatal(
                                    "57P01",
                                    "the connection was ended: it was idle for too long, its user's login changed, or the server is stopping"));
                });
        Conversation backend = new Conversation(socket, client);
        protocol.backends().put(processId, backend);
        socket.serve(backend);
        // A reload since the check would have found no connection to end.
        if (!protocol.logins().token(proof.user().name()).equals(Optional.of(proof.token()))) {
            throw ErrorCode.LOGIN_FAILED.error("the login has just changed; connect again");
        }
        backend.greet(processId);
    }
}
