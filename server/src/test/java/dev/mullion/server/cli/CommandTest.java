package dev.mullion.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.server.access.PasswordHash;
import dev.mullion.server.endpoint.TestServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandTest {
    private static final String REVENUE = """
            -- an inline table: column types are inferred, an empty cell is NULL
            MonthlyRevenue := [
            | region | month | revenue |
            |--------|-------|---------|
            | East   | 1     | 100     |
            | East   | 2     | 120     |
            | East   | 3     | 90      |
            | West   | 1     | 80      |
            | West   | 2     | 95      |
            ];
            query { ROLLING SUM(revenue) OVER ALL ROWS SORT month ASC PER region AS running (MonthlyRevenue) };
            """;

    private static TestServer server;

    private record Outcome(int status, String out, String err) {}

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = new TestServer(folder);
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @Test
    void printsARunningSumAndItsPlan() {
        assertThat(hereAndThere("-e", REVENUE)).isEqualTo(new Outcome(0, """
                 region  month  revenue  running
                 ──────  ─────  ───────  ───────
                 East        1      100      100
                 East        2      120      220
                 East        3       90      310
                 West        1       80       80
                 West        2       95      175
                (5 rows)
                """, ""));
        assertThat(hereAndThere("--explain", "-e", REVENUE).out()).isEqualTo("""
                ROLLING SUM(revenue) OVER ALL ROWS SORT month↑ PER region AS running  ~5 rows
                └─ Scan MonthlyRevenue  ~5 rows
                """);
    }

    @Test
    void optimizePrintsTheRewritesAndNoRows() {
        String query = "σ ticker = \"ACME\" (ROLLING SUM(qty) OVER 2 ROWS SORT t PER ticker AS s (h2.ticks))";
        assertThat(hereAndThere("--optimize", "-e", query).out())
                .contains("WINDOW-001")
                .doesNotContain("rows)\n");
    }

    @Test
    void aServerLosesNoDigit() {
        assertThat(hereAndThere("--format", "json", "--set", "time_zone=Europe/Berlin", "-e", "SELECT * FROM big.odd"))
                .isEqualTo(new Outcome(0, """
                        [
                        {"nan":"NaN","low":"-Infinity","never":"infinity","fine":"2026-01-01 12:00:00.123456",\
                        "moment":"2026-07-01 14:00:00"}
                        ]
                        """, ""));
    }

    @Test
    void aScriptStopsAtItsFirstErrorAndSaysWhere() {
        String script = "SELECT 1 AS a;\n\n  SELECT pirce FROM h2.ticks; SELECT 2 AS b";
        Outcome outcome = hereAndThere("--format", "csv", "-e", script);
        assertThat(outcome.status()).isOne();
        assertThat(outcome.out()).isEqualTo("a\n1\n");
        assertThat(outcome.err())
                .startsWith("[UNKNOWN_COLUMN] line 3, column 10: ")
                .hasLineCount(1);
        assertThat(hereAndThere("--explain", "-e", script).err()).isEqualTo(outcome.err());
        assertThat(mullion("run", "--verbose", "-e", "SELEC").err()).contains("\tat dev.mullion");
    }

    @ParameterizedTest
    @CsvSource({"table, rows)", "json, ]"})
    void aFailureMidResultLeavesItUnfinished(String format, String ending) {
        Outcome outcome = mullion(
                "run", "--url", server.endpoint().httpUrl(), "--format", format, "-e", "SELECT n FROM worn.numbers");
        assertThat(outcome.status()).isOne();
        assertThat(outcome.out().lines().count()).isGreaterThan(5000);
        assertThat(outcome.out().contains(ending)).isFalse();
        assertThat(outcome.err()).contains("worn out");
    }

    @Test
    void readsAFileOrStandardInput(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("q.sql"), "SELECT 'σ' AS s;\r\n", StandardCharsets.UTF_16);
        Outcome expected = new Outcome(0, "{\"s\":\"σ\"}\n", "");
        assertThat(mullion("run", "--format", "jsonl", file.toString())).isEqualTo(expected);
        assertThat(withInput("\uFEFFSELECT 'σ' AS s", "run", "--format", "jsonl", "-"))
                .isEqualTo(expected);
    }

    @Test
    void outputThatCannotBeWrittenIsAFailure() throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = Terminal.of(InputStream.nullInputStream(), closed, err, Map.of());
        assertThat(Main.run(terminal, "run", "-e", "SELECT 1")).isOne();
        assertThat(err.toString(StandardCharsets.UTF_8)).startsWith("cannot write");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            chek                                               | did you mean check?
            run --fromat=hunter2                               | no option --fromat; did you mean --format?
            --config a.yaml check                              | --config goes after the command
            check a.yaml                                       | put --config before it
            run -e SELECT 1 FROM t                             | the statements in quotes
            hash-password hunter2                              | asks for the password
            completion fish                                    | bash and zsh only
            run                                                | exactly one of FILE
            run no-such.sql                                    | cannot read the script no-such.sql
            run -e x --format xml                              | --format
            run -e x --set pushdown=sometimes                  | pushdown is
            run -e x --url ftp://x                             | --url takes
            run -e x --url http://127.0.0.1 --source a=b.db    | leave out
            run -e x --config no-such.yaml                     | no such file
            run pg=jdbc:postgresql://db/x?password=hunter2     | cannot read the script pg=
            check pg=jdbc:postgresql://db/x?password=hunter2   | put --source before it
            serve                                              | needs --config
            demo --port 70000                                  | a port is a number
            """)
    void wrongUsageExitsWithTwo(String line, String message) {
        Outcome outcome = mullion(line.split(" "));
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).contains(message).doesNotContain("hunter2", "\tat ");
    }

    @Test
    void theConsolesAddressReachesTheServer() {
        assertThat(mullion(
                        "run",
                        "--url",
                        server.endpoint().httpUrl() + "/admin",
                        "--format",
                        "csv",
                        "-e",
                        "SELECT 1 AS n"))
                .isEqualTo(new Outcome(0, "n\n1\n", ""));
    }

    @Test
    void aWrongGuessAtAFilesTableIsToldItsName(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("sales.csv"), "n\n1\n");
        assertThat(mullion("run", "--source", "t=" + file, "-e", "SELECT * FROM t.data")
                        .err())
                .endsWith("unknown table t.data; the only table there is sales\n");
    }

    @Test
    void helpIsACommandToo() {
        assertThat(mullion("help", "run")).isEqualTo(mullion("run", "--help"));
    }

    @Test
    void checkGoesOnPastASourceThatIsDown() {
        Outcome outcome = mullion("check", "--source", source("down"), "--source", source("lite"));
        assertThat(outcome.status()).isOne();
        assertThat(outcome.out()).contains("down: failed", "lite: ok, SQLite", "2 tables");
        assertThat(outcome.err()).contains("[SOURCE_UNREACHABLE]", "check its path");
        assertThat(mullion("check", "--source", source("h2")).status()).isZero();
    }

    @Test
    void theDemoShowsRowsPlansAndItsUrl() {
        Outcome outcome = mullion("demo", "--once");
        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.status()).isZero();
        assertThat(outcome.out())
                .contains(
                        "(12 rows)",
                        "ROWS BETWEEN 2 PRECEDING AND CURRENT ROW",
                        "Bolt Freight",
                        "orders.json",
                        "jdbc:avatica:remote:");
    }

    @Test
    void aFileNeedsNoConfig(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("ticks.json"), "[{\"id\": 1, \"price\": 2.5}]");
        for (String table : List.of("t.ticks", "ticks", "t")) {
            assertThat(mullion("run", "--source", "t=" + file, "--format", "csv", "-e", "SELECT * FROM " + table))
                    .isEqualTo(new Outcome(0, "id,price\n1,2.5\n", ""));
        }
    }

    @Test
    void theAccessLogExampleRuns() {
        String example = "../examples/access-log/";
        assertThat(mullion("run", "--config", example + "mullion.yaml", "--format", "csv", example + "error-rate.sql")
                        .out())
                .contains(
                        "09:02:00,6,0,0",
                        "09:03:00,4,2,13.3",
                        "09:04:00,5,5,46.7",
                        "09:05:00,6,0,46.7",
                        "09:06:00,4,0,33.3");
    }

    /** Runs in this process and on the server, which must agree. */
    private static Outcome hereAndThere(String... options) {
        Outcome here = run(List.of("--source", source("h2"), "--source", source("big")), options);
        assertThat(run(List.of("--url", server.endpoint().jdbcUrl()), options)).isEqualTo(here);
        return here;
    }

    private static Outcome run(List<String> where, String... options) {
        return mullion(Stream.of(List.of("run"), where, List.of(options))
                .flatMap(List::stream)
                .toArray(String[]::new));
    }

    private static String source(String name) {
        return name + "=" + server.urls().get(name);
    }

    private static Outcome mullion(String... arguments) {
        return withInput("", arguments);
    }

    private static Outcome withInput(String input, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        InputStream in = new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8));
        int status = Main.run(Terminal.of(in, out, err, Map.of()), arguments);
        return new Outcome(status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "xlsx", "csv", "json"})
    void writesAFileThatReadsBackAndReplacesItOnlyOnSuccess(String format, @TempDir Path folder) throws IOException {
        String query =
                "SELECT 1.25 AS n, 'é \"x\", _x0041_' AS words, TIMESTAMP '2026-01-02 03:04:05.5' AS moment, DATE '2026-01-02' AS dated, true AS flag";
        String file = folder.resolve("result." + format).toString();
        for (List<String> where :
                List.of(List.<String>of(), List.of("--url", server.endpoint().jdbcUrl()))) {
            assertThat(run(where, "--output", file, "-e", query)).isEqualTo(new Outcome(0, "", ""));
            assertThat(run(where, "--output", file, "-e", "SELECT 1 / (n - 5000) FROM generate_series(1, 9000) g(n)")
                            .status())
                    .isEqualTo(1);

            assertThat(mullion("run", "--source", "f=" + file, "-e", "SELECT * FROM f"))
                    .isEqualTo(mullion("run", "-e", query));
        }
        try (Stream<Path> left = Files.list(folder)) {
            assertThat(left).hasSize(1);
        }
    }

    @Test
    void parquetKeepsEveryDigitAndByte(@TempDir Path folder) {
        String query =
                "SELECT 12345678901234567890.123456789 AS n, CAST(0.1 AS REAL) AS r, UNHEX('00FF') AS b, TIME '01:02:03.000004' AS t,"
                        + " TIMESTAMPTZ '2026-01-02 03:04:05.000006+01' AS z, ARRAY[1, NULL] AS a, INTERVAL '90' MINUTE AS i";
        String file = folder.resolve("result.parquet").toString();

        assertThat(mullion("run", "--format", "parquet", "--output", file, "-e", query)
                        .err())
                .isEmpty();
        assertThat(mullion("run", "--source", "f=" + file, "-e", "SELECT * FROM f"))
                .isEqualTo(mullion("run", "-e", query));
        assertThat(mullion("run", "--format", "parquet", "-e", query).err()).contains("needs --output FILE");
    }

    @Test
    void csvForAProgramKeepsTextAsItIs() {
        String query = "SELECT '+49 30 1234' AS phone";

        assertThat(hereAndThere("--format", "csv", "-e", query).out()).isEqualTo("phone\n'+49 30 1234\n");
        assertThat(hereAndThere("--format", "csv", "--verbatim", "-e", query).out())
                .isEqualTo("phone\n+49 30 1234\n");
    }

    @Test
    void checkTriesThePoliciesAndShowsWhatAUserSees(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("people.csv"), "id,ssn,salary\n1,123-45,9\n");
        String config = """
                sources: {f: {path: people.csv}}
                roles: {staff: {sources: [f], rows: {f.people: "id > 0"}, masks: {f.people.ssn: "right(ssn, 2)"}, hide: [f.people.salary]}}
                users: {ana: {password_hash: '%s', roles: [staff]}}
                """.formatted(
                        PasswordHash.of("x", PasswordHash.FEWEST_ITERATIONS).text());
        Path file = Files.writeString(folder.resolve("m.yaml"), config);

        assertThat(mullion("check", "--config", file.toString(), "--user", "ana")
                        .out())
                .contains(
                        "role staff: ok", "people (id, ssn)", "rows: (id > 0)", "ssn: right(ssn, 2)", "salary: hidden");

        Files.writeString(file, config.replace("id > 0", "number > 0"));
        Outcome broken = mullion("check", "--config", file.toString());
        assertThat(broken.status()).isEqualTo(1);
        assertThat(broken.err()).contains("f.people: denied", "unknown column number");
    }
}
