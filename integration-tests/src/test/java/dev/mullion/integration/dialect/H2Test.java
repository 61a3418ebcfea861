package dev.mullion.integration.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.error.ErrorCode;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** H2's own types and settings, each of which could change an answer. */
class H2Test {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"SET IGNORECASE FALSE", "SET IGNORECASE TRUE", "SET COLLATION ENGLISH STRENGTH PRIMARY"})
    void textIsInCodePointOrderUnderAnyCollation(String setting) throws SQLException {
        try (Trial trial = Trial.of(url(), setting + ";\n" + """
                CREATE TABLE t (s VARCHAR(9), c CHAR(4));
                CREATE INDEX ON t (s);
                CREATE INDEX ON t (c);
                INSERT INTO t VALUES ('a', 'a'), ('A', 'A'), ('a ', 'b'), ('😀', 'b'), ('ｚ', 'b');
                """)) {
            assertThat(trial.pushed("SELECT s, COUNT(*) FROM db.t GROUP BY s ORDER BY s"))
                    .containsExactly("A|1", "a|1", "a |1", "ｚ|1", "😀|1");
            assertThat(trial.pushed("SELECT COUNT(DISTINCT s), MAX(s), MIN(c) FROM db.t"))
                    .containsExactly("5|😀|A");
            assertThat(trial.pushed("SELECT c || '!' FROM db.t WHERE s LIKE 'a' AND c = 'a'"))
                    .containsExactly("a!");
            assertThat(
                            trial.pushed(
                                    "SELECT s FROM db.t WHERE s IN ('A', 'a ') AND (c IN ('A', 'x') OR c = 'y' OR c = 'b') ORDER BY s"))
                    .containsExactly("A", "a ");
            assertThat(trial.pushed("SELECT COUNT(*) FROM db.t a JOIN db.t b ON a.s = b.c"))
                    .containsExactly("2");
            assertThat(trial.pushed("SELECT COUNT(*) OVER (PARTITION BY s) FROM db.t"))
                    .containsOnly("1");
            assertThat(trial.pushed("SELECT REPLACE(s, 'a', 'b'), POSITION('a' IN s) FROM db.t WHERE s = 'A'"))
                    .containsExactly("A|0");
        }
    }

    @Test
    void nanosecondsAreCutAndZonesDoNotCount() throws SQLException {
        try (Trial trial = Trial.of(url(), """
                CREATE TABLE t (ts TIMESTAMP(9), z TIMESTAMP(9) WITH TIME ZONE, tm TIME(9));
                INSERT INTO t VALUES ('2024-01-01 00:00:00.0000019', '2024-01-01 12:00:00.0000009+02', '23:59:59.9999999'),
                  ('2024-01-01 00:00:00.0000011', '2024-01-01 05:00:00-05', '23:59:59.999999');
                """)) {
            assertThat(
                            trial.pushed(
                                    "SELECT ts, z, tm, COUNT(*) OVER (PARTITION BY ts, z, tm) FROM db.t "
                                            + "WHERE ts <= TIMESTAMP '2024-01-01 00:00:00.000001' AND z = CAST('2024-01-01 10:00:00Z' AS TIMESTAMPTZ)"))
                    .hasSize(2)
                    .containsOnly("2024-01-01 00:00:00.000001|2024-01-01 10:00:00|23:59:59.999999|2");
            assertThat(trial.pushed("SELECT EXTRACT(HOUR FROM z) FROM db.t")).containsOnly("10");
        }
    }

    @Test
    void aWideNumberKeepsItsDigitsOrIsAMisfit() throws SQLException {
        String script = """
                CREATE TABLE t (id INT, f DECFLOAT, w NUMERIC(60, 20));
                INSERT INTO t VALUES (1, 0.00000000005, 1.5), (2, CAST('NaN' AS DECFLOAT), 1e30), (3, NULL, NULL);
                """;
        try (Trial strict = Trial.of(url(), script)) {
            assertThat(strict.rows("always", "SELECT f, w FROM db.t WHERE id <> 2 ORDER BY id"))
                    .map(Trial::line)
                    .containsExactly("0.000000000050|1.5000000000", "NULL|NULL");
            strict.fails("SELECT SUM(f) FROM db.t", ErrorCode.MISFIT, "db.T", "column F", "NaN");
            assertThat(strict.rows("always", "SELECT MAX(w) FROM db.t"))
                    .map(Trial::line)
                    .containsExactly("1" + "0".repeat(30) + ".0000");
        }
        try (Trial lenient = Trial.of(url(), "", Map.of("on_misfit", "as_null"))) {
            assertThat(lenient.pushed("SELECT COUNT(f), COUNT(w) FROM db.t")).containsExactly("1|2");
        }
    }

    @Test
    void otherTypesAreReadable() throws SQLException {
        try (Trial trial = Trial.of(url(), """
                CREATE TABLE t (u UUID, e ENUM('z', 'a'), j JSON, a INT ARRAY, c CLOB, b BINARY(2), n SMALLINT, r REAL, f FLOAT, h FLOAT(20));
                INSERT INTO t VALUES ('00000000-0000-0000-0000-00000000000a', 'z', JSON '{"k":1}', ARRAY[1], 'c', X'01', 32767, 0.5, 0.1, 0.1),
                  (NULL, 'a', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
                """)) {
            assertThat(trial.pushed("SELECT u, e, j, a, c, b, n + n, r, f, h FROM db.t ORDER BY e LIMIT 1"))
                    .containsExactly("00000000-0000-0000-0000-00000000000a|z|{\"k\":1}|[1]|c|0100|65534|0.5|0.1|0.1");
        }
    }

    @Test
    void aDeclaredNumberIsChecked() throws SQLException {
        String script = "CREATE TABLE t (s VARCHAR(9));\nINSERT INTO t VALUES ('10'), ('9'), ('1.5'), ('n/a');";
        Map<String, ?> table = Map.of("t", Map.of("columns", Map.of("s", "INTEGER")));
        try (Trial trial =
                Trial.of(url(), script, Map.of("dialect", "generic", "on_misfit", "as_null", "tables", table))) {
            assertThat(trial.pushed("SELECT MAX(s), COUNT(s) FROM db.t")).containsExactly("10|2");
        }
    }

    @Test
    void whatWouldDifferStays() throws SQLException {
        try (Trial trial = Trial.of(url(), "CREATE TABLE t (s VARCHAR(9));\nINSERT INTO t VALUES ('ß'), ('b');")) {
            assertThat(trial.kept("SELECT UPPER(s) FROM db.t ORDER BY s", "locale"))
                    .containsExactly("B", "ß");
            trial.fails("SELECT (SELECT s FROM db.t) FROM db.t", ErrorCode.TOO_MANY_ROWS);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            s = 'a'; BY_S
            n = 1; BY_N
            ts = TIMESTAMP '2024-01-01 00:00:00'; BY_TS
            """)
    void anIndexStillFindsTheRows(String condition, String index) throws SQLException {
        String query = "SELECT s, n FROM db.t WHERE " + condition;
        String sent;
        try (Trial trial = Trial.of(url(), """
                CREATE TABLE t (s VARCHAR(9), n SMALLINT, ts TIMESTAMP(9));
                CREATE INDEX by_s ON t (s);
                CREATE INDEX by_n ON t (n);
                CREATE INDEX by_ts ON t (ts);
                INSERT INTO t VALUES ('a', 1, '2024-01-01 00:00:00.0000009'), ('b', 2, NULL);
                """)) {
            assertThat(trial.pushed(query)).containsExactly("a|1");
            sent = trial.sent(query);
        }
        try (Connection connection = DriverManager.getConnection(url());
                Statement statement = connection.createStatement();
                ResultSet plan = statement.executeQuery("EXPLAIN " + sent)) {
            plan.next();
            assertThat(plan.getString(1)).contains(index + ":");
        }
    }

    private String url() {
        return "jdbc:h2:" + folder.resolve("test");
    }
}
