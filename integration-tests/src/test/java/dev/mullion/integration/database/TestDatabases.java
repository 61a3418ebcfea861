package dev.mullion.integration.database;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Hands out empty databases. A server is started when it is first needed, once a JVM. */
public final class TestDatabases {
    private static final List<String> ALWAYS = List.of("postgresql", "mysql", "mariadb", "duckdb", "sqlite", "h2");
    private static final List<String> EMBEDDED = List.of("duckdb", "sqlite", "h2");
    private static final List<String> LICENSED = List.of("sqlserver", "db2");

    private static final Map<String, Supplier<Server>> SERVERS = new ConcurrentHashMap<>();
    private static final AtomicInteger COUNT = new AtomicInteger();

    public record Created(String name, String url) implements TestDatabase {
        @Override
        public String toString() {
            return name;
        }
    }

    private TestDatabases() {}

    /** The kinds of database in this run; {@code -Dmullion.test.databases=a,b} leaves only those. */
    public static List<String> names() {
        List<String> names = new ArrayList<>(ALWAYS);
        if (Boolean.getBoolean("mullion.test.licensed")) {
            names.addAll(LICENSED);
        }
        if (TrinoServer.isWanted()) {
            names.add("trino");
        }
        String only = System.getProperty("mullion.test.databases", "");
        if (!only.isEmpty()) {
            names.retainAll(List.of(only.split(",", -1)));
        }
        return names;
    }

    /** A new, empty database of a kind. Skips the calling test if its server cannot be had. */
    public static TestDatabase create(String name) {
        if (!EMBEDDED.contains(name)) {
            ServerUse.note();
        }
        Server server =
                SERVERS.computeIfAbsent(name, key -> once(() -> start(key))).get();
        String url = server.createDatabase("test" + COUNT.incrementAndGet());
        return name.equals("trino") ? new TrinoDatabase(url) : new Created(name, url);
    }

    private static Server start(String name) {
        return switch (name) {
            case "postgresql" -> PostgreSqlServer.start();
            case "mysql" -> MySqlServers.mySql();
            case "mariadb" -> MySqlServers.mariaDb();
            case "sqlserver" -> LicensedServers.sqlServer();
            case "db2" -> LicensedServers.db2();
            case "trino" -> TrinoServer.databases();
            case "duckdb" -> files("jdbc:duckdb:", ".duckdb");
            case "sqlite" -> files("jdbc:sqlite:", ".db");
            case "h2" -> files("jdbc:h2:", "");
            default -> throw new IllegalArgumentException("no test database " + name);
        };
    }

    private static Server files(String prefix, String suffix) {
        Path folder = new LocalProcess("files").folder();
        return database -> {
            String url = prefix + folder.resolve(database + suffix);
            // The first connection makes the file.
            Server.execute(url, "SELECT 1");
            return url;
        };
    }

    /** Remembers a failure too, so that a server that cannot start is waited for only once. */
    private static Supplier<Server> once(Supplier<Server> start) {
        try {
            Server server = start.get();
            return () -> server;
        } catch (RuntimeException failure) {
            return () -> {
                throw failure;
            };
        }
    }
}
