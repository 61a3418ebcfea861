package dev.mullion.integration.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.connectors.Sources;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.jdbc.sqlite.SqliteFunctions;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.source.Source;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** SQLite stores any value in any column; these are the ways in which that could change an answer. */
class SqliteTest {
    @TempDir
    Path folder;

    @Test
    void aScanIsAPlainColumnList() throws SQLException {
        try (Trial trial =
                open("CREATE TABLE t (x DECIMAL(4,2), at DATETIME); INSERT INTO t VALUES (0.1 + 0.2, '2024-01-02');")) {
            assertThat(trial.pushed("SELECT * FROM db.t")).containsExactly("0.30|2024-01-02 00:00:00");
            assertThat(trial.sent("SELECT * FROM db.t")).isEqualTo("SELECT t0.\"x\", t0.\"at\" FROM \"main\".\"t\" t0");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            INTEGER; 5; 'n/a'; n/a
            INTEGER; 5; 5.5; 5.5
            DECIMAL(4,2); 5; 100.5; 100.5
            REAL; 5; 'high'; high
            BOOLEAN; 'true'; 2; 2
            TEXT; 'a'; x'ff00'; ff00
            DATE; '2024-01-01 00:00:00'; '2024-02-30'; 2024-02-30
            DATE; '2024-01-01'; '2024-01-01 10:00'; 10:00
            TIMESTAMP; '2024-01-01'; 1700000000; 1700000000
            TIME; '10:00'; '25:00'; 25:00
            """)
    void aMisfitIsAnErrorOrNull(String type, String good, String bad, String shown) throws SQLException {
        String script =
                "CREATE TABLE t (amount " + type + " NOT NULL);\nINSERT INTO t VALUES (" + good + "), (" + bad + ");";
        try (Trial strict = open(script);
                Trial lenient = Trial.of(url(), "", Map.of("on_misfit", "as_null"))) {
            strict.fails(
                    "SELECT MAX(amount) FROM db.t", ErrorCode.MISFIT, "db.t", "amount", shown, "on_misfit: as_null");
            strict.fails("SELECT amount FROM db.t", ErrorCode.MISFIT, "db.t", "amount", shown);
            assertThat(lenient.pushed("SELECT COUNT(amount), COUNT(*) FROM db.t"))
                    .containsExactly("1|2");
            assertThat(lenient.pushed("SELECT amount FROM db.t ORDER BY amount"))
                    .last()
                    .isEqualTo("NULL");
        }
    }

    @Test
    void aMisfitThatIsNullStaysUnknownUnderNot() throws SQLException {
        String script = "CREATE TABLE t (n INTEGER);\nINSERT INTO t VALUES (1), (9), ('n/a'), (2.5);";
        try (Trial trial = Trial.of(url(), script, Map.of("on_misfit", "as_null"))) {
            assertThat(trial.pushed("SELECT n < 5, NOT (n = 1) FROM db.t ORDER BY n"))
                    .containsExactly("true|false", "false|true", "NULL|NULL", "NULL|NULL");
            assertThat(trial.pushed("SELECT n FROM db.t WHERE n > 1")).containsExactly("9");
        }
    }

    @Test
    void everySpellingOfATimeIsOneValue() throws SQLException {
        try (Trial trial = open("""
                CREATE TABLE t (at TIMESTAMP);
                INSERT INTO t VALUES ('2024-03-10'), ('2024-03-10 00:00'), ('2024-03-10T00:00:00Z'),
                  ('2024-03-10 00:00:00.0000009'), ('2024-03-09T19:00:00-05:00'), ('2024-03-10 05:30:00 +0530');
                """)) {
            assertThat(
                            trial.pushed(
                                    "SELECT \"at\", COUNT(*) FROM db.t WHERE \"at\" = TIMESTAMP '2024-03-10 00:00:00' GROUP BY 1"))
                    .containsExactly("2024-03-10 00:00:00|6");
        }
    }

    @Test
    void aRangeOverEpochSecondsIsAnErrorAndNotEmpty() throws SQLException {
        try (Trial trial = open("CREATE TABLE t (ts TIMESTAMP);\nINSERT INTO t VALUES (1700000000);")) {
            trial.fails(
                    "SELECT COUNT(*) FROM db.t WHERE ts > TIMESTAMP '2020-01-01 00:00:00'",
                    ErrorCode.MISFIT,
                    "1700000000");
        }
    }

    @Test
    void decimalsAreExactTo38Digits() throws SQLException {
        String script = """
                CREATE TABLE t (x TEXT);
                INSERT INTO t VALUES ('9999999999999999999999999999.9999999999'), ('9999999999999999999999999999.9999999998'),
                  ('-0.12'), ('-0.123'), ('-1.2'), ('0'), ('1e-10'), ('100');
                """;
        Map<String, ?> options = Map.of("tables", Map.of("t", Map.of("columns", Map.of("x", "DECIMAL(38,10)"))));
        try (Trial trial = Trial.of(url(), script, options)) {
            assertThat(trial.pushed("SELECT x FROM db.t WHERE x < 9999999999999999999999999999.9999999999 ORDER BY x"))
                    .containsExactly(
                            "-1.2000000000",
                            "-0.1230000000",
                            "-0.1200000000",
                            "0.0000000000",
                            "0.0000000001",
                            "100.0000000000",
                            "9999999999999999999999999999.9999999998");
            trial.fails("SELECT SUM(x) FROM db.t", ErrorCode.OVERFLOW);
        }
    }

    @Test
    void aLargeDoubleLeavesAFrameWithoutATrace() throws SQLException {
        try (Trial trial = open(
                "CREATE TABLE t (id INTEGER, f REAL);\nINSERT INTO t VALUES (1, 9e999), (2, 1e200), (3, 1), (4, 2);")) {
            assertThat(trial.pushed("SELECT SUM(f) OVER (ORDER BY id ROWS 1 PRECEDING) FROM db.t ORDER BY id"))
                    .containsExactly("Infinity", "Infinity", "1.0E200", "3.0");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16le", "UTF-16be"})
    void textIsInCodePointOrderUnderAnyEncodingAndCollation(String encoding) throws SQLException {
        try (Trial trial = open("PRAGMA encoding = '" + encoding + "';\n" + """
                CREATE TABLE t (s TEXT COLLATE NOCASE, r TEXT COLLATE RTRIM) STRICT;
                INSERT INTO t VALUES ('a', 'x'), ('A', 'x '), ('Ā', 'x'), ('😀', 'x'), ('ｚ', 'x');
                CREATE INDEX by_s ON t (s);
                CREATE VIEW v AS SELECT s, r FROM t;
                """)) {
            for (String table : List.of("db.t", "db.v")) {
                assertThat(trial.pushed("SELECT s FROM " + table + " ORDER BY s"))
                        .containsExactly("A", "a", "Ā", "ｚ", "😀");
                assertThat(trial.pushed("SELECT COUNT(DISTINCT s), COUNT(DISTINCT r), MAX(s) FROM " + table))
                        .containsExactly("5|2|😀");
                assertThat(trial.pushed("SELECT COUNT(*) FROM " + table + " WHERE s = 'a' OR s > 'ｚ'"))
                        .containsExactly("2");
                assertThat(trial.pushed("SELECT r, COUNT(*) FROM " + table + " GROUP BY r ORDER BY r"))
                        .containsExactly("x|4", "x |1");
            }
        }
    }

    @Test
    void aColumnWithNoTypeTakesThatOfItsValues() throws SQLException {
        String script = """
                CREATE TABLE t (n, f, mixed, price NUMERIC, shape POINT);
                INSERT INTO t VALUES (10, 1, 10, 0.12345678906, 7), (9, 2.5, 'b', 2, 'p');
                CREATE VIEW v AS SELECT n, n * 2 AS twice FROM t;
                """;
        Map<String, ?> options = Map.of("tables", Map.of("q", Map.of("sql", "SELECT price, n + 1 AS m FROM t")));
        try (Trial trial = Trial.of(url(), script, options)) {
            assertThat(trial.pushed("SELECT MAX(n), SUM(f), MIN(mixed), SUM(price), MIN(shape) FROM db.t"))
                    .containsExactly("10|3.5|10|2.123456789060|7");
            assertThat(trial.pushed("SELECT n FROM db.t WHERE mixed = '10' AND shape = '7'"))
                    .containsExactly("10");
            assertThat(trial.pushed("SELECT MAX(n), SUM(twice) FROM db.v")).containsExactly("10|38");
            assertThat(trial.pushed("SELECT m FROM db.q WHERE price = 2")).containsExactly("10");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            SELECT n FROM db.t WHERE id = 1; INTEGER PRIMARY KEY
            SELECT id FROM db.t WHERE n IN (5, 6); by_n
            SELECT id FROM db.t WHERE s = 'a'; by_s
            SELECT id FROM db.t WHERE name = 'Kim'; by_name
            SELECT id FROM db.t WHERE x = 1.005; by_x
            SELECT id FROM db.t WHERE ts = TIMESTAMP '2024-01-01 23:00:00'; by_ts
            SELECT a.id FROM db.t a JOIN db.t b ON a.n = b.n; by_n
            """)
    void anIndexStillFindsTheRows(String query, String index) throws SQLException {
        try (Trial trial = open("""
                        CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER, s TEXT, name TEXT COLLATE NOCASE, x DECIMAL(6,2), ts TIMESTAMP);
                        INSERT INTO t VALUES (1, 5, 'a', 'Kim', 1.005, '2024-01-02T01:00+02:00'), (2, NULL, 'A', 'KIM', 1.004, '2024-01-02');
                        CREATE INDEX by_n ON t (n);
                        CREATE INDEX by_s ON t (s);
                        CREATE INDEX by_name ON t (name);
                        CREATE INDEX by_x ON t (x);
                        CREATE INDEX by_ts ON t (ts);
                        """);
                Trial lenient = Trial.of(url(), "", Map.of("on_misfit", "as_null"))) {
            for (Trial each : List.of(trial, lenient)) {
                assertThat(each.pushed(query)).hasSize(1);
                assertThat(plan(each.sent(query))).anyMatch(step -> step.startsWith("SEARCH") && step.contains(index));
            }
        }
    }

    @Test
    void aMisfitUnderNotIsNotCounted() throws SQLException {
        try (Trial trial = open("CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (9), ('n/a');")) {
            trial.fails("SELECT COUNT(*) FROM db.t WHERE NOT (n < 5)", ErrorCode.MISFIT, "n/a");
        }
    }

    @Test
    void aJoinThatNoIndexCouldServeStaysUnlessForced() throws SQLException {
        String query = "SELECT COUNT(*) FROM db.t a JOIN db.t b ON a.d = b.d";
        try (Trial trial =
                open("CREATE TABLE t (d DATE); INSERT INTO t VALUES ('2024-01-01'), ('2024-01-01T00:00Z');")) {
            assertThat(trial.pushed(query)).containsExactly("4");
            assertThat(trial.rows("auto", "EXPLAIN " + query).toString()).contains("every pair of rows");
        }
    }

    /** A frame that asked a Java aggregate for its value too early would end the JVM, not just fail. */
    @Test
    void noFrameAsksForAValueBeforeItsFirstRow() throws SQLException {
        List<String> bounds = List.of("2 PRECEDING", "0 PRECEDING", "CURRENT ROW", "0 FOLLOWING", "2 FOLLOWING");
        try (Trial trial = open(
                "CREATE TABLE t (k INTEGER, x INTEGER); INSERT INTO t VALUES (NULL, 1), (NULL, 2), (1, NULL), (5, 3);")) {
            for (String order : List.of(
                    "PARTITION BY x ORDER BY k ROWS",
                    "ORDER BY k, x ROWS",
                    "ORDER BY k RANGE",
                    "ORDER BY k DESC NULLS FIRST RANGE",
                    "ORDER BY k GROUPS")) {
                for (int start = 0; start < bounds.size(); start++) {
                    for (String end : bounds.subList(start, bounds.size())) {
                        String query = "SELECT SUM(x) OVER (" + order + " BETWEEN " + bounds.get(start) + " AND " + end
                                + ") FROM db.t ORDER BY k, x";
                        assertThat(trial.rows("always", query)).as(query).isEqualTo(trial.rows("never", query));
                    }
                }
            }
        }
    }

    @Test
    void aFileThatIsMissingIsNotCreated() {
        Path missing = folder.resolve("typo.db");
        try (Source source = Sources.open(SourceConfig.of("db", "jdbc:sqlite:" + missing))) {
            assertThatThrownBy(source::ping).hasMessageContaining("typo.db");
        }
        assertThat(missing).doesNotExist();
    }

    private List<String> plan(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url());
                Statement statement = connection.createStatement()) {
            SqliteFunctions.register(connection);
            List<String> steps = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery("EXPLAIN QUERY PLAN " + sql)) {
                while (rows.next()) {
                    steps.add(rows.getString("detail"));
                }
            }
            return steps;
        }
    }

    private Trial open(String script) throws SQLException {
        return Trial.of(url(), script.replace("; ", ";\n"));
    }

    private String url() {
        return "jdbc:sqlite:" + folder.resolve("test.db");
    }
}
