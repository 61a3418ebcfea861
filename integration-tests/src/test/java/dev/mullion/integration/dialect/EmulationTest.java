package dev.mullion.integration.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.error.ErrorCode;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The spellings that stand in for what SQLite and H2 lack, each against the engine, over awkward values. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EmulationTest {
    private static final List<String> DATABASES = List.of("sqlite", "h2");

    private static final String TABLE = """
            CREATE TABLE t (id INTEGER PRIMARY KEY, g VARCHAR(9), n INTEGER, b BIGINT, x DECIMAL(10,2), y DECIMAL(6,4),
              f DOUBLE PRECISION, s VARCHAR(30), d DATE, ts TIMESTAMP(6), tm TIME(6), ok BOOLEAN);
            INSERT INTO t VALUES
              (1, 'a', 1, 9000000000000000000, 0.05, 0.0001, 1e9, 'Straße', '2024-02-29', '2024-03-31 02:30:00.000100', '23:59:59.999999', TRUE),
              (2, 'a', 2, 9000000000000000000, -2.50, -3.3333, 0.1, '😀é_%', '2021-01-03', '2024-03-31 02:30:01.000100', '00:00:00', FALSE),
              (3, 'a', 2, -7, 99999999.99, 7, -2.5, 'ｚ', '1969-12-31', '1969-12-31 23:59:59.5', '12:00:00.25', NULL),
              (4, 'A', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
              (5, 'A', -7, 3, -2.55, 0.5, 0.5, ' x ', '2024-12-30', '2024-01-31 00:00:00', '01:02:03', TRUE),
              (6, NULL, 2147483647, 1, 0, -0.0002, 1.005, '', '0999-01-01', '2024-03-31 02:30:01.000100', '01:02:03', TRUE),
              (7, 'a', -2147483648, -9000000000000000000, -2.50, 99.9999, 2.5, 'c:\\n.x', '2024-02-29', '2000-01-01 00:00:00', '10:00:00', FALSE),
              (8, 'a', NULL, 5, 10, 1, -0.75, 'İǅ', '2020-12-31', NULL, NULL, FALSE),
              (9, 'a', 4, 5, 2.5, 3, 3, 'x', '2026-01-01', '2026-01-01 12:34:56.789012', '10:00:00', TRUE);
            """;

    private final Map<String, Trial> trials = new HashMap<>();

    @BeforeAll
    void fill(@TempDir Path folder) throws SQLException {
        trials.put("sqlite", Trial.of("jdbc:sqlite:" + folder.resolve("t.db"), TABLE));
        trials.put("h2", Trial.of("jdbc:h2:" + folder.resolve("t"), TABLE));
    }

    @AfterAll
    void close() {
        trials.values().forEach(Trial::close);
    }

    /** A line is a query or a select list, for both databases unless it starts with the name of one. */
    static Stream<Arguments> queries() {
        return Trial.resource("emulated.sql")
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("--"))
                .flatMap(line -> DATABASES.stream()
                        .filter(name -> !line.matches("\\w+: .*") || line.startsWith(name + ": "))
                        .map(name -> Arguments.of(name, line.replaceFirst("^\\w+: ", ""))));
    }

    @ParameterizedTest
    @MethodSource("queries")
    void agreesWithTheEngine(String database, String line) {
        String query = line.startsWith("SELECT ") ? line : "SELECT " + line + " FROM db.t ORDER BY id";
        assertThat(trials.get(database).pushed(query)).isNotEmpty();
    }

    static Stream<Arguments> windows() {
        List<String> bounds = List.of(
                "UNBOUNDED PRECEDING AND 1 PRECEDING",
                "2 PRECEDING AND CURRENT ROW",
                "3 PRECEDING AND 2 PRECEDING",
                "1 PRECEDING AND 2 PRECEDING",
                "1 FOLLOWING AND 3 FOLLOWING",
                "2 FOLLOWING AND 1 FOLLOWING",
                "CURRENT ROW AND UNBOUNDED FOLLOWING",
                "UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW",
                "1 PRECEDING AND 1 FOLLOWING EXCLUDE GROUP",
                "UNBOUNDED PRECEDING AND CURRENT ROW EXCLUDE TIES");
        List<String> orders = List.of(
                "PARTITION BY g ORDER BY id ROWS",
                "ORDER BY n RANGE",
                "ORDER BY n DESC RANGE",
                "ORDER BY n NULLS FIRST RANGE",
                "ORDER BY x DESC GROUPS");
        return DATABASES.stream()
                .flatMap(name -> orders.stream()
                        .flatMap(order ->
                                bounds.stream().map(bound -> Arguments.of(name, order + " BETWEEN " + bound))));
    }

    @ParameterizedTest
    @MethodSource("windows")
    void slidesEveryKindOfFrame(String database, String window) {
        String picks =
                window.contains("ROWS") ? ", FIRST_VALUE(x) OVER w, LAST_VALUE(s) OVER w, NTH_VALUE(n, 2) OVER w" : "";
        String rest = " FROM db.t WINDOW w AS (" + window + ") ORDER BY id";
        Trial trial = trials.get(database);
        String towardNulls = window.contains("NULLS FIRST") ? "PRECEDING" : "FOLLOWING";
        if (database.equals("h2") && window.matches(".* RANGE .*\\d " + towardNulls + ".*")) {
            assertThat(trial.kept("SELECT COUNT(*) OVER w" + rest, "overflows toward them"))
                    .hasSize(9);
            return;
        }
        if (database.equals("sqlite") && window.contains(" RANGE ") && !window.matches(".*(CURRENT ROW|EXCLUDE).*")) {
            // A frame to one side of its row is exact there only over a key of 32 bits.
            assertThat(trial.kept("SELECT COUNT(*) OVER w" + rest, "below the least BIGINT"))
                    .hasSize(9);
            rest = rest.replace("ORDER BY n", "ORDER BY CAST(n AS INTEGER)");
        }
        assertThat(trial.pushed("SELECT COUNT(*) OVER w, MIN(s) OVER w, MAX(x) OVER w" + picks + rest))
                .hasSize(9);
        String totals = "SELECT SUM(b) OVER w, AVG(x) OVER w, SUM(f) OVER w" + rest;
        boolean bounded =
                window.contains("ROWS") && !window.matches(".*(UNBOUNDED|1 PRECEDING AND 2|2 FOLLOWING AND 1).*");
        boolean holdsItsRow = window.contains("CURRENT ROW") && !window.contains("EXCLUDE");
        boolean sent = database.equals("h2") || bounded || holdsItsRow;
        assertThat(sent ? trial.pushed(totals) : trial.kept(totals, "frame that"))
                .hasSize(9);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "h2"})
    void takesARollingAverageWithItsSortAndLimit(String database) {
        String query = "SELECT id, AVG(x) OVER (PARTITION BY g ORDER BY id ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) a "
                + "FROM db.t ORDER BY a DESC, id LIMIT 3";
        Trial trial = trials.get(database);
        assertThat(trial.pushed(query))
                .containsExactly(
                        "8|33333335.8300000000000000", "3|33333332.5133333333333333", "7|33333331.6633333333333333");
        assertThat(trial.sent(query))
                .contains("AVG(", "OVER (PARTITION BY ", "ROWS BETWEEN 2 PRECEDING AND CURRENT ROW)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            b + b; OVERFLOW
            b * 2; OVERFLOW
            CAST(n AS INTEGER) + 1; OVERFLOW
            - CAST(n AS INTEGER); OVERFLOW
            ABS(CAST(n AS INTEGER)); OVERFLOW
            CAST(n AS INTEGER) / -1; OVERFLOW
            CAST(b AS INTEGER); OVERFLOW
            CAST(x AS DECIMAL(9, 1)); OVERFLOW
            f * 1e308; OVERFLOW
            EXP(f); OVERFLOW
            n / (id - 2); DIVISION_BY_ZERO
            n % (id - 2); DIVISION_BY_ZERO
            y / x; DIVISION_BY_ZERO
            f / (id - 2); DIVISION_BY_ZERO
            SQRT(f); INVALID_VALUE
            LN(f); INVALID_VALUE
            ASIN(f); INVALID_VALUE
            """)
    void raisesOurErrors(String expression, ErrorCode code) {
        trials.values().forEach(trial -> trial.fails("SELECT " + expression + " FROM db.t", code));
    }
}
