package dev.mullion.server.avatica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.session.Engine;
import dev.mullion.server.cli.Main;
import dev.mullion.server.cli.Terminal;
import dev.mullion.server.config.Config;
import dev.mullion.server.endpoint.Endpoint;
import dev.mullion.server.endpoint.TestServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The monitors and endless input as users meet them: on the command line, and through Avatica's driver. */
@Timeout(120)
class MonitorFiguresTest {
    private static final String DIGITS = """
            D := [
            | t | x |
            |---|---|
            | 1 | 3 |
            | 2 | 1 |
            | 3 | 4 |
            | 4 | 1 |
            | 5 | 5 |
            | 6 | 9 |
            | 7 | 2 |
            | 8 | 6 |
            ];
            """;

    private static Engine engine;
    private static Endpoint endpoint;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("m.yaml"), "limits: {concurrent_queries: 1, max_work: 1e6}");
        engine = Config.load(file, Map.of()).openEngine();
        endpoint = Endpoint.start(engine, Config.DEFAULT_HOST, 0);
    }

    @AfterAll
    static void stop() {
        endpoint.close();
        engine.close();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "==>", quoteCharacter = '~', textBlock = """
            π m (ROLLING MIN(x) OVER 3 ROWS FULL SORT t AS m (D)) ==> 1 1 1 1 2 2
            π m (ROLLING MAX(x) OVER 3 ROWS FULL SORT t AS m (D)) ==> 4 4 5 9 9 9
            π m (ROLLING RANGE(x) OVER 3 ROWS FULL SORT t AS m (D)) ==> 3 3 4 8 7 7
            π m (ROLLING AVG(x) OVER 3 ROWS FULL SORT t AS m (D)) ==> 2.6666666666666667 2 3.3333333333333333 5 5.3333333333333333 5.6666666666666667
            π m (ROLLING AVG(x) OVER 9 ROWS FULL SORT t AS m (D)) ==> ~~
            π m (ROLLING EWMA(x, 0.5) OVER ALL ROWS SORT t AS m (D)) ==> 3 2 3 2 3.5 6.25 4.125 5.0625
            π m (ROLLING EWMVAR(x, 0.5) OVER ALL ROWS SORT t AS m (D)) ==> 0 1 1.5 1.75 3.125 9.125 9.078125 5.41796875
            SELECT EWMA(x, 0.5) OVER (ORDER BY t) FROM D ORDER BY t ==> 3 2 3 2 3.5 6.25 4.125 5.0625
            SUMMARY x OVER 3 ROWS SORT t (D) ==> 3 5.6666666666666667 8.222222222222221 2.8674417556808756 2 9
            π s (λ 5 (ROLLING SUM(n) OVER 3 ROWS SORT n AS s (NATURALS()))) ==> 0 1 3 6 9
            """)
    void printsAndReturnsTheSameFigures(String query, String figures) throws SQLException {
        assertThat(numbers(run("--format", "csv", "-e", DIGITS + query).lines().skip(1)))
                .isEqualTo(figures);
        try (Connection connection = DriverManager.getConnection(endpoint.jdbcUrl());
                Statement statement = connection.createStatement()) {
            assertThat(numbers(TestServer.lines(statement.executeQuery(DIGITS + query)).stream()))
                    .isEqualTo(figures);
        }
    }

    /** With room for one query at a time, the second can run only if closing really stopped the first. */
    @ParameterizedTest
    @CsvSource({"n, 0 1 2", "n * 2 + 1, 1 3 5"})
    void aClientReadsAnEndlessQueryAndStopsItByClosing(String value, String first) throws SQLException {
        try (Connection connection = DriverManager.getConnection(endpoint.jdbcUrl())) {
            try (Statement statement = connection.createStatement()) {
                ResultSet rows =
                        statement.executeQuery("ROLLING MAX(" + value + ") OVER 1000 ROWS SORT n AS m (NATURALS())");
                for (String expected : first.split(" ", -1)) {
                    assertThat(rows.next()).isTrue();
                    assertThat(rows.getString("m")).isEqualTo(expected);
                }
                assertThat(engine.queries().running()).hasSize(1);
            }
            try (Statement statement = connection.createStatement()) {
                assertThat(TestServer.lines(statement.executeQuery("λ 1 (NATURALS())")))
                        .containsExactly("0");
            }
        }
    }

    @Test
    void parametersAndTheConfiguredBoundOnWorkApply() throws SQLException {
        try (Connection connection = DriverManager.getConnection(endpoint.jdbcUrl());
                PreparedStatement statement =
                        connection.prepareStatement("SELECT EWMA(n, ?) OVER (ORDER BY n) FROM TABLE(SERIES(?, ?))")) {
            statement.setDouble(1, 0.25);
            statement.setLong(2, 4);
            statement.setLong(3, 5);
            assertThat(TestServer.lines(statement.executeQuery())).containsExactly("4.0", "4.25");
            statement.setLong(3, 2_000_000);
            assertThatThrownBy(statement::executeQuery).hasMessageContainingAll("[TOO_MUCH_WORK]", "allows 1e6");
        }
    }

    @Test
    void theBusinessDaysExampleSkipsWeekendsAndHolidaysAndFillsGaps() {
        String folder = "../examples/business-days/";
        assertThat(run("--config", folder + "mullion.yaml", folder + "moving-average.sql"))
                .isEqualTo("""
                 day         sales               average
                 ──────────  ─────  ────────────────────
                 2026-03-26    200                   200
                 2026-03-27    150                   175
                 2026-03-30    180  176.6666666666666667
                 2026-03-31      0                 132.5
                 2026-04-01    240                   154
                 2026-04-02    130                   140
                 2026-04-07     90                   128
                 2026-04-08    160                   124
                (8 rows)
                """);
    }

    private static String numbers(Stream<String> lines) {
        return lines.flatMap(line -> Stream.of(line.split("[, ]", -1)))
                .map(number -> new BigDecimal(number).stripTrailingZeros().toPlainString())
                .collect(Collectors.joining(" "));
    }

    private static String run(String... arguments) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Main.run(
                Terminal.of(InputStream.nullInputStream(), printed, printed, Map.of()),
                Stream.concat(Stream.of("run"), Stream.of(arguments)).toArray(String[]::new));
        return printed.toString(StandardCharsets.UTF_8);
    }
}
