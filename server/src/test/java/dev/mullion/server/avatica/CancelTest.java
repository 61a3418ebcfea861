package dev.mullion.server.avatica;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.access.User;
import dev.mullion.engine.session.Engine;
import dev.mullion.server.client.Clients;
import dev.mullion.server.config.Config;
import dev.mullion.server.config.ServerConfig;
import dev.mullion.server.endpoint.Endpoint;
import dev.mullion.server.endpoint.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With room for one query at a time, a second can run only if closing really stopped the first. */
@Timeout(120)
class CancelTest {
    @ParameterizedTest
    @ValueSource(strings = {"SELECT MAX(n) FROM big.endless", "SELECT n FROM big.endless"})
    void closingAStatementStopsItsQuery(String endless, @TempDir Path folder) throws Exception {
        try (Connection setup = DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("big.duckdb"))) {
            setup.createStatement().execute("CREATE VIEW endless AS SELECT range AS n FROM range(1000000000000000)");
        }
        Path file = Files.writeString(folder.resolve("m.yaml"), """
                limits: {concurrent_queries: 1}
                sources: {big: {url: "jdbc:duckdb:big.duckdb", pool_size: 1}}
                """);
        try (Engine engine = Config.load(file, Map.of()).openEngine()) {
            try (Clients clients = new Clients(engine, () -> ServerConfig.at(Config.DEFAULT_HOST, 0))) {
                DriverConnection connection =
                        new DriverConnection(clients.open(User.OPERATOR, _session -> {}, () -> {}));
                int id = connection.add(null);
                FrameCursor cursor = connection
                        .statement(id)
                        .execute(new DriverStatement.Execution(endless, List.of(), 0), Serialization.PROTOBUF);
                assertThat(cursor.fetch(0, 1, Serialization.PROTOBUF).done).isFalse();
                connection.closeStatement(id);
                assertThat(secondQuery(engine)).hasSize(1);
            }
        }
    }

    private static List<String> secondQuery(Engine engine) throws Exception {
        try (Endpoint endpoint = Endpoint.start(engine, Config.DEFAULT_HOST, 0);
                Connection client = DriverManager.getConnection(endpoint.jdbcUrl());
                Statement next = client.createStatement()) {
            return TestServer.lines(next.executeQuery("SELECT n FROM big.endless LIMIT 1"), "n");
        }
    }
}
