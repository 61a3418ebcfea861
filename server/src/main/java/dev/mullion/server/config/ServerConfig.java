package dev.mullion.server.config;

import com.google.common.net.InetAddresses;
import dev.mullion.connectors.config.OptionMap;
import dev.mullion.plan.Each;
import dev.mullion.server.access.Account;
import dev.mullion.server.observe.QueryLog;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What matters only to a server: where it listens, who may log in, and what a client may hold.
 *
 * @param unauthenticatedRemote whether the operator has accepted serving beyond loopback with no users
 * @param passwordsWithoutTls whether they have accepted logins from beyond loopback with no TLS here
 * @param allowedHosts the names, in lower case, by which a browser may reach it
 * @param idleTimeout after which a connection that sends nothing is closed
 * @param drainTimeout how long a stopping server waits for its queries
 * @param openStatements of one connection
 */
public record ServerConfig(
        String host,
        int port,
        boolean unauthenticatedRemote,
        boolean passwordsWithoutTls,
        List<String> allowedHosts,
        Optional<Tls> tls,
        Duration idleTimeout,
        Duration drainTimeout,
        int connections,
        int openStatements,
        Optional<QueryLog.Options> queryLog,
        List<Account> accounts) {
    /** A server with no login and the usual limits. */
    public static ServerConfig at(String host, int port) {
        OptionMap none = OptionMap.of(Map.of());
        return read(OptionMap.of(Map.of("host", host, "port", port)), none, List.of(), Path.of(""));
    }

    static ServerConfig read(OptionMap server, OptionMap limits, List<Account> accounts, Path folder) {
        ServerConfig config = new ServerConfig(
                server.text("host").orElse(Config.DEFAULT_HOST),
                server.number("port", 0, 65_535).orElse(Config.DEFAULT_PORT),
                server.flag("allow_unauthenticated_remote").orElse(false),
                server.flag("allow_passwords_without_tls").orElse(false),
                Each.map(server.texts("allowed_hosts"), name -> name.toLowerCase(Locale.ROOT)),
                Tls.read(server, folder),
                server.duration("idle_timeout").orElse(Duration.ofHours(1)),
                server.duration("drain_timeout").orElse(Duration.ofSeconds(30)),
                limits.number("connections", 1, 1_000_000).orElse(10_000),
                limits.number("open_statements", 1, 1_000_000).orElse(10_000),
                queryLog(server, folder),
                accounts);
        if (config.host.isBlank()) {
            throw server.error("host", "must be an address or a host name");
        }
        if (config.allowedHosts.stream().anyMatch(name -> !name.matches("[\\w.-]+"))) {
            throw server.error("allowed_hosts", "takes host names alone, such as sql.example.com");
        }
        if (!config.mayListen()) {
            throw server.error(
                    "host",
                    config.host + " is not a loopback address, and anyone who reached it could read every source"
                            + " without a login; add users, use 127.0.0.1, or accept that with"
                            + " allow_unauthenticated_remote: true");
        }
        if (!isLoopback(config.host) && !accounts.isEmpty() && config.tls.isEmpty() && !config.passwordsWithoutTls) {
            throw server.error(
                    "host",
                    config.host + " is not a loopback address, and passwords would cross the network in the clear; add"
                            + " server.tls, or if a proxy in front has TLS, say allow_passwords_without_tls: true");
        }
        return config;
    }

    private static Optional<QueryLog.Options> queryLog(OptionMap server, Path folder) {
        if (!server.keys().contains("query_log")) {
            return Optional.empty();
        }
        OptionMap log = server.section("query_log");
        String path = log.text("path").orElseThrow(() -> server.error("query_log", "needs a path"));
        String text = log.choice("text", List.of("masked", "full", "none")).orElse("masked");
        try {
            return Optional.of(new QueryLog.Options(
                    folder.resolve(path),
                    QueryLog.Text.valueOf(text.toUpperCase(Locale.ROOT)),
                    log.duration("slower_than").orElse(Duration.ZERO),
                    log.size("max_size").orElse(64L << 20),
                    log.number("keep", 0, 1_000).orElse(5)));
        } catch (InvalidPathException malformed) {
            throw log.error("path", "must be the path of a file");
        }
    }

    public ServerConfig withPort(int other) {
        return new ServerConfig(
                host,
                other,
                unauthenticatedRemote,
                passwordsWithoutTls,
                allowedHosts,
                tls,
                idleTimeout,
                drainTimeout,
                connections,
                openStatements,
                queryLog,
                accounts);
    }

    private boolean mayListen() {
        return isLoopback(host) || unauthenticatedRemote || !accounts.isEmpty();
    }

    /** No name is looked up: what it resolves to can change between the check and the bind. */
    public static boolean isLoopback(String host) {
        return host.equalsIgnoreCase("localhost")
                || (InetAddresses.isInetAddress(host)
                        && InetAddresses.forString(host).isLoopbackAddress());
    }
}
