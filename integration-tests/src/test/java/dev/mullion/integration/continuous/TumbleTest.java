package dev.mullion.integration.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.rollup.Lab;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** TUMBLE and HOP in ordinary queries. */
class TumbleTest {
    private static final String ONE = "(SELECT TIMESTAMP '2025-03-30 12:03:18' AS t)";

    @TempDir
    static Path folder;

    private static Lab lab;

    @BeforeAll
    static void start() {
        lab = new Lab(folder);
    }

    @AfterAll
    static void stop() {
        lab.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            TUMBLE(TABLE e, 't', INTERVAL 5 MINUTE)                | 2025-03-30 12h 2025-03-30 12:05:00
            TABLE(TUMBLE(TABLE e, DESCRIPTOR(T), '7 seconds'))     | 2025-03-30 12:03:16 2025-03-30 12:03:23
            tumble((SELECT * FROM e), "t", INTERVAL '1' WEEK)      | 2025-03-27 00h 2025-04-03 00h
            TUMBLE(TABLE (SELECT * FROM e), t, INTERVAL 5 MONTH) w | 2025-01-01 00h 2025-06-01 00h
            HOP(TABLE e, 't', '5m', '10m')                         | 2025-03-30 11:55:00 2025-03-30 12:05:00, 2025-03-30 12h 2025-03-30 12:10:00
            HOP(TABLE e, 't', '5m', '7m')                          | 2025-03-30 12h 2025-03-30 12:07:00
            HOP(TABLE e, 't', '5m', '3m')                          | ``
            HOP(TABLE e, 't', '1 month', '2 months')               | 2025-02-01 00h 2025-04-01 00h, 2025-03-01 00h 2025-05-01 00h
            TUMBLE((SELECT TIMESTAMP '1969-12-31 23:59:59' AS t), 't', '5m') | 1969-12-31 23:55:00 1970-01-01 00h
            TUMBLE((SELECT CAST(NULL AS TIMESTAMP) AS t), 't', '5m')         | ``
            TUMBLE((SELECT t AT TIME ZONE 'UTC' AS t FROM e), 't', '1 day', 'Europe/Berlin') | 2025-03-29 23h 2025-03-30 22h
            """)
    void aRowLiesInItsWindows(String from, String windows) {
        assertThat(lab.run("WITH e AS " + ONE + " SELECT window_start, window_end FROM " + from + " ORDER BY 1"))
                .isEqualTo(windows);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            TUMBLE(TABLE e, 'u', '5m')                        | UNKNOWN_COLUMN   | unknown column u
            TUMBLE((SELECT 1 AS t), 't', '5m')                | TYPE_MISMATCH    | needs a timestamp column, and t is INTEGER
            TUMBLE(TABLE e, 't')                              | INVALID_ARGUMENT | TUMBLE takes
            TUMBLE(TABLE e, 1, '5m')                          | INVALID_ARGUMENT | the name of a column
            TUMBLE(1, 't', '5m')                              | INVALID_ARGUMENT | reads TABLE and a name
            TUMBLE(TABLE e, 't', INTERVAL 0 MINUTE)           | INVALID_ARGUMENT | positive length
            TUMBLE(TABLE e, 't', '1 month 1 day')             | INVALID_ARGUMENT | positive length
            TUMBLE(TABLE e, 't', '2000 years')                | INVALID_ARGUMENT | at most 1000 years
            TUMBLE(TABLE e, 't', 5)                           | TYPE_MISMATCH    | must be an interval
            TUMBLE(TABLE e, 't', '1 day', 'Mars')             | INVALID_ARGUMENT | unknown time zone
            HOP(TABLE e, 't', '1 day', '1 month')             | INVALID_ARGUMENT | must both be
            HOP(TABLE e, 't', '1s', '1 day')                  | LIMIT_EXCEEDED   | puts it in 86400
            TUMBLE(TUMBLE(TABLE e, 't', '1m'), 't', '5m')     | DUPLICATE_NAME   | adds window_start
            """)
    void badArgumentsAreRefused(String from, ErrorCode code, String words) {
        lab.refuses("WITH e AS " + ONE + " SELECT * FROM " + from, code, words);
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "duckdb", "sqlite"})
    void aDatabaseGroupsByTheWindow(String kind) {
        TestDatabase database = TestDatabases.create(kind);
        database.createTable(
                "e",
                "t TIMESTAMP, n INTEGER",
                "('2025-03-01 12:03:18', 1), ('2025-03-01 12:04:59', 2), ('2025-03-01 12:05:00', 4), (NULL, 8)");
        String query = "SELECT window_end, SUM(n) FROM %s GROUP BY window_end ORDER BY 1";
        Map<String, String> answers = Map.of(
                "TUMBLE(TABLE db.e, 't', '5m')",
                "2025-03-01 12:05:00 3, 2025-03-01 12:10:00 4",
                "HOP(TABLE db.e, 't', '5m', '10m')",
                "2025-03-01 12:05:00 3, 2025-03-01 12:10:00 7, 2025-03-01 12:15:00 4");
        try (Lab own = new Lab(folder.resolve(kind), database.config("db"))) {
            answers.forEach((from, rows) -> {
                assertThat(own.run("SET join_reduction = 'always'; " + query.formatted(from)))
                        .isEqualTo(rows);
                assertThat(own.run("SET pushdown = 'never'; " + query.formatted(from)))
                        .isEqualTo(rows);
                assertThat(own.run("SET join_reduction = 'always'; EXPLAIN " + query.formatted(from)))
                        .contains("GROUP BY");
            });
        }
    }
}
