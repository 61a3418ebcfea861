package dev.mullion.server.endpoint;

import com.google.common.base.Throwables;
import com.google.common.collect.ObjectArrays;
import com.google.common.net.HostAndPort;
import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.DefaultSchema;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.session.Engine;
import dev.mullion.server.access.Account;
import dev.mullion.server.access.Logins;
import dev.mullion.server.avatica.AvaticaProtocol;
import dev.mullion.server.client.Clients;
import dev.mullion.server.config.ServerConfig;
import dev.mullion.server.http.Route;
import dev.mullion.server.postgres.PostgresProtocol;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server of HTTP and of PostgreSQL's protocol, on one port, in front of an engine. Closing it cancels its queries and leaves the engine open. */
public final class Endpoint implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Endpoint.class);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** Each fetch that waits for a slow source holds one, so there must be more than can be running and queued. */
    private static final int HTTP_THREADS = 2_000;

    /** An oversize request must be read to its end before the driver hears that it is refused. */
    private static final int INPUT_BUFFER_BYTES = 64 << 10;

    private static final int IDLE_THREAD_MILLIS = 10_000;

    private final Server server;
    private final ServerConnector connector;
    private final Optional<SslContextFactory.Server> tls;
    private final Logins logins;
    private final Clients clients;
    private final Routes routes;
    private final String host;
    private volatile ServerConfig config;

    private Endpoint(Engine engine, ServerConfig first, Duration patience) {
        this.config = first;
        this.host = first.host();

        logins = new Logins(first.accounts());
        clients = new Clients(engine, () -> config);
        QueuedThreadPool threads = new QueuedThreadPool(HTTP_THREADS, 4, IDLE_THREAD_MILLIS);
        threads.setMaxEvictCount(HTTP_THREADS);
        threads.setName("mullion-http");
        server = new Server(threads);
        tls = first.tls().map(keys -> {
            SslContextFactory.Server factory = new SslContextFactory.Server();
            factory.setSslContext(keys.context());
            return factory;
        });
        connector =
                connector(server, tls, new PostgresProtocol(clients, logins, tls, () -> config.idleTimeout()), first);
        server.addConnector(connector);
        routes = new Routes(
                () -> config,
                logins,
                new Readiness(engine, clients),
                new AvaticaProtocol(clients, server.getScheduler(), patience));
        server.setHandler(routes);
    }

    private static ServerConnector connector(
            Server server, Optional<SslContextFactory.Server> tls, PostgresProtocol postgres, ServerConfig config) {
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setInputBufferSize(INPUT_BUFFER_BYTES);
        // Whether the certificate fits the name is for the client to judge.
        tls.ifPresent(factory -> http.addCustomizer(new SecureRequestCustomizer(false)));
        ServerConnector connector = new ServerConnector(
                server,
                ObjectArrays.<ConnectionFactory>concat(
                        new ProtocolChoice(postgres),
                        AbstractConnectionFactory.getFactories(tls.orElse(null), new HttpConnectionFactory(http))));
        connector.setHost(config.host());
        connector.setPort(config.port());
        // A socket outlives its JDBC connection, so the driver never writes to one that we have just closed.
        connector.setIdleTimeout(config.idleTimeout().plusHours(1).toMillis());
        return connector;
    }

    /** Starts serving with no login; port 0 takes any free one. */
    public static Endpoint start(Engine engine, String host, int port) {
        return start(engine, ServerConfig.at(host, port));
    }

    public static Endpoint start(Engine engine, ServerConfig config) {
        return start(engine, config, PATIENCE);
    }

    static Endpoint start(Engine engine, ServerConfig config, Duration patience) {
        Endpoint endpoint = new Endpoint(engine, config, patience);
        try {
            endpoint.server.start();
            return endpoint;
        } catch (Exception failure) {
            endpoint.close();
            Throwable cause = Throwables.getRootCause(failure);
            throw ErrorCode.CONFIG.causedBy(
                    failure,
                    "cannot listen on " + HostAndPort.fromParts(config.host(), config.port()) + ": "
                            + Objects.requireNonNullElse(cause.getMessage(), "the host is unknown")
                            + "; check server.host, or choose another port with --port");
        }
    }

    /** Has the route answer a path of one segment, such as {@code /admin}, and everything below it. */
    public void mount(String path, Route route) {
        routes.mount(path, route);
    }

    public Clients clients() {
        return clients;
    }

    /** Refuses a config that this endpoint, which keeps its socket, could not follow safely. */
    public void requireFit(ServerConfig next) {
        if (!next.host().equals(host) || next.tls().isPresent() != tls.isPresent()) {
            throw ErrorCode.CONFIG.error("changing server.host, or turning server.tls on or off, needs a restart");
        }
    }

    /** Takes up new logins, limits and certificate, and ends the connections and queries of logins that are gone. */
    public synchronized void reconfigure(ServerConfig next) {
        requireFit(next);
        tls.ifPresent(factory -> {
            try {
                factory.reload(
                        same -> same.setSslContext(next.tls().orElseThrow().context()));
            } catch (Exception failure) {
                throw ErrorCode.CONFIG.causedBy(failure, "the new certificate cannot be used");
            }
        });
        Map<String, Optional<String>> before = Stream.concat(
                        Stream.of(User.OPERATOR), config.accounts().stream().map(Account::user))
                .collect(Collectors.toMap(User::name, user -> logins.token(user.name())));
        logins.replace(next.accounts());
        config = next;
        clients.endLogins(name -> before.containsKey(name) && !before.get(name).equals(logins.token(name)));
    }

    public int port() {
        return connector.getLocalPort();
    }

    /** Where a client on this machine reaches the server. */
    public String httpUrl() {
        return (tls.isPresent() ? "https://" : "http://") + address();
    }

    /** As PostgreSQL's drivers take it; for JDBC, with {@code jdbc:} before it. */
    public String postgresUrl() {
        return "postgresql://" + address() + "/" + DefaultSchema.WHOLE;
    }

    /** The lines that tell how to connect by PostgreSQL's protocol. */
    public String postgresHint() {
        return "PostgreSQL URL: " + postgresUrl() + "\npsql -h " + address().getHost() + " -p " + port() + " -d "
                + DefaultSchema.WHOLE + (logins.required() ? " -U NAME" : "");
    }

    private HostAndPort address() {
        boolean everywhere = host.equals("0.0.0.0") || host.equals("::");
        return HostAndPort.fromParts(everywhere ? "127.0.0.1" : host, port());
    }

    public String jdbcUrl() {
        return "jdbc:avatica:remote:url=" + httpUrl() + ";serialization=protobuf";
    }

    /** Waits until the server is closed. */
    public void join() throws InterruptedException {
        server.join();
    }

    @Override
    public void close() {
        clients.close();
        try {
            server.stop();
        } catch (Exception failure) {
            LOG.debug("The HTTP server did not stop cleanly", failure);
        }
    }
}
