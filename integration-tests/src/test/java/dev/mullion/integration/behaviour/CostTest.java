package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.session.Limits;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.serving.Sql;
import dev.mullion.plan.Each;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Types;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans that follow from real statistics and indexes, with PostgreSQL's own answers. */
class CostTest {
    private static TestDatabase database;
    private static Federation federation;

    @BeforeAll
    static void fill() {
        database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE TABLE ticks AS SELECT n AS id, NULLIF(n % 40, 7) AS k, CASE WHEN n % 1000 <> 3 AND n % 40 <> 9 THEN n END AS t, n * 7 % 101 AS x FROM generate_series(1, 240000) n",
                "CREATE INDEX ON ticks (k, t)",
                "CREATE TABLE keys AS SELECT n AS k FROM generate_series(30, 60) n",
                "CREATE TABLE parts AS SELECT n AS p, n % 100 AS kind FROM generate_series(1, 4000) n",
                "CREATE TABLE lines AS SELECT n % 4100 AS p, NULLIF(n % 500, 3) AS s, n * 31 % 97 AS qty FROM generate_series(1, 246000) n",
                "CREATE INDEX ON lines (p, s)",
                "ANALYZE");
        federation = new Federation(database.config("pg"));
    }

    @AfterAll
    static void close() {
        federation.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            WINDOW-004   | SELECT k, id FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY t DESC NULLS LAST, id) AS n FROM ticks) w WHERE n < 3 ORDER BY id
            WINDOW-004   | SELECT DISTINCT ON (k) k, id FROM ticks WHERE k > 2 OR k IS NULL ORDER BY k, t NULLS FIRST, id DESC
            WINDOW-004   | SELECT DISTINCT ON (k) k, id FROM ticks ORDER BY k, t DESC NULLS FIRST, id
            SUBQUERY-001 | SELECT k, (SELECT COUNT(*) + 1 FROM ticks WHERE x = keys.k * 2), (SELECT MAX(t) FROM ticks WHERE id = keys.k) FROM keys ORDER BY k
            SUBQUERY-001 | SELECT kind, SUM(qty) FROM lines JOIN parts USING (p) WHERE kind = 7 AND qty < (SELECT AVG(qty) FROM lines o WHERE o.p = parts.p) GROUP BY 1
            SHARE-001    | WITH s AS (SELECT k, x, SUM(id) AS n FROM ticks GROUP BY 1, 2) SELECT COUNT(*) FROM s a WHERE n > (SELECT AVG(n) FROM s b WHERE b.k = a.k)
            """)
    void theRuleFiresAndTheRowsAreRight(String rule, String query) throws SQLException {
        try (Connection direct = database.connect()) {
            assertThat(federation
                            .answers(
                                    query,
                                    String.join(", ", Sql.rows(direct, query)).replace("null", "NULL"))
                            .rules())
                    .contains(rule);
        }
    }

    /** Its input is narrower than its result, so that is so however the link is timed. No other query has taught this engine. */
    @Test
    void windowsInManyOrdersAreKeptByCost() throws SQLException {
        String windows = Each.text(
                List.of("id", "id DESC", "x, id", "x DESC, id", "x, id DESC", "x DESC, id DESC"),
                order -> "SUM(x) OVER (ORDER BY " + order + " ROWS 2 PRECEDING)");
        String query = "SELECT id, " + windows + " FROM ticks";
        try (Federation untaught = new Federation(database.config("pg"));
                Connection direct = database.connect()) {
            assertThat(untaught.plan("auto", query).rules()).contains("KEEP-BY-COST");
            assertThat(Set.of(untaught.rows("auto", query).split(", ", -1)))
                    .isEqualTo(Set.copyOf(Sql.rows(direct, query)));
        }
    }

    @Test
    void keysNarrowAJoinOnAnIndexsLaterColumnAndASmallGroupingOfManyRows() throws SQLException {
        TestDatabase lite = TestDatabases.create("sqlite");
        lite.createTable("chosen", "s INTEGER", "(2), (3), (4), (NULL)");
        try (Federation two = new Federation(database.config("pg"), lite.config("lite"));
                Connection direct = database.connect()) {
            for (String query : List.of(
                    "SELECT s, qty, p FROM lines JOIN parts USING (p) JOIN %s USING (s) WHERE kind < 90 ORDER BY 1, 2, 3",
                    "SELECT s, SUM(qty) FROM lines JOIN %s USING (s) GROUP BY 1 ORDER BY 1")) {
                String ours = query.formatted("lite.chosen");
                two.answers(
                        ours,
                        String.join(", ", Sql.rows(direct, query.formatted("(VALUES (2), (3), (4), (NULL)) c (s)"))));
                assertThat(two.rows("auto", "EXPLAIN " + ours)).contains("narrowed to the rows whose s is among");
            }
            // PostgreSQL would seek each key once for every row of parts, unless an OR stands in the way.
            database.execute("CREATE VIEW heard AS SELECT current_query() LIKE '% IN (%) OR (% IS NULL)%' AS unsought");
            assertThat(two.rows("SELECT min(s) FROM lines JOIN parts USING (p) JOIN lite.chosen USING (s)"
                            + " WHERE kind < 90 AND (qty < 0 OR (SELECT unsought FROM heard))"))
                    .isEqualTo("2");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "smallint, 0",
        "integer, -2147483648",
        "integer, 2147483648",
        "bigint, 0",
        "bigint, -9223372036854775807",
        "oid, 4294967295"
    })
    void aLongListOfWholeNumbersGoesAsAnArray(String type, String extreme) {
        database.execute(
                "DROP TABLE IF EXISTS listed",
                "CREATE TABLE listed AS SELECT CAST(n AS " + type
                        + ") AS n FROM unnest(ARRAY[3, 4, 300, 600, NULL]) n");
        String list = " IN (" + extreme + ", " + String.join(", ", Each.index(101, n -> "" + n * 3));
        try (Federation fresh = new Federation(database.config("pg"))) {
            assertThat(fresh.pushes("SELECT n FROM listed WHERE n" + list + ") ORDER BY n", "3, 300"))
                    .contains("= ANY ('{");
            fresh.pushes("SELECT n NOT" + list + ") FROM listed ORDER BY n", "false, true, false, true, NULL");
            fresh.pushes("SELECT n" + list + ", NULL) FROM listed ORDER BY n", "true, NULL, true, NULL, NULL");
        }
    }

    @Test
    void aTableIsDescribedAgainOnlyOnceItsColumnsOrItsRowsHaveChanged() {
        database.execute(
                "CREATE TABLE growing WITH (autovacuum_enabled = false) AS SELECT n, n % 5 AS k FROM generate_series(1, 2000) n",
                "ANALYZE growing");
        SourceTable first = federation.lookedAtAnew("growing");

        database.execute("UPDATE growing SET k = n", "ANALYZE growing");
        assertThat(federation.lookedAtAnew("growing")).isSameAs(first);

        database.execute("INSERT INTO growing VALUES (0, 0)", "ANALYZE growing");
        assertThat(federation.lookedAtAnew("growing").statistics(1).distinct()).hasValue(2001);

        database.execute("ALTER TABLE growing ALTER k TYPE bigint");
        assertThat(federation.lookedAtAnew("growing").columns().get(1).type()).isEqualTo(Types.BIGINT);
    }

    @Test
    void aPartThatGaveFarFewerRowsThanExpectedIsPlannedForThemNextTime() {
        String query = "SELECT id FROM ticks WHERE id % 100000 + 1 < 2 UNION ALL VALUES (0) ORDER BY 1";
        assertThat(federation.rows("auto", "EXPLAIN " + query)).contains("Remote pg  ~79200 rows");
        assertThat(federation.rows("auto", query)).isEqualTo("0, 100000, 200000");
        assertThat(federation.rows("auto", "EXPLAIN " + query)).contains("Remote pg  ~2 rows");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "sqlite"})
    void tablesThatWereNeverAnalysedAreCountedAndJoinedByTheirKeys(String name) {
        TestDatabase fresh = TestDatabases.create(name);
        fresh.createTable("three", "n INTEGER", "(1), (2), (3)");
        fresh.createTable("large", "id INTEGER NOT NULL PRIMARY KEY, v INTEGER", "");
        fresh.execute(
                "INSERT INTO large WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 100000) SELECT n, n FROM r",
                "CREATE TABLE facts AS SELECT id AS a FROM large WHERE id <= 2000");
        try (Federation lone = new Federation(fresh.config("db"))) {
            lone.answers("SELECT COUNT(*) FROM three a, three b, three c, three d", "81");
            String five =
                    "FROM facts " + String.join(" ", Each.index(5, n -> "JOIN large l" + n + " ON l" + n + ".id = a"));
            lone.answers("SELECT COUNT(*) " + five, "2000");
            assertThat(lone.rows("always", "EXPLAIN SELECT l4.v " + five)).startsWith("Remote db  ~2000 rows");
        }
    }

    @Test
    void workThatIsOnlyGuessedIsStoppedAsItRuns() {
        Limits usual = Limits.defaults();
        try (Federation tight = new Federation(
                new Limits(usual.memoryBytes(), usual.queryTimeout(), usual.turns(), usual.spill(), 1e7),
                database.config("pg"))) {
            assertThat(tight.rows(
                            "always", "SELECT COUNT(*) FROM ticks a JOIN ticks b ON a.k = b.k WHERE a.id + 0 < 0"))
                    .isEqualTo("0");
            assertThatThrownBy(
                            () -> tight.rows(
                                    "always",
                                    "SELECT MAX(a.id + b.x * c.x) FROM ticks a JOIN ticks b ON a.k = b.k JOIN ticks c ON c.k = b.k"))
                    .hasMessageContaining("[TOO_MUCH_WORK]");
        }
    }
}
