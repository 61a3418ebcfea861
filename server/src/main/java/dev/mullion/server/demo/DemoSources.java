package dev.mullion.server.demo;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.server.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/**
 * The sources {@code duck}, {@code lite} and {@code h2}, in a temporary folder that closing removes. Each has the same
 * {@code ticks (id, ticker, t, price, qty)} and {@code names (ticker, name, sector)}. The source
 * {@code files} has a JSON file of {@code orders}.
 */
public final class DemoSources implements AutoCloseable {
    // Quoted, so that H2 keeps the names in lower case like the others.
    private static final List<String> SEED = List.of("""
            CREATE TABLE "ticks" ("id" INTEGER PRIMARY KEY, "ticker" VARCHAR(8) NOT NULL, "t" TIMESTAMP NOT NULL,
              "price" DECIMAL(10, 2), "qty" INTEGER)""", """
            INSERT INTO "ticks" VALUES
              (1, 'ACME', '2026-01-05 09:30:00', 98.00, 100),
              (2, 'BOLT', '2026-01-05 09:30:00', 20.00, 500),
              (3, 'CORE', '2026-01-05 09:30:00', 310.25, 10),
              (4, 'ACME', '2026-01-05 09:31:00', 99.50, 150),
              (5, 'BOLT', '2026-01-05 09:31:00', 21.50, 300),
              (6, 'ACME', '2026-01-05 09:32:00', 104.00, 200),
              (7, 'BOLT', '2026-01-05 09:32:00', 20.00, 400),
              (8, 'CORE', '2026-01-05 09:32:00', 308.75, 20),
              (9, 'ACME', '2026-01-05 09:33:00', 102.50, 50),
              (10, 'BOLT', '2026-01-05 09:33:00', 18.50, 700),
              (11, 'ACME', '2026-01-05 09:34:00', 107.00, 300),
              (12, 'CORE', '2026-01-05 09:34:00', 312.50, 15)""", """
            CREATE TABLE "names" ("ticker" VARCHAR(8) PRIMARY KEY, "name" VARCHAR(40) NOT NULL, "sector" VARCHAR(20))""", """
            INSERT INTO "names" VALUES
              ('ACME', 'Acme Tools', 'Industry'), ('BOLT', 'Bolt Freight', 'Transport'), ('CORE', 'Core Metals', 'Industry')""");

    private static final String ORDERS = """
            [{"id": 1, "placed": "2026-01-05T09:30:10", "ticker": "ACME", "qty": 40, "client": {"name": "Ana", "city": "Oslo"}},
             {"id": 2, "placed": "2026-01-05T09:31:20", "ticker": "BOLT", "qty": 200, "client": {"name": "Ben"}},
             {"id": 3, "placed": "2026-01-05T09:32:05", "ticker": "ACME", "qty": 25, "client": {"name": "Ana", "city": "Oslo"}},
             {"id": 4, "placed": "2026-01-05T09:33:45", "ticker": "ACME", "qty": 60, "tags": ["limit", "day"]}]
            """;

    private static final Map<String, String> DRIVERS =
            Map.of("duck", "org.duckdb.DuckDBDriver", "lite", "org.sqlite.JDBC", "h2", "org.h2.Driver");

    private final Path folder;

    private DemoSources(Path folder) {
        this.folder = folder;
    }

    public static DemoSources create() throws IOException, SQLException {
        DemoSources sources = empty();
        try {
            return sources.fill();
        } catch (IOException | SQLException | RuntimeException failure) {
            sources.close();
            throw failure;
        }
    }

    /** Sources that can be configured, but not read until they are filled. */
    public static DemoSources empty() throws IOException {
        return new DemoSources(Files.createTempDirectory("mullion-demo-").toAbsolutePath());
    }

    public DemoSources fill() throws IOException, SQLException {
        Files.writeString(orders(), ORDERS);
        for (Map.Entry<String, String> database : urls().entrySet()) {
            seed(driver(database.getKey()), database.getValue());
        }
        return this;
    }

    /** The JDBC URL of each database, by name. */
    public Map<String, String> urls() {
        return new TreeMap<>(Map.of(
                "duck", "jdbc:duckdb:" + folder.resolve("duck.duckdb"),
                "lite", "jdbc:sqlite:" + folder.resolve("lite.db"),
                "h2", "jdbc:h2:" + folder.resolve("h2")));
    }

    /** The URL or path of every source, by name. */
    public Map<String, String> locations() {
        Map<String, String> locations = new TreeMap<>(urls());
        locations.put("files", orders().toString());
        return locations;
    }

    /** The default config with these sources, and a store that ends with them. */
    public Config config() {
        Config usual = Config.empty();
        Config config =
                new Config(usual.server(), folder.resolve("store"), usual.limits(), usual.defaults(), List.of());
        for (Map.Entry<String, String> source : locations().entrySet()) {
            config = config.withSource(SourceConfig.of(source.getKey(), source.getValue()));
        }
        return config;
    }

    @Override
    public void close() throws IOException {
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    private Path orders() {
        return folder.resolve("orders.json");
    }

    /** DriverManager would first load every driver there is, which takes half a second. */
    private static Driver driver(String source) throws SQLException {
        try {
            return Class.forName(DRIVERS.get(source))
                    .asSubclass(Driver.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException missing) {
            throw new SQLException("the driver of " + source + " is missing", missing);
        }
    }

    private static void seed(Driver driver, String url) throws SQLException {
        try (Connection connection = driver.connect(url, new Properties());
                java.sql.Statement statement = connection.createStatement()) {
            for (String sql : SEED) {
                statement.execute(sql);
            }
        }
    }
}
