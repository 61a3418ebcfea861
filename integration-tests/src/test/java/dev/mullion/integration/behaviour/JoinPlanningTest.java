package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the estimates lead to, under default settings, over 30,000 sales in PostgreSQL and 100 shops in MySQL. */
class JoinPlanningTest {
    private static final String JOINED = " FROM pg.sales s JOIN my.shops h ON h.id = s.shop ";

    private static TestDatabase sales;
    private static TestDatabase shops;
    private static Federation federation;

    @BeforeAll
    static void load() {
        sales = TestDatabases.create("postgresql");
        sales.execute(
                "CREATE TABLE sales AS SELECT i AS id, i % 100 AS shop, i % 7 AS units, DATE '2020-01-01' + i / 30 AS day"
                        + " FROM generate_series(0, 29999) i",
                "CREATE TABLE visits AS SELECT i AS id, i % 100 AS shop FROM generate_series(0, 999) i", "ANALYZE");
        shops = TestDatabases.create("mysql");
        shops.createTable("shops", "id BIGINT PRIMARY KEY, town VARCHAR(10)", "");
        shops.insert(
                "shops",
                IntStream.range(0, 100)
                        .mapToObj(id -> List.of(id, id < 90 ? "t" + id / 2 : "big"))
                        .toList());
        shops.createTable("featured", "shop INTEGER", "(1), (2)");
        shops.execute("ANALYZE TABLE shops, featured");
        federation = new Federation(sales.config("pg"), shops.config("my"));
    }

