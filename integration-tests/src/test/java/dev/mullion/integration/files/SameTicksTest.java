package dev.mullion.integration.files;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.mullion.connectors.Sources;
import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Settings;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.plan.type.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same ticks in every format give the rows that PostgreSQL itself gives. */
class SameTicksTest {
    private static final int TICKS = 3000;
    private static final int PAGE = 700;

    private static TestDatabase postgres;
    private static HttpServer service;
    private static Engine engine;

    private record Tick(
            int id,
            String ticker,
            LocalDateTime t,
            @Nullable BigDecimal price) {
        String csv() {
            return id + "," + ticker + "," + Values.text(t) + "," + Objects.toString(price, "");
        }

        String json() {
            String time = Values.text(t).replace(' ', 'T');
            return "{\"id\":" + id + ",\"ticker\":\"" + ticker + "\",\"t\":\"" + time + "\""
                    + (price == null ? "" : ",\"price\":" + price) + "}";
        }
    }

    @BeforeAll
    static void store(@TempDir Path folder) throws IOException, SQLException {
        List<Tick> ticks = ticks();
        postgres = TestDatabases.create("postgresql");
        postgres.createTable("ticks", "id INTEGER, ticker VARCHAR(8), t TIMESTAMP, price DECIMAL(12, 2)", "");
        postgres.insert(
                "ticks",
                ticks.stream()
                        .map(tick -> Arrays.<Object>asList(tick.id(), tick.ticker(), tick.t(), tick.price()))
                        .toList());
        postgres.createTable("names", "ticker VARCHAR(8), name VARCHAR(20)", "('ACME', 'Tools'), ('acme', 'Toys')");
        writeFiles(folder, ticks);
        service = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        service.createContext("/ticks", exchange -> {
            int from = Integer.parseInt(exchange.getRequestURI().getQuery().replace("offset=", ""));
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody()
                    .write(("{\"data\":" + array(ticks.subList(from, Math.min(TICKS, from + PAGE))) + "}")
                            .getBytes(StandardCharsets.UTF_8));
            exchange.close();
        });
        service.start();
        SourceConfig api = SourceConfig.read(
                "api",
                "http://localhost:" + service.getAddress().getPort() + "/ticks",
                folder,
                OptionMap.of(Map.of("records", "data", "paging", Map.of("type", "offset"))));
        engine = new Engine(
                Stream.of(postgres.config("pg"), SourceConfig.of("f", folder.toString()), api)
                        .map(Sources::open)
                        .toList(),
                Limits.defaults(),
                Settings.DEFAULTS);
    }

    @AfterAll
    static void stop() {
        if (engine != null) {
            engine.close();
        }
        if (service != null) {
            service.stop(0);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"f.ticks_json", "f.ticks_jsonl", "f.ticks_csv", "f.ticks_parquet", "f.european", "api.ticks"})
    void aRollingAverageIsPostgreSqls(String table) throws SQLException {
        assertThat(mullion("τ id (ROLLING AVG(price) OVER 7 ROWS SORT t PER ticker AS average (" + table + "))"))
                .hasSize(TICKS)
                .isEqualTo(direct("""
                        SELECT id, ticker, to_char(t, 'YYYY-MM-DD HH24:MI:SS.US'), price,
                               round(sum(price::numeric(60, 30)) OVER w / count(price) OVER w, 16)
                        FROM ticks WINDOW w AS (PARTITION BY ticker ORDER BY t ROWS 6 PRECEDING) ORDER BY id"""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"f.ticks_jsonl", "f.european", "api.ticks"})
    void joinsToADatabase(String table) throws SQLException {
        String query =
                "SELECT n.name, COUNT(*), SUM(k.price) FROM %s k JOIN %s n ON n.ticker = k.ticker GROUP BY n.name ORDER BY 1";
        assertThat(mullion(String.format(query, table, "pg.names")))
                .hasSize(2)
                .isEqualTo(direct(String.format(query, "ticks", "names")));
    }

    /** Prices of both signs, whose sums fall on both sides of a hundred million, where the executor's division changes. */
    private static List<Tick> ticks() {
        Random random = new Random(7);
        List<String> tickers = List.of("ACME", "acme", "Zoë");
        return IntStream.range(0, TICKS)
                .mapToObj(id -> new Tick(
                        id,
                        tickers.get(random.nextInt(tickers.size())),
                        LocalDateTime.of(2026, 1, 1, 0, 0)
                                .plusSeconds(id * 7919L % TICKS)
                                .plusNanos(1000L * (1 + random.nextInt(999_999))),
                        random.nextInt(20) == 0
                                ? null
                                : BigDecimal.valueOf(random.nextLong(-8_000_000_000L, 8_000_000_000L), 2)))
                .toList();
    }

    private static void writeFiles(Path folder, List<Tick> ticks) throws IOException, SQLException {
        String csv = ticks.stream().map(Tick::csv).collect(Collectors.joining("\n", "id,ticker,t,price\n", "\n"));
        Map<String, String> files = Map.of(
                "ticks.csv",
                csv,
                "european.csv",
                "\uFEFF" + csv.replace(',', ';').replace('.', ',').replace("2026-01-01", "01.01.2026"),
                "ticks.json",
                array(ticks),
                "ticks.jsonl",
                ticks.stream().map(Tick::json).collect(Collectors.joining("\n")));
        for (Map.Entry<String, String> file : files.entrySet()) {
            // As an old file, so that the executor may read it itself.
            Files.setLastModifiedTime(
                    Files.writeString(folder.resolve(file.getKey()), file.getValue()), FileTime.fromMillis(0));
        }
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("COPY (FROM read_csv('" + folder.resolve("ticks.csv")
                    + "', types = {'price': 'DECIMAL(12, 2)'})) TO '" + folder.resolve("ticks.parquet") + "'");
        }
    }

    private static String array(List<Tick> ticks) {
        return ticks.stream().map(Tick::json).collect(Collectors.joining(",\n", "[", "]"));
    }

    private static List<List<String>> mullion(String query) {
        List<List<String>> rows = new ArrayList<>();
        try (BatchStream stream =
                ((Result.Rows) engine.openSession().execute(query, List.of(), new QueryScope())).stream()) {
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    rows.add(batch.row(row).stream().map(SameTicksTest::text).toList());
                }
            }
        }
        return rows;
    }

    private static List<List<String>> direct(String query) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (Connection connection = postgres.connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(text(result.getObject(column)));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static String text(@Nullable Object value) {
        return value == null ? "NULL" : Values.text(value);
    }
}
