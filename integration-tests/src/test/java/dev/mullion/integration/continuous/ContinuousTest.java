package dev.mullion.integration.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.rollup.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When windows close, and what reaches the sink. */
class ContinuousTest {
    private static final String SUMS =
            "SELECT window_start, SUM(n) AS total FROM TUMBLE(APPENDS(TABLE pg.e), 't', '5m') GROUP BY 1";
    private static final String TOTALS = "SELECT MINUTE(window_start), total FROM local.q ORDER BY window_start";

    @TempDir
    Path folder;

    private TestDatabase database;
    private Bay bay;

    @BeforeEach
    void start() {
        database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE TABLE e (t timestamptz, k int, n int)",
                "CREATE TABLE f (LIKE e)",
                "CREATE TABLE names AS SELECT k, 'name' || k AS name FROM generate_series(0, 1) k");
        open();
    }

    @AfterEach
    void stop() {
        bay.close();
    }

    @Test
    void keepsTheCompatibilityItWasMadeUnder() {
        bay.run("SET compatibility = 'postgresql'; CREATE CONTINUOUS QUERY q WITH (" + Bay.QUICK
                + ") AS INSERT INTO local.q " + SUMS.replace("SUM(n)", "SUM(LENGTH(CONCAT(n, NULL)))"));
        bay.close();
        open();
        add("12:01", 100);
        add("12:06", 2);
        assertThat(bay.run(TOTALS)).isEqualTo("0 3");
    }

    @Test
    void lateRowsAreCountedAndLeaveTheirWindow() {
        create(", on_late = 'count'", "local.q", SUMS);
        add("12:01", 1);
        add("12:06", 2);
        add("12:11", 4);
        add("12:02", 8);
        assertThat(bay.run(TOTALS)).isEqualTo("0 1, 5 2");
        assertThat(bay.status("q", "\"rows\", late_rows")).isEqualTo("2 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "out"})
    void recomputingReplacesWindowsWithinTheLookbackAndBeforeIt(String sink) {
        create(
                ", on_late = 'recompute', lookback = '20 minutes'",
                sink + ".q",
                "SELECT window_end, SUM(n) AS total FROM HOP(APPENDS(TABLE pg.e), 't', '5m', '10m') GROUP BY 1");
        String totals = "SELECT MINUTE(window_end), total FROM " + sink + ".q ORDER BY window_end";
        add("12:01", 1);
        add("12:06", 2);
        add("12:11", 4);
        add("12:16", 8);
        add("12:07", 16);
        assertThat(bay.run(totals)).isEqualTo("5 1, 10 19, 15 22");
        add("12:51", 32);
        add("12:02", 64);
        // Only one poll in ten looks before the lookback.
        for (int polls = 0; polls < 10; polls++) {
            bay.settle("q");
        }
        assertThat(bay.run(totals)).isEqualTo("5 65, 10 83, 15 22, 20 12, 25 8");
        assertThat(bay.status("q", "late_rows")).isEqualTo("2");
    }

    @Test
    void aRowInTheFarFutureClosesNothing() {
        database.execute("INSERT INTO e VALUES ('2999-01-01Z', 0, 1), ('infinity', 0, 1), (NULL, 0, 1)");
        create("", "local.q", SUMS);
        add("12:01", 1);
        add("12:02", 2);
        assertThat(bay.run(TOTALS)).isEmpty();
        add("12:06", 4);
        assertThat(bay.run(TOTALS)).isEqualTo("0 3");
        assertThat(bay.status("q", "future_row, late_rows")).isEqualTo("2999-01-01 00h 0");
    }

    @Test
    void theClockClosesWindowsOfAnIdleTable() {
        database.execute("INSERT INTO e VALUES ('2025-03-01 12:01Z', 0, 1), (now(), 0, 2)");
        database.execute("INSERT INTO f SELECT * FROM e WHERE n = 1");
        create(", idle = '1 hour'", "local.q", SUMS.replace("pg.e", "pg.f"));
        assertThat(bay.run(TOTALS)).isEqualTo("0 1");
        assertThat(bay.status("q", "lag BETWEEN INTERVAL 60 MINUTE AND INTERVAL 70 MINUTE"))
                .isEqualTo("true");
    }

    @Test
    void aQueryPausesAndResumesAcrossRestarts() {
        create("", "local.q", SUMS);
        add("12:01", 1);
        add("12:06", 2);
        bay.run("ALTER CONTINUOUS QUERY Q PAUSE");
        database.execute("INSERT INTO e VALUES ('2025-03-01 12:11Z', 0, 4)");
        bay.close();
        open();
        assertThat(bay.run("SHOW CONTINUOUS QUERIES")).startsWith("q paused local.q ");
        assertThat(bay.run(TOTALS)).isEqualTo("0 1");
        bay.run("ALTER CONTINUOUS QUERY q RESUME");
        bay.settle("q");
        bay.close();
        open();
        add("12:16", 8);
        assertThat(bay.run(TOTALS)).isEqualTo("0 1, 5 2, 10 4");
        bay.lab.refuses("DROP TABLE local.q", ErrorCode.INVALID_ARGUMENT, "drop that first");
        bay.run("DROP CONTINUOUS QUERY q");
        assertThat(bay.run("SHOW CONTINUOUS QUERIES")).isEmpty();
        assertThat(bay.run(TOTALS)).isEqualTo("0 1, 5 2, 10 4");
        bay.run("DROP TABLE local.q");
        bay.lab.refuses(TOTALS, ErrorCode.UNKNOWN_TABLE, "local.q");
    }

    @Test
    void aStepThatFailsWritesNothingAndIsTriedAgain() {
        create("", "out.q", SUMS);
        database.execute(
                "ALTER TABLE q ADD CONSTRAINT small CHECK (total < 2)",
                "INSERT INTO e VALUES ('2025-03-01 12:01Z', 0, 1), ('2025-03-01 12:06Z', 0, 2), ('2025-03-01 12:11Z', 0, 4)");
        bay.awaitState("q", "retrying");
        assertThat(bay.status("q", "last_error")).contains("SOURCE_FAILED", "small");
        assertThat(bay.run("SELECT * FROM out.q")).isEmpty();
        database.execute("ALTER TABLE q DROP CONSTRAINT small");
        bay.settle("q");
        assertThat(bay.run(TOTALS.replace("local", "out"))).isEqualTo("0 1, 5 2");
    }

    @ParameterizedTest
    @CsvSource({
        "postgresql, timestamp(0), 0",
        "postgresql, timestamp(3), 3",
        "mysql, DATETIME, 0",
        "mariadb, DATETIME(3), 3",
        "h2, TIMESTAMP(3), 3",
        "duckdb, TIMESTAMP_S, 0",
        "duckdb, TIMESTAMP_MS, 3"
    })
    void aTimeThatItsColumnWouldRoundIsNotWritten(String kind, String type, int digits) {
        TestDatabase sink = TestDatabases.create(kind);
        sink.createTable("q", "latest " + type, "");
        bay.close();
        bay = new Bay(folder, database.config("pg", Bay.growing("t")), sink.config("out", Lab.WRITABLE));
        create(
                "",
                "out.q",
                "SELECT CAST(MAX(t) AS TIMESTAMP) AS latest FROM TUMBLE(APPENDS(TABLE pg.e), 't', '5m') GROUP BY window_start");
        add(digits == 0 ? "12:01:01" : "12:01:01.125", 1);
        add("12:06:01.0001", 1);
        String written = "SELECT CAST(latest AS VARCHAR) FROM out.q";
        String fitting = bay.run("SELECT CAST(CAST(MIN(t) AS TIMESTAMP) AS VARCHAR) FROM pg.e");
        assertThat(bay.run(written)).isEqualTo(fitting);
        database.execute("INSERT INTO e VALUES ('2025-03-01 12:11Z', 0, 1)");
        bay.awaitState("q", "retrying");
        assertThat(bay.status("q", "last_error")).contains("keeps " + digits + " decimals", "12:06:01.0001");
        assertThat(bay.run(written)).isEqualTo(fitting);
    }

    /** {E} and {F} are the two tables, or APPENDS over them. The last rows only close the others' windows. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT window_end, name, COUNT(DISTINCT n) AS c FROM TUMBLE({E}, 't', '7h') e LEFT JOIN pg.names USING (k) GROUP BY 1, 2",
                "SELECT window_end, k, SUM(n) AS s FROM HOP({E}, 't', '2h', '5h') GROUP BY window_end, ROLLUP(k)",
                "SELECT window_end, MAX(n) AS m FROM TUMBLE({E}, 't', '1 day', 'Europe/Berlin') GROUP BY 1",
                "SELECT window_end, COUNT(*) AS c FROM HOP({E}, 't', '1 month', '2 months', 'Asia/Tokyo') GROUP BY 1",
                "SELECT window_end, COUNT(*) AS c FROM TUMBLE((SELECT t - INTERVAL 90 MINUTE AS u FROM {e}), 'u', '6h') GROUP BY 1",
                "SELECT window_end, COUNT(*) AS c FROM TUMBLE((SELECT t FROM {e} UNION ALL SELECT t FROM {f}), 't', '6h') GROUP BY 1",
                "SELECT window_end, n FROM TUMBLE({E}, 't', '6h') QUALIFY ROW_NUMBER() OVER (PARTITION BY window_end ORDER BY n DESC) = 1",
                "SELECT window_end, COUNT(a.n) AS l, COUNT(b.n) AS r FROM TUMBLE({E}, 't', '1h') a FULL JOIN TUMBLE({F}, 't', '1h') b USING (window_end) GROUP BY 1",
                "SELECT t AS window_end, n, name FROM {e} JOIN pg.names USING (k) WHERE n % 2 = 0"
            })
    void catchingUpInStepsGivesTheBatchAnswer(String query) {
        database.execute(
                "INSERT INTO e SELECT timestamptz '2025-03-29Z' + i * interval '47 minutes', i % 3, i FROM generate_series(0, 119) i",
                "INSERT INTO f SELECT timestamptz '2025-03-28Z' + i * interval '131 minutes', i % 3, i FROM generate_series(0, 49) i",
                "INSERT INTO e VALUES ('2025-09-15Z', 0, 0)",
                "INSERT INTO f VALUES ('2025-09-15Z', 0, 0)");
        create(", step_rows = '40'", "local.q", query.replaceAll("(?i)\\{(.)}", "APPENDS(TABLE pg.$1)"));
        String batch = query.replaceAll("\\{([EF])}", "TABLE pg.$1").replaceAll("\\{(.)}", "pg.$1");
        String order = " ORDER BY 1, 2";
        assertThat(bay.run("SELECT * FROM local.q" + order))
                .isNotEmpty()
                .isEqualTo(bay.run("SELECT * FROM (" + batch + ") WHERE window_end < '2025-08-01'" + order));
    }

    @Test
    void aStepReadsABoundedNumberOfRows() {
        database.execute(
                "INSERT INTO e SELECT timestamptz '2025-03-01Z' + i * interval '1 minute', 0, 1 FROM generate_series(0, 61) i");
        create(", step_rows = '20'", "out.q", SUMS);
        // A row's xmin is the transaction that wrote it.
        database.execute("CREATE TABLE steps AS SELECT sum(total)::int AS n FROM q GROUP BY xmin::text");
        assertThat(bay.run("SELECT n FROM pg.steps")).isEqualTo("20, 20, 20");
    }

    @Test
    void aGrowingFileMayWidenItsNumbers() throws IOException {
        Path file = Files.createDirectory(folder.resolve("logs")).resolve("hits.jsonl");
        String line = "{\"t\": \"2025-03-01T%s:00Z\", \"n\": %s}\n";
        Files.writeString(file, line.formatted("12:01", "1") + line.formatted("12:06", "2"));
        try (Bay own = new Bay(folder.resolve("own"), Lab.files("logs", file.getParent(), Bay.growing("t")))) {
            own.run("CREATE CONTINUOUS QUERY q WITH (" + Bay.QUICK + ") AS INSERT INTO local.q "
                    + SUMS.replace("pg.e", "logs.hits"));
            own.settle("q");
            Files.writeString(
                    file, line.formatted("12:07", "0.25") + line.formatted("12:11", "4"), StandardOpenOption.APPEND);
            own.settle("q");
            assertThat(own.run(TOTALS)).isEqualTo("0 1, 5 2.25");
        }
    }

    @Test
    void aSelectTellsOfTheRecordsThatItSkips() throws IOException {
        Path file = Files.createDirectory(folder.resolve("logs")).resolve("hits.jsonl");
        String line = "{\"t\": \"2025-03-01T%s:00Z\", \"n\": 1}\n";
        Files.writeString(file, line.formatted("12:01") + "{broken\n" + line.formatted("12:06"));
        Map<String, String> options = Map.of("change_time", "t", "on_error", "skip");
        try (Lab own = new Lab(folder.resolve("own"), Lab.files("logs", file.getParent(), options))) {
            assertThat(own.run(SUMS.replace("pg.e", "logs.hits") + " LIMIT 1")).isEqualTo("2025-03-01 12h 1");
            assertThat(own.warnings).singleElement().asString().contains("hits.jsonl", "1 malformed");
        }
    }

    private void open() {
        bay = new Bay(folder, database.config("pg", Bay.growing("t")), database.config("out", Lab.WRITABLE));
    }

    private void create(String options, String sink, String query) {
        bay.run("CREATE CONTINUOUS QUERY q WITH (" + Bay.QUICK + options + ") AS INSERT INTO " + sink + " " + query);
        bay.settle("q");
    }

    private void add(String time, int n) {
        database.execute("INSERT INTO e VALUES ('2025-03-01 " + time + "Z', 0, " + n + ")");
        bay.settle("q");
    }
}
