package dev.mullion.integration.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.connectors.Sources;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.source.Source;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.server.endpoint.Endpoint;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Sends all 22 queries through the endpoint and the Avatica driver. */
class TpchTest {
    @Nested
    class OverFourSources extends Queries {
        @Override
        Map<String, List<String>> layout() {
            return Map.of(
                    "postgresql", List.of("lineitem", "region"),
                    "mysql", List.of("orders", "supplier"),
                    "sqlite", List.of("customer", "nation"),
                    "duckdb", List.of("part", "partsupp"));
        }
    }

    @Nested
    class AllInPostgreSql extends Queries {
        @Override
        Map<String, List<String>> layout() {
            return Map.of(
                    "postgresql",
                    List.of("lineitem", "region", "orders", "supplier", "customer", "nation", "part", "partsupp"));
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Queries {
        private Engine engine;
        private Endpoint endpoint;

        /** The tables of each kind of database. */
        abstract Map<String, List<String>> layout();

        @BeforeAll
        void start() {
            List<Source> sources = new ArrayList<>();
            layout().forEach((kind, tables) -> {
                TestDatabase database = TestDatabases.create(kind);
                TpchData.load(database, tables.toArray(String[]::new));
                sources.add(Sources.open(database.config(kind)));
            });
            engine = new Engine(sources, Limits.defaults(), Settings.DEFAULTS);
            endpoint = Endpoint.start(engine, "127.0.0.1", 0);
        }

        @AfterAll
        void stop() {
            if (endpoint != null) {
                endpoint.close();
                engine.close();
            }
        }

        IntStream numbers() {
            return IntStream.rangeClosed(1, 22);
        }

        @ParameterizedTest(name = "Q{0}")
        @MethodSource("numbers")
        void givesThePublishedAnswer(int number) throws SQLException {
            String query = TpchData.query(number);
            List<String> published = TpchData.resource(number, "result")
                    .lines()
                    .filter(line -> !line.startsWith("--") && !line.isBlank())
                    .toList();
            try (Connection connection = DriverManager.getConnection(endpoint.jdbcUrl());
                    Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery(query)) {
                for (String line : published) {
                    assertThat(rows.next()).as("a row for " + line).isTrue();
                    String[] cells = line.replaceFirst("\\|$", "").split("\\|", -1);
                    assertThat(rows.getMetaData().getColumnCount()).isEqualTo(cells.length);
                    for (int column = 0; column < cells.length; column++) {
                        check(rows.getObject(column + 1) instanceof Number, rows.getString(column + 1), cells[column]);
                    }
                }
                assertThat(rows.next()).as("a row too many").isFalse();
            }
        }

        /** The answers print averages and quotients with other scales, so numbers are compared at the shorter one. */
        private static void check(boolean number, String actual, String published) {
            if (!number) {
                assertThat(String.valueOf(actual)).isEqualTo(published);
                return;
            }
            BigDecimal ours = new BigDecimal(actual);
            BigDecimal theirs = new BigDecimal(published);
            int scale = Math.min(ours.scale(), Math.max(2, theirs.scale()));
            assertThat(ours.setScale(scale, RoundingMode.HALF_UP))
                    .isEqualByComparingTo(theirs.setScale(scale, RoundingMode.HALF_UP));
        }
    }
}
