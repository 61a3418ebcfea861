package dev.mullion.integration.serving;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.database.TrinoCluster;
import dev.mullion.integration.tpch.TpchData;
import dev.mullion.server.cli.Main;
import dev.mullion.server.cli.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A server with a coordinator and two workers behind it, whose catalogs have no settings but their URLs. */
@EnabledIfSystemProperty(named = "mullion.test.trino", matches = "true")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterTest {
    private static final String WINDOW =
            "SELECT o_orderkey, l_linenumber, AVG(l_extendedprice) OVER (PARTITION BY o_custkey"
                    + " ORDER BY o_orderdate, o_orderkey, l_linenumber ROWS 2 PRECEDING)"
                    + " FROM pg.lineitem JOIN my.orders ON l_orderkey = o_orderkey";

    @TempDir
    static Path folder;

    private static TrinoCluster cluster;
    private static String config;
    private static Served server;

    @BeforeAll
    static void start() throws IOException, SQLException {
        TestDatabase pg = TestDatabases.create("postgresql");
        TestDatabase my = TestDatabases.create("mysql");
        TestDatabase other = TestDatabases.create("postgresql");
        TestDatabase lite = TestDatabases.create("sqlite");
        TpchData.load(pg, "lineitem", "part", "customer", "region");
        TpchData.load(my, "orders", "supplier", "partsupp", "nation");
        pg.execute(
                "CREATE VIEW slow AS SELECT n FROM generate_series(1, 1000) n WHERE pg_sleep(0.01 + 0 * n) IS NOT NULL");
        pg.createTable("odd", "id INTEGER, ts TIMESTAMP, x DECIMAL(6, 2)", "(1, 'infinity', 'NaN'), (2, NULL, 0)");
        other.createTable("areas", "r_regionkey INTEGER", "(1)");
        lite.createTable("picks", "k INTEGER", "(1), (2)");
        fillKinds(pg);
        fillKinds(my);

        cluster = TrinoCluster.start(
                Map.of(
                        "shop", TrinoCluster.catalog(pg),
                        "crm", TrinoCluster.catalog(my),
                        "lake", Map.of("connector.name", "memory")),
                2,
                "1g");
        onCluster("CREATE TABLE lake.default.zones AS SELECT * FROM (VALUES (0, 'hot'), (3, 'mild')) v (k, zone)");
        config = """
                sources:
                  pg: {url: 'PG', tables: {mine: {sql: SELECT r_regionkey FROM region}}}
                  my: {url: 'MY'}
                  other: {url: 'OTHER'}
                  lost: {url: 'OTHER'}
                  lite: {url: 'LITE'}
                  lake: {url: 'LAKE'}
                roles: {east: {sources: [pg, my], rows: {my.nation: "n_regionkey = 2"}, masks: {my.nation.n_name: "left(n_name, 1)"}}}
                users:
                  ana: {password_hash: 'HASH(ana-secret)', roles: [east]}
                  ops: {password_hash: 'HASH(ops-secret)', admin: true}
                  brief: {password_hash: 'HASH(brief-secret)', admin: true, query_timeout: 3s}
                cluster: {url: 'CLUSTER', min_rows: 50000, catalogs: {pg: shop, my: crm, other: shop, lost: nowhere, lake: lake}}
                """.replace("PG", pg.url())
                .replace("MY", my.url())
                .replace("OTHER", other.url())
                .replace("LITE", lite.url())
                .replace("LAKE", cluster.url().replace("?", "/lake/default?"))
                .replace("CLUSTER", cluster.url());
        server = new Served(folder, config);
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void aPolicyHoldsOnTheCluster() throws SQLException {
        String query = "SELECT n_name, r_name FROM my.nation JOIN pg.region ON r_regionkey = n_regionkey"
                + " WHERE 10 / (n_regionkey - 1) > 0 AND n_name <> 'CHINA' ORDER BY 1";
        try (Connection ana = server.connect("ana")) {
            Sql.rows(ana, "SET executor = 'cluster'");
            assertThat(Sql.rows(ana, query)).containsExactly("C ASIA", "I ASIA", "I ASIA", "J ASIA", "V ASIA");
            assertThat(Sql.rows(ana, "EXPLAIN " + query)).anyMatch(line -> line.contains("Cluster"));
        }
    }

    static IntStream numbers() {
        return IntStream.rangeClosed(1, 22);
    }

    /** Those that read one source would leave the executor nothing to do, unless the source is sent nothing. */
    @ParameterizedTest(name = "Q{0}")
    @MethodSource("numbers")
    void tpchGivesTheSameAnswers(int number) throws Exception {
        String settings = Set.of(1, 6, 11, 14, 17, 19).contains(number) ? "SET pushdown = 'never'; " : "";
        JsonNode plan = agrees(settings, TpchData.query(number));
        assertThat(plan.path("local")).as(plan.toPrettyString()).isEmpty();
        assertThat(plan.path("cluster")).isNotEmpty();
    }

    @Test
    void aWindowOverAJoinOfTwoSourcesRunsOnBothWorkers() throws Exception {
        JsonNode plan = agrees("", WINDOW);
        assertThat(plan.path("local")).isEmpty();
        assertThat(plan.at("/cluster/0/text").asText())
                .contains(" OVER ", "\"shop\".system.query", "\"crm\".system.query");
        assertThat(onCluster(
                        "SELECT DISTINCT t.node_id FROM system.runtime.tasks t JOIN system.runtime.queries q USING (query_id)"
                                + " WHERE q.source = 'Mullion' AND q.query LIKE '%2 PRECEDING%' AND t.processed_input_rows > 10000"
                                + " AND t.node_id IN (SELECT node_id FROM system.runtime.nodes WHERE NOT coordinator)"))
                .hasSize(2);
    }

    @Test
    void aPushedWindowStaysPushed() throws Exception {
        JsonNode plan = agrees(
                "",
                "SELECT n_name, total FROM my.nation JOIN (SELECT c_nationkey, SUM(c_acctbal) OVER (PARTITION BY c_nationkey"
                        + " ORDER BY c_custkey ROWS 3 PRECEDING) AS total FROM pg.customer) c ON c_nationkey = n_nationkey");
        String text = plan.at("/cluster/0/text").asText();
        assertThat(text.replaceAll("'([^']|'')*+'", "")).doesNotContain("OVER");
        assertThat(text).containsPattern("\"shop\".system.query\\(query => '.* OVER ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pg", "my"})
    void everyKindOfValueArrivesUnchanged(String source) throws Exception {
        String settings = "SET pushdown = 'never'; SET timestamps = 'text'; ";
        assertThat(agrees(settings, "SELECT * FROM " + source + ".kinds WHERE id > 0")
                        .path("local"))
                .isEmpty();
    }

    @Test
    void aTrinoSourceIsReadInPlace() throws Exception {
        JsonNode plan = agrees("", "SELECT r_name, zone FROM pg.region JOIN lake.zones ON k = r_regionkey");
        assertThat(plan.at("/cluster/0/text").asText()).contains("\"lake\".\"default\".\"zones\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT n_name FROM my.nation JOIN lite.picks ON k = n_nationkey                                    | no catalog for lite
            SELECT n_name FROM my.nation JOIN other.areas ON r_regionkey = n_regionkey                        | shop is connected to another database
            SELECT n_name FROM my.nation JOIN lost.areas ON r_regionkey = n_regionkey                         | nowhere does not exist
            SELECT n_name FROM my.nation JOIN pg.mine ON r_regionkey = n_regionkey                             | pg.mine is defined by sql
            SELECT MEDIAN(n_nationkey + r_regionkey) FROM my.nation JOIN pg.region ON r_regionkey = n_regionkey | its quantiles are approximate
            SELECT a FROM (SELECT n_regionkey k, AVG(n_nationkey) a FROM my.nation GROUP BY 1) n JOIN pg.region ON r_regionkey = k | div_precision_increment=30
            """)
    void whatItCannotReachOrComputeStaysHere(String query, String reason) throws Exception {
        assertThat(agrees("", query).path("local").findValuesAsText("reason")).anyMatch(each -> each.contains(reason));
    }

    @Test
    void thePartBelowWhatStaysStillGoesThere() throws Exception {
        JsonNode plan = agrees(
                "",
                "SELECT k, n FROM lite.picks JOIN (SELECT o_custkey, COUNT(DISTINCT l_partkey) AS n FROM pg.lineitem"
                        + " JOIN my.orders ON l_orderkey = o_orderkey GROUP BY 1) c ON o_custkey = k");
        assertThat(plan.path("cluster")).hasSize(1);
        assertThat(plan.path("local").findValuesAsText("operator")).containsExactly("Join");
    }

    @Test
    void byDefaultOnlyLargeInputsGoThere() throws SQLException {
        try (Connection connection = server.connect("ops")) {
            assertThat(Sql.outcome(connection, "EXPLAIN " + WINDOW)).startsWith("Cluster ");
            assertThat(Sql.outcome(
                            connection, "EXPLAIN SELECT * FROM pg.region JOIN my.nation ON r_regionkey = n_regionkey"))
                    .contains("not on the cluster: it reads fewer rows than min_rows, 50000")
                    .doesNotContain("Cluster ");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            (SELECT r_regionkey AS id, 1 / r_regionkey AS v FROM pg.region LIMIT 9) | [DIVISION_BY_ZERO]
            (SELECT s_suppkey AS id, 1 / (s_suppkey - 1) AS v FROM my.supplier ORDER BY 1 LIMIT 9) | [DIVISION_BY_ZERO]
            (SELECT id, x AS v FROM pg.odd)                                         | [MISFIT] column x of pg.odd holds 'NaN'
            (SELECT id, ts AS v FROM pg.odd)                                        | not infinity; SET executor = 'local' to read it
            """)
    void aFaultInASourceKeepsItsName(String relation, String error) throws SQLException {
        try (Connection connection = server.connect("ops")) {
            Sql.rows(connection, "SET executor = 'cluster'");
            assertThat(Sql.outcome(connection, "SELECT v, zone FROM " + relation + " r LEFT JOIN lake.zones ON k = id"))
                    .contains(error);
        }
    }

    @Test
    void checkSaysWhatEachCatalogLacks() throws IOException {
        Path file = Files.writeString(folder.resolve("checked.yaml"), config.replaceAll("users:\\n.*\\n.*\\n", ""));
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Main.run(
                Terminal.of(InputStream.nullInputStream(), printed, printed, Map.of()),
                "check",
                "--config",
                file.toString());
        assertThat(printed.toString(StandardCharsets.UTF_8))
                .contains(
                        "lake: ok, Trino 434, 1 table",
                        "cluster: connected, Trino 434",
                        "nowhere does not exist",
                        "max_sort_length=");
    }

    @Test
    void killReachesTheCluster() throws Exception {
        try (Connection connection = server.connect("ops");
                Connection admin = server.connect("ops")) {
            Future<String> outcome = running(connection, 7001);
            String id = Sql.rows(
                            admin,
                            "SELECT id FROM system.queries WHERE state = 'running' AND text LIKE '%+ 700_ FROM pg.slow%' AND text NOT LIKE '%system%'")
                    .get(0);
            Sql.rows(admin, "KILL QUERY '" + id + "'");
            assertThat(outcome.get()).contains("[CANCELLED]");
            awaitOnCluster(7001, "error_code = 'USER_CANCELED'");
        }
    }

    @Test
    void aTimeoutReachesTheCluster() throws Exception {
        try (Connection connection = server.connect("brief")) {
            assertThat(running(connection, 7002).get()).contains("[TIMEOUT]");
            awaitOnCluster(7002, "error_code = 'USER_CANCELED'");
        }
    }

    /** Last, since the cluster then takes no more queries. */
    @Test
    @Order(Integer.MAX_VALUE)
    void aWorkerKilledInMidQueryGivesTheRightAnswerOrAnError() throws Exception {
        try (Connection connection = server.connect("ops")) {
            Future<String> outcome = running(connection, 7003);
            awaitOnCluster(7003, "state = 'RUNNING'");
            assertThat(outcome).isNotDone();
            cluster.killWorker(0);
            assertThat(outcome.get()).matches("(?s)519503|.*\\[SOURCE_FAILED] the cluster failed: .*");
            Sql.rows(connection, "SET executor = 'local'");
            assertThat(Sql.outcome(
                            connection, "SELECT COUNT(*) FROM pg.region JOIN my.nation ON r_regionkey = n_regionkey"))
                    .isEqualTo("25");
        }
    }

    /** Checks that both executors give the same rows, and some; gives the cluster's plan. */
    private static JsonNode agrees(String settings, String query) throws SQLException, IOException {
        try (Connection connection = server.connect("ops")) {
            Sql.rows(connection, settings + "SET executor = 'local'");
            List<String> local = Sql.rows(connection, query);
            Sql.rows(connection, "SET executor = 'cluster'");
            List<String> clustered = Sql.rows(connection, query);
            boolean ordered = query.matches("(?is).*\\nORDER BY[^)]*");
            assertThat(ordered ? clustered : clustered.stream().sorted().toList())
                    .isNotEmpty()
                    .isEqualTo(ordered ? local : local.stream().sorted().toList());
            return new ObjectMapper()
                    .readTree(Sql.rows(connection, "EXPLAIN (FORMAT JSON) " + query)
                            .get(0));
        }
    }

    /** Starts ten seconds of waiting in PostgreSQL. The mark stands for the query in the cluster's list. */
    private static Future<String> running(Connection connection, int mark) throws Exception {
        Sql.rows(connection, "SET executor = 'cluster'");
        String query =
                "SELECT SUM(s.n + n_nationkey) + " + mark + " FROM pg.slow s JOIN my.nation ON s.n % 25 = n_nationkey";
        Future<String> outcome = Sql.start(() -> Sql.outcome(connection, query));
        awaitOnCluster(mark, "TRUE");
        return outcome;
    }

    private static void awaitOnCluster(int mark, String condition) throws Exception {
        Sql.await(
                condition,
                () -> !onCluster("SELECT 1 FROM system.runtime.queries WHERE source = 'Mullion'" + " AND query LIKE '%"
                                + mark + "%' AND " + condition)
                        .isEmpty());
    }

    private static List<String> onCluster(String sql) throws SQLException {
        try (Connection direct = DriverManager.getConnection(cluster.url())) {
            return Sql.rows(direct, sql);
        }
    }

    private static void fillKinds(TestDatabase database) {
        database.createTable(
                "kinds",
                "id INTEGER, ok " + (database.name().equals("mysql") ? "BIT(1)" : "BOOLEAN")
                        + ", n BIGINT, w DECIMAL(38, 10), r REAL, f DOUBLE PRECISION, s VARCHAR(20), c CHAR(4), b VARBINARY(4),"
                        + " d DATE, t TIME(6), ts TIMESTAMP(6), z TIMESTAMP(6) WITH TIME ZONE",
                "");
        database.insert(
                "kinds",
                List.of(
                        List.of(
                                1,
                                true,
                                Long.MIN_VALUE,
                                new BigDecimal("-9999999999999999999999999999.0123456789"),
                                1.2345678F,
                                0.30000000000000004,
                                "😀 it's a\\b? ",
                                "ab",
                                new byte[] {0, -1},
                                LocalDate.of(1582, 10, 10),
                                LocalTime.of(23, 59, 59, 999_999_000),
                                LocalDateTime.parse("1500-03-01T02:30:00.000001"),
                                Instant.parse("2024-10-27T00:30:00.000001Z")),
                        Stream.concat(Stream.of(2), Collections.nCopies(12, null).stream())
                                .toList()));
    }
}