    @AfterAll
    static void close() {
        if (federation != null) {
            federation.close();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT id FROM pg.sales WHERE shop = 5                                  | 300
            SELECT id FROM pg.sales WHERE id = 5                                    | 1
            SELECT id FROM pg.sales WHERE id >= 3000 AND id < 6000                  | 3000
            SELECT id FROM pg.sales WHERE day < DATE '2020-04-10'                   | 3003
            SELECT shop, units FROM pg.sales GROUP BY 1, 2                          | 700
            SELECT s.id FROM pg.sales s JOIN pg.visits v ON v.shop = s.shop         | 300000
            SELECT s.id FROM pg.sales s JOIN my.shops h ON h.id = s.shop AND h.id = 3 | 300
            """)
    void estimatesFollowTheStatistics(String query, long rows) throws IOException {
        assertThat(explain("", query).at("/plan/estimated_rows").asLong()).isEqualTo(rows);
    }

    @Test
    void existsReadsOnlyTheColumnsOfItsCondition() {
        Federation.Plan plan = federation.answers(
                "SELECT COUNT(*) FROM my.shops h WHERE EXISTS (SELECT * FROM pg.sales s WHERE s.shop = h.id + 95)",
                "5");
        assertThat(plan.remote()).contains("SELECT t0.\"shop\" FROM \"public\".\"sales\" t0 GROUP BY t0.\"shop\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "JOIN my.shops h ON h.id = s.shop WHERE h.town = 't1'",
                "RIGHT JOIN (SELECT * FROM my.shops WHERE town = 't1') h ON h.id = s.shop",
                "WHERE s.shop IN (SELECT id FROM my.shops WHERE town = 't1')"
            })
    void theLargeSideSendsOnlyTheRowsWithTheSmallSidesKeys(String rest) throws IOException {
        String query = "SELECT s.id FROM pg.sales s " + rest + " ORDER BY 1 LIMIT 4";
        federation.answers(query, "2, 3, 102, 103");
        assertThat(rowsFromPostgreSql("", query)).isEqualTo(600);
        assertThat(rowsFromPostgreSql("SET join_reduction = 'never';", query)).isEqualTo(30_000);
    }

    @Test
    void aCorrelatedSubqueryReadsOnlyTheRowsThatItIsAskedAbout() throws IOException {
        String query =
                "SELECT (SELECT max(id) FROM pg.sales s WHERE s.shop = h.id) FROM my.shops h WHERE town = 't1' ORDER BY 1";
        federation.answers(query, "29902, 29903");
        assertThat(rowsFromPostgreSql("", query)).isEqualTo(600);
    }

    @Test
    void aPreservedSideIsNeverNarrowed() throws IOException {
        String query =
                "SELECT count(DISTINCT s.id), count(DISTINCT h.id) FROM pg.sales s LEFT JOIN my.shops h ON h.id = s.shop AND h.town = 't1'";
        federation.answers(query, "30000 2");
        assertThat(rowsFromPostgreSql("", query)).isEqualTo(30_000);
    }

    @Test
    void noKeysMeanNoRowsAndTooManyMeanAll() throws IOException {
        String none = "SELECT s.id" + JOINED + "WHERE h.town = 'nowhere'";
        federation.answers(none, "");
        assertThat(rowsFromPostgreSql("", none)).isZero();

        // The estimate is a tenth of the shops, and nine tenths come.
        String most = "SELECT count(DISTINCT s.id)" + JOINED + "WHERE h.town LIKE 't%'";
        federation.answers(most, "27000");
        assertThat(explain("", most).toString()).contains("if those are at most 50");
        assertThat(rowsFromPostgreSql("", most)).isEqualTo(30_000);
    }

    @Test
    void keysPassBetweenTwoPartsThatShareOneConnection() {
        try (Federation narrow = new Federation(sales.config("pg", Map.of("pool_size", 1)), shops.config("my"))) {
            narrow.answers(
                    "SELECT count(DISTINCT s.id), count(DISTINCT v.id)" + JOINED
                            + "JOIN pg.visits v ON v.shop = h.id WHERE h.town = 't1'",
                    "600 20");
        }
    }

    @Test
    void theKeysAreThoseOfTheRowsThatAreJoinedWhileAnotherConnectionWrites() throws Exception {
        String query = "SELECT count(DISTINCT s.id) FROM pg.sales s JOIN my.featured f ON f.shop = s.shop";
        assertThat(rowsFromPostgreSql("", query)).isEqualTo(600);
        AtomicBoolean reading = new AtomicBoolean(true);
        CompletableFuture<Integer> writes = CompletableFuture.supplyAsync(() -> {
            int count = 0;
            try (Connection connection = shops.connect();
                    Statement statement = connection.createStatement()) {
                for (; reading.get(); count++) {
                    statement.execute("UPDATE featured SET shop = (shop + 7) % 100");
                }
            } catch (SQLException failure) {
                throw new IllegalStateException(failure);
            }
            return count;
        });
        try {
            for (int round = 0; round < 15; round++) {
                assertThat(federation.rows("auto", query)).isEqualTo("600");
            }
        } finally {
            reading.set(false);
        }
        assertThat(writes.get()).isPositive();
    }

    @Test
    void aSourceGroupsItsRowsBeforeTheJoin() throws IOException {
        String query = "SELECT town, sum(units), avg(units), count(*), max(day)" + JOINED
                + "GROUP BY town ORDER BY 4 DESC LIMIT 1";
        assertThat(federation.answers(query, "big 8994 2.998 3000 2022-09-26").rules())
                .contains("GROUP-002");
        assertThat(rowsFromPostgreSql("", query)).isEqualTo(100);
    }

    @Test
    void aSourceGroupsItsRowsBeforeAUnion() throws IOException {
        String query = "SELECT count(*), min(id) FROM (SELECT id FROM pg.sales UNION ALL SELECT id FROM my.shops) u";
        federation.answers(query, "30100 0");
        assertThat(rowsFromPostgreSql("", query)).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id + 50 IN (SELECT shop FROM pg.sales)                                                     | 50 | 100
            id + 50 NOT IN (SELECT shop FROM pg.sales)                                                 | 50 | 100
            NOT EXISTS (SELECT * FROM pg.sales s WHERE s.shop = h.id + 70 AND s.units < 6)             | 70 | 100
            EXISTS (SELECT * FROM pg.sales s WHERE s.shop = h.id + 0 AND s.units > h.id)               | 6  | 700
            id IN (SELECT s.units * 2 FROM pg.sales s WHERE s.shop = h.id + 1 AND s.id >= 0)           | 7  | 700
            """)
    void aSubquerysSourceSendsEachValueOnce(String condition, String count, long sent) throws IOException {
        String query = "SELECT count(*) FROM my.shops h WHERE " + condition;
        assertThat(federation.answers(query, count).rules()).contains("GROUP-004");
        assertThat(rowsFromPostgreSql("", query)).isEqualTo(sent);
    }

    @Test
    void whatMayFailIsNotComputedOnRowsThatTheJoinDrops() {
        Federation.Plan plan =
                federation.answers("SELECT sum(100 / s.shop)" + JOINED + "WHERE h.town <> 't0'", "114300");
        assertThat(plan.rules()).doesNotContain("GROUP-002");
    }

    @Test
    void aJoinThatMultipliesRowsIsNotLeftToItsSource() {
        Federation.Plan plan = federation.answers(
                "SELECT count(DISTINCT v.id)" + JOINED + "JOIN pg.visits v ON v.shop = s.shop WHERE h.town = 't1'",
                "20");
        assertThat(plan.remote()).hasSize(3).noneMatch(sent -> sent.contains("JOIN"));
    }

    @Test
    void anOrBetweenTablesFiltersEach() {
        Federation.Plan plan = federation.answers(
                "SELECT s.id" + JOINED
                        + "WHERE (h.town = 't1' AND s.id = 2) OR (h.town = 'big' AND s.id = 99) ORDER BY 1",
                "2, 99");
        assertThat(plan.rules()).contains("JOIN-003");
        assertThat(plan.remote()).allMatch(sent -> sent.contains(" OR "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sum(id) OVER (ORDER BY id ROWS 1 PRECEDING)                     | id LIMIT 2 OFFSET 1 | 1, 3   | true
            lag(id) OVER (ORDER BY id DESC)                                 | id DESC LIMIT 2     | NULL, 99 | true
            row_number() OVER (PARTITION BY town ORDER BY id)               | town, id LIMIT 2    | 1, 2   | true
            sum(id) OVER (ORDER BY id ROWS 1 PRECEDING)                     | id DESC LIMIT 2     | 197, 195 | false
            row_number() OVER (PARTITION BY town ORDER BY id DESC)          | id LIMIT 2          | 2, 1   | false
            sum(id) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) | id LIMIT 2      | 1, 3   | false
            count(*) OVER (ORDER BY town)                                   | town LIMIT 2        | 10, 10 | false
            ntile(2) OVER (ORDER BY id)                                     | id LIMIT 2          | 1, 1   | false
            """)
    void aLimitPassesAWindowThatLooksOnlyBack(String window, String order, String expected, boolean passes) {
        Federation.Plan plan = federation.answers("SELECT " + window + " FROM my.shops ORDER BY " + order, expected);
        assertThat(plan.rules().contains("WINDOW-003")).isEqualTo(passes);
        assertThat(plan.sent().contains("LIMIT")).isEqualTo(passes);
    }

    private static long rowsFromPostgreSql(String settings, String query) throws IOException {
        return explain(settings, query)
                .get("remote")
                .valueStream()
                .filter(remote -> remote.get("source").asText().equals("pg"))
                .mapToLong(remote -> remote.get("rows").asLong())
                .sum();
    }

    private static JsonNode explain(String settings, String query) throws IOException {
        return new ObjectMapper()
                .readTree(federation.rows("auto", settings + "EXPLAIN (FORMAT JSON, ANALYZE) " + query));
    }
}
