package dev.mullion.server.avatica;

import dev.mullion.engine.access.User;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.session.Timestamps;
import dev.mullion.server.client.ClientConnection;
import dev.mullion.server.client.Clients;
import dev.mullion.server.http.Visitor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The open connections as one request finds them: only its sender's own. None expires until this is closed. */
final class ConnectionAccess implements AutoCloseable {
    private static final int MAX_ID_LENGTH = 200;

    private final Clients clients;
    private final Map<String, DriverConnection> open;
    private final Visitor visitor;
    private final String path;
    private final List<ClientConnection> entered = new ArrayList<>();

    /** The connections are by the id that each client chose. */
    ConnectionAccess(Clients clients, Map<String, DriverConnection> open, Visitor visitor, String path) {
        this.clients = clients;
        this.open = open;
        this.visitor = visitor;
        this.path = path;
    }

    /** Opening one that is open changes nothing, since the request may be a resent one. */
    void open(@Nullable String id, Map<String, String> properties) {
        if (id == null || id.isEmpty() || id.length() > MAX_ID_LENGTH) {
            throw ErrorCode.PROTOCOL.error("a connection needs an id of at most " + MAX_ID_LENGTH + " characters");
        }
        User user = visitor.logIn(properties);
        DriverConnection connection = open.computeIfAbsent(
                id,
                _id -> new DriverConnection(
                        clients.open(user, session -> setUp(session, properties), () -> open.remove(id))));
        if (!connection.client().owner().equals(user.name())) {
            throw ErrorCode.PROTOCOL.error("a connection cannot have this id; choose a random one");
        }
    }

    DriverConnection get(@Nullable String id) {
        return find(id).orElseThrow(() -> ErrorCode.PROTOCOL.error(
                "the connection is not open: it was closed or idle for too long, its user's login changed,"
                        + " the server restarted, or a balancer sent the request to another server; connect again"));
    }

    Optional<DriverConnection> find(@Nullable String id) {
        Optional<DriverConnection> found = Optional.ofNullable(id)
                .map(open::get)
                .filter(connection -> visitor.is(connection.client().owner()));
        found.map(DriverConnection::client).ifPresent(client -> {
            client.enter();
            entered.add(client);
        });
        return found;
    }

    @Override
    public void close() {
        entered.forEach(ClientConnection::leave);
    }

    /** Of a client's properties only the settings are read, so none can name a URL, a file or a class. */
    private void setUp(Session session, Map<String, String> properties) {
        if (!path.equals(AvaticaProtocol.TEXT_PATH)) {
            session.useMillisecondProtocol();
        }
        if (path.equals(AvaticaProtocol.MILLIS_PATH)) {
            session.set(Settings.TIMESTAMPS.key(), Timestamps.MILLIS.name());
        }
        Settings.KEYS.forEach(
                key -> Optional.ofNullable(properties.get(key)).ifPresent(value -> session.set(key, value)));
    }
}
