package dev.mullion.integration.analyst;

import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import dev.mullion.connectors.Sources;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Settings;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.server.endpoint.Endpoint;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** A Mullion server over tables in PostgreSQL. */
final class Shop implements AutoCloseable {
    private static final Supplier<TestDatabase> DATABASE = Suppliers.memoize(() -> load("shop", "schema.sql"));

    private final Engine engine;
    private final Endpoint endpoint;

    Shop(TestDatabase database) {
        engine = new Engine(
                List.of(Sources.open(database.config("shop"))),
                new Limits(1L << 30, Duration.ofMinutes(1), 4, Path.of(System.getProperty("java.io.tmpdir"))),
                Settings.DEFAULTS);
        endpoint = Endpoint.start(engine, "127.0.0.1", 0);
    }

    /** The one with the tables of schema.sql. */
    static TestDatabase database() {
        return DATABASE.get();
    }

    /** To PostgreSQL itself. */
    static Connection direct(TestDatabase database) throws SQLException {
        return after(database.connect(), "SET TIME ZONE 'UTC'", "SET jit = off");
    }

    /** To Mullion. */
    Connection connect(String compatibility, String pushdown) throws SQLException {
        return after(
                DriverManager.getConnection(endpoint.jdbcUrl()),
                "SET compatibility = '" + compatibility + "'",
                "SET pushdown = '" + pushdown + "'",
                "SET timestamps = 'text'");
    }

    static List<String> queries(String file) {
        return text(file)
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("--"))
                .toList();
    }

    static Connection after(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
        return connection;
    }

    /** A new database that orders text by code point. */
    static TestDatabase load(String name, String file) {
        TestDatabase server = TestDatabases.create("postgresql");
        server.execute("CREATE DATABASE " + name
                + " TEMPLATE template0 LOCALE_PROVIDER libc ENCODING 'UTF8' LC_COLLATE 'C' LC_CTYPE 'C.UTF-8'");
        TestDatabase shop =
                new TestDatabases.Created("postgresql", server.url().replaceFirst("/\\w+\\?", "/" + name + "?"));
        shop.execute("SET TIME ZONE 'UTC'", text(file));
        return shop;
    }

    static String text(String file) {
        try {
            return Resources.toString(Resources.getResource(Shop.class, file), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() {
        endpoint.close();
        engine.close();
    }
}
