package dev.mullion.server.endpoint;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.session.Engine;
import dev.mullion.server.config.Config;
import dev.mullion.server.demo.DemoSources;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * An endpoint over the demo sources and three more: {@code big} generates rows, {@code worn} fails at its last row, and
 * {@code down} is down.
 */
public final class TestServer implements AutoCloseable {
    /** Runs until it is cancelled. */
    public static final String ENDLESS = "SELECT MAX(n) FROM big.endless";

    private final DemoSources demo;
    private final Map<String, String> urls;
    private final Engine engine;
    private final Endpoint endpoint;

    public TestServer(Path folder) throws IOException, SQLException {
        demo = DemoSources.create();
        urls = new TreeMap<>(demo.urls());
        urls.put("big", "jdbc:duckdb:" + folder.resolve("big.duckdb"));
        urls.put("down", "jdbc:sqlite:" + folder.resolve("missing.db"));
        try (Connection connection = DriverManager.getConnection(urls.get("big"));
                java.sql.Statement statement = connection.createStatement()) {
            statement.execute("""
                    CREATE VIEW numbers AS SELECT range AS n FROM range(100000);
                    CREATE VIEW endless AS SELECT range AS n FROM range(1000000000000000);
                    CREATE TABLE odd AS
                      SELECT 'NaN'::DOUBLE AS nan, '-Infinity'::DOUBLE AS low, 'infinity'::DATE AS never,
                        TIMESTAMP '2026-01-01 12:00:00.123456' AS fine, TIMESTAMPTZ '2026-07-01 12:00:00+00' AS moment
                    """);
        }
        urls.put("worn", "jdbc:sqlite:" + folder.resolve("worn.db"));
        try (Connection connection = DriverManager.getConnection(urls.get("worn"));
                java.sql.Statement statement = connection.createStatement()) {
            statement.executeUpdate("""
                    CREATE TABLE numbers (n INTEGER);
                    WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 100000)
                    INSERT INTO numbers SELECT n FROM r;
                    INSERT INTO numbers VALUES ('worn out')
                    """);
        }
        Config usual = Config.empty();
        Config config =
                new Config(usual.server(), folder.resolve("store"), usual.limits(), usual.defaults(), List.of());
        for (Map.Entry<String, String> source : urls.entrySet()) {
            config = config.withSource(SourceConfig.of(source.getKey(), source.getValue()));
        }
        engine = config.openEngine();
        endpoint = Endpoint.start(engine, config.host(), 0);
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    /** The JDBC URL of each source, by name. */
    public Map<String, String> urls() {
        return urls;
    }

    public Engine engine() {
        return engine;
    }

    public Connection connect(String serialization) throws SQLException {
        return DriverManager.getConnection(endpoint.jdbcUrl().replace("protobuf", serialization));
    }

    /** Each row as its values' texts between spaces: those with these labels, or with none given, all. */
    public static List<String> lines(ResultSet rows, String... labels) throws SQLException {
        List<String> lines = new ArrayList<>();
        while (rows.next()) {
            StringJoiner line = new StringJoiner(" ");
            for (String label : labels) {
                line.add(rows.getString(label));
            }
            for (int column = 1;
                    labels.length == 0 && column <= rows.getMetaData().getColumnCount();
                    column++) {
                line.add(rows.getString(column));
            }
            lines.add(line.toString());
        }
        return lines;
    }

    @Override
    public void close() throws IOException {
        endpoint.close();
        engine.close();
        demo.close();
    }
}
