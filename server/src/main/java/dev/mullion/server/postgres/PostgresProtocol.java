package dev.mullion.server.postgres;

import dev.mullion.engine.scope.Daemons;
import dev.mullion.server.access.Logins;
import dev.mullion.server.client.Clients;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/** Takes the connections that begin as PostgreSQL's clients do: with a length, whose first byte is 0, as no request of HTTP or TLS is. */
public final class PostgresProtocol extends AbstractConnectionFactory implements ConnectionFactory.Detecting {
    /** How long a client may take from connecting to having logged in. */
    public static final Duration LOGIN_TIME = Duration.ofSeconds(10);

    private static final Duration ROUND = Duration.ofMillis(200);

    private final Clients clients;
    private final Logins logins;
    private final Optional<SslContextFactory.Server> tls;
    private final Supplier<Duration> idleTimeout;
    private final Set<ClientSocket> sockets = ConcurrentHashMap.newKeySet();
    private final Map<Integer, Conversation> backends = new ConcurrentHashMap<>();
    private final AtomicInteger lastProcessId = new AtomicInteger();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("postgres"));

    public PostgresProtocol(
            Clients clients, Logins logins, Optional<SslContextFactory.Server> tls, Supplier<Duration> idleTimeout) {
        super("postgresql");
        this.clients = clients;
        this.logins = logins;
        this.tls = tls;
        this.idleTimeout = idleTimeout;
    }

    @Override
    public Detection detect(ByteBuffer first) {
        if (!first.hasRemaining()) {
            return Detection.NEED_MORE_BYTES;
        }
        return first.get(first.position()) == 0 ? Detection.RECOGNIZED : Detection.NOT_RECOGNIZED;
    }

    @Override
    public Connection newConnection(Connector connector, EndPoint endPoint) {
        return configure(new ClientSocket(this, connector, endPoint), connector, endPoint);
    }

    @Override
    protected void doStart() throws Exception {
        ScheduledFuture<?> unused = timer.scheduleWithFixedDelay(
                () -> sockets.forEach(ClientSocket::watch), ROUND.toMillis(), ROUND.toMillis(), TimeUnit.MILLISECONDS);
        super.doStart();
    }

    @Override
    protected void doStop() throws Exception {
        timer.shutdownNow();
        super.doStop();
    }

    Clients clients() {
        return clients;
    }

    Logins logins() {
        return logins;
    }

    Optional<SslContextFactory.Server> tls() {
        return tls;
    }

    Duration idleTimeout() {
        return idleTimeout.get();
    }

    /** Those that are open. */
    Set<ClientSocket> sockets() {
        return sockets;
    }

    /** Those that have logged in, by process id. */
    Map<Integer, Conversation> backends() {
        return backends;
    }

    int newProcessId() {
        return lastProcessId.updateAndGet(last -> last % Integer.MAX_VALUE + 1);
    }
}
