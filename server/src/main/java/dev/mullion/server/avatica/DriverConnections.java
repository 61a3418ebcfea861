package dev.mullion.server.avatica;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.mullion.engine.access.User;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.session.Timestamps;
import dev.mullion.server.client.ClientConnection;
import dev.mullion.server.config.ServerConfig;
import dev.mullion.server.endpoint.Endpoint;
import dev.mullion.server.http.Visitor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The open connections, by the id that each client chose. A client that vanishes sends nothing, so idle ones expire. */
public final class DriverConnections implements AutoCloseable {
    private static final int MAX_ID_LENGTH = 200;
    private static final long EXPIRY_CHECK_MILLIS = 250;

    private final Map<String, ClientConnection> open = new ConcurrentHashMap<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
            .setNameFormat("mullion-expiry")
            .setDaemon(true)
            .build());
    private final Engine engine;
    private final Supplier<ServerConfig> config;
    private final ScheduledFuture<?> expiry;
    private volatile boolean draining;

    public DriverConnections(Engine engine, Supplier<ServerConfig> config) {
        this.engine = engine;
        this.config = config;
        expiry = timer.scheduleWithFixedDelay(
                () -> closeIf(connection -> connection.isIdleFor(config.get().idleTimeout())),
                EXPIRY_CHECK_MILLIS,
                EXPIRY_CHECK_MILLIS,
                TimeUnit.MILLISECONDS);
    }

    /** The connections as one request finds them: only its sender's own. None expires until the visit is closed. */
    public final class Visit implements AutoCloseable {
        private final Visitor visitor;
        private final String path;
        private final List<ClientConnection> entered = new ArrayList<>();

        public Visit(Visitor visitor, String path) {
            this.visitor = visitor;
            this.path = path;
        }

        /** Opening one that is open changes nothing, since the request may be a resent one. */
        void open(@Nullable String id, Map<String, String> properties) {
            if (id == null || id.isEmpty() || id.length() > MAX_ID_LENGTH) {
                throw new MullionException(
                        ErrorCode.PROTOCOL, "a connection needs an id of at most " + MAX_ID_LENGTH + " characters");
            }
            User user = visitor.logIn(properties);
            requireServing();
            int most = config.get().connections();
            if (open.size() >= most && !open.containsKey(id)) {
                throw new MullionException(
                        ErrorCode.BUSY, "busy: the server has " + most + " connections (limits.connections)");
            }
            if (!open.computeIfAbsent(id, key -> connect(user, path, properties))
                    .owner()
                    .equals(user.name())) {
                throw new MullionException(ErrorCode.PROTOCOL, "a connection cannot have this id; choose a random one");
            }
        }

        ClientConnection get(@Nullable String id) {
            return find(id).orElseThrow(
                            () -> new MullionException(
                                    ErrorCode.PROTOCOL,
                                    "the connection is not open: it was closed or idle for too long, its user's login changed,"
                                            + " the server restarted, or a balancer sent the request to another server; connect again"));
        }

        Optional<ClientConnection> find(@Nullable String id) {
            Optional<ClientConnection> found =
                    Optional.ofNullable(id).map(open::get).filter(connection -> visitor.is(connection.owner()));
            found.ifPresent(connection -> {
                connection.enter();
                entered.add(connection);
            });
            return found;
        }

        void close(@Nullable String id) {
            find(id).ifPresent(connection -> {
                open.remove(id, connection);
                connection.close();
            });
        }

        @Override
        public void close() {
            entered.forEach(ClientConnection::leave);
        }
    }

    /** Of a client's properties only the settings are read, so none can name a URL, a file or a class. */
    private ClientConnection connect(User user, String path, Map<String, String> properties) {
        Session session = engine.openSession(user);
        if (!path.equals(Endpoint.TEXT_PATH)) {
            session.useMillisecondProtocol();
        }
        if (path.equals(Endpoint.MILLIS_PATH)) {
            session.set(Settings.TIMESTAMPS.key(), Timestamps.MILLIS.name());
        }
        for (String key : Settings.KEYS) {
            String value = properties.get(key);
            if (value != null) {
                session.set(key, value);
            }
        }
        return new ClientConnection(session, () -> config.get().openStatements(), this::requireServing);
    }

    /** From now on, refuses new connections and statements. */
    public void drain() {
        draining = true;
    }

    public boolean isDraining() {
        return draining;
    }

    /** Whether any client is being answered, or has rows still to fetch. */
    public boolean isBusy() {
        return open.values().stream().anyMatch(ClientConnection::isBusy);
    }

    public void closeIf(Predicate<ClientConnection> chosen) {
        open.forEach((id, connection) -> {
            if (chosen.test(connection) && open.remove(id, connection)) {
                connection.close();
            }
        });
    }

    @Override
    public void close() {
        expiry.cancel(false);
        timer.shutdown();
        closeIf(connection -> true);
    }

    public void requireServing() {
        if (draining) {
            throw new MullionException(ErrorCode.BUSY, "the server is stopping, and takes no new work");
        }
    }
}
