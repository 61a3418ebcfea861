package dev.mullion.integration.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.control.QueryRecord;
import dev.mullion.engine.scope.Progress;
import dev.mullion.engine.value.Name;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.plan.Each;
import dev.mullion.server.access.PasswordHash;
import dev.mullion.server.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Row filters, masks and hidden columns, as users and an admin meet them. */
class PoliciesTest {
    private static final String CONFIG = """
            server: {port: 0}
            sources:
              pg: {url: '%1$s'}
              files: {path: '%2$s'}
            roles:
              emea:
                sources: [pg.orders, pg.people, files]
                rows:
                  pg.orders: "region = 'EMEA' OR owner = current_user"
                  files.sales: "region IN (SELECT region FROM pg.regions WHERE reader = current_user)"
                masks: {pg.people.ssn: "'***-' || right(ssn, 4)"}
                hide: [pg.people.salary]
                writes: [local]
              apac: {sources: [pg.orders, pg.people], rows: {pg.orders: "region = 'APAC'"}, hide: [pg.people.ssn, pg.people.salary]}
              recent: {sources: [pg.orders], rows: {pg.orders: "t > TIMESTAMPTZ '2020-01-01 12:00:00+00'"}}
              drifting: {sources: [pg], rows: {pg.moving: "kind = 1"}, hide: [pg.shifting.secret]}
              listed: {sources: [pg.orders], rows: {pg.orders: "id IN (SELECT a.id FROM pg.allowed a)"}}
              timed: {sources: [pg.due], rows: {pg.due: "t <= now()"}}
              coded: {sources: [pg.orders], rows: {pg.orders: "amount * 100000000 > 0"}}
            users:
              lis: {password_hash: HASH(lis-secret), roles: [listed]}
              tim: {password_hash: HASH(tim-secret), roles: [timed]}
              cod: {password_hash: HASH(cod-secret), roles: [coded]}
              ana: {password_hash: HASH(ana-secret), roles: [emea]}
              two: {password_hash: HASH(two-secret), roles: [emea, apac]}
              whole: {password_hash: HASH(whole-secret), roles: [emea], sources: [pg.orders]}
              late: {password_hash: HASH(late-secret), roles: [recent]}
              drift: {password_hash: HASH(drift-secret), roles: [drifting]}
              none: {password_hash: HASH(none-secret)}
              ops: {password_hash: HASH(ops-secret), admin: true}
            """;

    private static TestDatabase database;
    private static Served server;
    private static String config;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE TABLE orders (id int PRIMARY KEY, region text, owner text, amount int, code text, t timestamp)",
                """
                INSERT INTO orders VALUES (1, 'EMEA', 'bo', 10, '1', '2020-01-01'), (2, 'APAC', 'ana', 20, '2', '2020-01-01'),
                  (3, 'APAC', 'bo', 40, 'hidden', '2020-01-02'), (4, 'AMER', 'bo', 0, 'hidden', '2020-01-02')""",
                "CREATE TABLE people (id int PRIMARY KEY, ssn text UNIQUE, salary int)",
                "COMMENT ON COLUMN people.salary IS 'Before tax'",
                "INSERT INTO people VALUES (1, '123-45-6789', 500)",
                "CREATE TABLE regions AS SELECT 'ana' AS reader, 'EMEA' AS region",
                "CREATE TABLE due (t timestamptz)",
                "CREATE TABLE allowed AS SELECT 4 AS id",
                "CREATE TABLE moving AS SELECT 1 AS kind",
                "CREATE TABLE shifting AS SELECT 1 AS id, 2 AS secret",
                "CREATE TABLE ticks AS SELECT 1 AS n");
        Path files = Files.createDirectory(folder.resolve("files"));
        Files.writeString(files.resolve("sales.csv"), "region,n\nEMEA,1\nAPAC,2\n");
        config = CONFIG.formatted(database.url(), files);
        server = Served.inProcess(folder, config);
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rolesDecideTheRowsAndTheColumns(boolean postgres) {
        String ids = "SELECT id FROM pg.orders ORDER BY id";
        assertThat(as("ana", postgres, ids)).isEqualTo("1\n2");
        assertThat(as("two", postgres, ids)).isEqualTo("1\n2\n3");
        assertThat(as("whole", postgres, ids)).isEqualTo("1\n2\n3\n4");
        assertThat(as("ana", postgres, "SELECT * FROM files.sales")).isEqualTo("EMEA 1");
        assertThat(as("ana", postgres, "SELECT * FROM pg.people")).isEqualTo("1 ***-6789");
        assertThat(as("two", postgres, "SELECT * FROM pg.people")).isEqualTo("1 ***-6789");
        assertThat(as("ana", postgres, "SELECT count(*) FROM pg.people WHERE ssn LIKE '123%'"))
                .isEqualTo("0");
        assertThat(as("ana", postgres, "SELECT salary FROM pg.people")).contains("unknown column salary");
        assertThat(as("ana", postgres, "SELECT salry FROM pg.people")).doesNotContain("salary");
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "never"})
    void aConditionNeverMeetsAHiddenRow(String pushdown) {
        String set = "SET pushdown = '" + pushdown + "'; ";
        assertThat(as(
                        "ana",
                        set + "SELECT count(*) FROM pg.orders WHERE 100 / amount > 0 AND CAST(code AS INTEGER) > 0"))
                .isEqualTo("2");
        assertThat(as("ana", set + "SELECT CAST(region AS INTEGER) FROM pg.orders WHERE id = 1"))
                .contains("INVALID_VALUE", "EMEA");
    }

    /** A plan is cached by a query's first run, and its placement by the second. */
    @Test
    void aCachedPlanKeepsToIt() {
        String lookUp = "SELECT id FROM pg.orders WHERE id = ";
        for (int round = 0; round < 3; round++) {
            assertThat(Each.index(5, id -> as("whole", lookUp + id))).containsExactly("", "1", "2", "3", "4");
            assertThat(Each.index(5, id -> as("ana", lookUp + id))).containsExactly("", "1", "2", "", "");
            assertThat(as("cod", lookUp + 3)).contains("OVERFLOW", "could show what a policy hides");
        }
        assertThat(as("whole", "EXPLAIN (FORMAT JSON) " + lookUp + 1)).contains("\"cached\"");
        assertThat(as("ana", "EXPLAIN (FORMAT JSON) " + lookUp + 1)).doesNotContain("\"cached\"");
    }

    @Test
    void aPolicyFollowsTheClockAndTheOtherTablesThatItReads() {
        for (int round = 1; round <= 3; round++) {
            assertThat(as("lis", "SELECT id FROM pg.orders")).isEqualTo("4");
            database.execute("INSERT INTO due VALUES ('" + Instant.now().truncatedTo(ChronoUnit.MICROS) + "')");
            assertThat(as("tim", "SELECT count(*) FROM pg.due")).isEqualTo("" + round);
        }
        // Only that table is looked at anew, so that a plan of the guarded one would still seem current.
        database.execute("ALTER TABLE allowed RENAME id TO number");
        server.engine()
                .catalog()
                .asOf(System.nanoTime())
                .resolve(List.of(new Name("pg", true), new Name("allowed", true)));
        assertThat(as("lis", "SELECT id FROM pg.orders")).contains("PERMISSION_DENIED");
    }

    @Test
    void aSessionCannotChangeWhatAPolicyMeans() {
        assertThat(as("ana", "WITH regions AS (SELECT 'ana' AS reader, 'APAC' AS region) SELECT n FROM files.sales"))
                .isEqualTo("1");
        assertThat(as("late", "SET time_zone = 'Pacific/Kiritimati'; SELECT count(*) FROM pg.orders"))
                .isEqualTo("2");
    }

    @Test
    void aRollingGoesToTheSourceWithTheFilter() {
        String query = "ROLLING SUM(amount) OVER 2 ROWS SORT id AS s (π id, amount (σ owner = 'bo' (pg.orders)))";
        assertThat(as("two", query).lines()).containsExactlyInAnyOrder("1 10 10", "3 40 50");
        assertThat(as("two", "EXPLAIN " + query).lines())
                .anyMatch(line -> line.matches(".*SELECT.* OVER .*EMEA.*APAC.*'bo'.*"));
        assertThat(as("two", "EXPLAIN ANALYZE " + query)).contains("PERMISSION_DENIED");
    }

    @Test
    void metadataHasNoHiddenColumn() throws SQLException {
        List<String> queries = List.of(
                "SELECT column_name FROM information_schema.columns WHERE table_name = 'people' ORDER BY ordinal_position",
                "SELECT conname FROM pg_constraint WHERE conname LIKE 'people%' ORDER BY 1",
                "SELECT count(*) FROM pg_description WHERE description = 'Before tax'");
        for (int round = 0; round < 2; round++) {
            assertThat(queries)
                    .map(query -> as("ops", true, query))
                    .containsExactly("id\nssn\nsalary", "people_pkey\npeople_ssn_key", "1");
            assertThat(queries).map(query -> as("ana", true, query)).containsExactly("id\nssn", "people_pkey", "0");
        }
        try (Connection ana = server.connect("ana")) {
            assertThat(Sql.rows(ana.getMetaData().getColumns("pg", null, "people", null)))
                    .hasSize(2);
        }
    }

    @Test
    void viewsAndRollupsKeepToIt() {
        as("ops", "CREATE VIEW joined AS SELECT sum(amount) AS total FROM pg.orders, pg.ticks");
        as("ops", "PUBLISH VIEW joined TO ALL");
        as(
                "ops",
                "CREATE ROLLUP daily AS SELECT date_trunc('day', t) AS d, sum(amount) AS total FROM pg.orders GROUP BY 1");
        String stale = "SET rollup_staleness = '1h'; ";
        String grouped = "SELECT sum(amount) FROM pg.orders GROUP BY date_trunc('day', t) ORDER BY 1";

        assertThat(as("none", "SELECT * FROM views.joined")).isEqualTo("70");
        assertThat(as("ana", "SELECT * FROM views.joined")).isEqualTo("30");
        assertThat(as("whole", stale + "EXPLAIN " + grouped)).contains("Rollup daily was used");
        assertThat(as("ana", stale + "EXPLAIN " + grouped)).doesNotContain("daily");
        assertThat(as("ana", stale + grouped)).isEqualTo("30");
        assertThat(as("ana", "SELECT * FROM rollups.daily")).contains("UNKNOWN_TABLE");
        assertThat(as("ana", "SELECT count(*) FROM APPENDS(TABLE pg.orders)")).contains("PERMISSION_DENIED");
    }

    @Test
    void aSavedTableShowsNothingThatAPolicyHides() {
        as("ops", "CREATE TABLE local.everything AS SELECT * FROM pg.orders");
        as("ops", "CREATE TABLE local.copied AS SELECT * FROM local.everything");
        as("ops", "PUBLISH TABLE local.copied TO ALL");
        as("ana", "CREATE TABLE local.mine AS SELECT * FROM pg.orders");

        assertThat(as("none", "SELECT count(*) FROM local.copied")).isEqualTo("4");
        assertThat(as("ana", "SELECT count(*) FROM local.copied")).contains("UNKNOWN_TABLE");
        assertThat(as("ana", "SELECT count(*) FROM local.mine")).isEqualTo("2");
        assertThat(as("two", "SELECT count(*) FROM local.mine")).contains("UNKNOWN_TABLE");

        assertThat(as("ops", "INSERT INTO local.mine SELECT * FROM pg.orders")).isEmpty();
        assertThat(as("ana", "SELECT count(*) FROM local.mine")).contains("UNKNOWN_TABLE");
    }

    @Test
    void aPolicyThatNoLongerBindsDenies() {
        assertThat(as("drift", "SELECT * FROM pg.moving, pg.shifting")).isEqualTo("1 1");

        change("ALTER TABLE moving RENAME kind TO sort", "ALTER TABLE shifting RENAME secret TO private");
        assertThat(as("drift", "SELECT * FROM pg.moving")).contains("PERMISSION_DENIED");
        assertThat(as("drift", "SELECT * FROM pg.shifting")).contains("PERMISSION_DENIED");
        assertThat(as("drift", "SELECT * FROM pg.ticks")).isEqualTo("1");

        change("ALTER TABLE moving RENAME TO moved");
        assertThat(as("drift", "SELECT * FROM pg.moved")).contains("PERMISSION_DENIED");
    }

    @Test
    void showsGrants() {
        assertThat(as("ana", "SHOW GRANTS").lines())
                .contains(
                        "emea sources pg.orders null",
                        "emea rows pg.orders region = 'EMEA' OR owner = current_user",
                        "emea writes local null")
                .noneMatch(line -> line.contains("salary"));
        assertThat(as("ops", "SHOW GRANTS FOR ana").lines()).contains("emea hide pg.people.salary null");
        assertThat(as("ana", "SHOW GRANTS FOR ops")).contains("PERMISSION_DENIED");
    }

    @Test
    void recordsWhatWasReadAndWhatWasRefused() throws SQLException {
        as("two", "SELECT amount AS audited FROM pg.orders");
        try (Connection ana = server.connect("ana")) {
            assertThatThrownBy(() -> ana.prepareStatement("SELECT * FROM pg.regions"))
                    .hasMessageContaining("42P01");
        }
        List<QueryRecord> records = server.engine().queries().list(User.OPERATOR);

        assertThat(records)
                .filteredOn(query -> query.text().contains("audited"))
                .flatMap(QueryRecord::reads)
                .containsExactly(new Progress.Read("pg", "public", "orders", List.of("region", "owner", "amount")));
        assertThat(records)
                .filteredOn(query -> query.text().equals("SELECT * FROM pg.regions"))
                .extracting(QueryRecord::user)
                .containsExactly("ana");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            roles: [emea, apac] => roles: [emea, apak] => no role apak; did you mean apac?
            admin: true => admin: true, roles: [emea] => an admin reads everything
            hide: [pg.people.ssn, pg.people.salary] => masks: {pg.people.ssn: "'x'"} => two different masks
            "kind = 1" => "kind = ?" => with no parameter
            "kind = 1" => "kind = 1) OR (true" => closes nothing
            pg.moving: => files.moving: => not in a configured source that this role grants
            server: { => server: {host: 0.0.0.0, => allow_passwords_without_tls
            """)
    void refusesAConfigThatWouldNotHold(String old, String changed, String message, @TempDir Path folder)
            throws IOException {
        String hash = PasswordHash.of("x", PasswordHash.FEWEST_ITERATIONS).text();
        Path file = Files.writeString(
                folder.resolve("m.yaml"), config.replace(old, changed + " ").replaceAll("HASH\\(.*?\\)", hash));

        assertThatThrownBy(() -> Config.load(file, Map.of())).hasMessageContaining(message);
    }

    private static void change(String... statements) {
        database.execute(statements);
        server.engine().catalog().source("pg").refresh();
    }

    private static String as(String user, String sql) {
        return as(user, false, sql);
    }

    private static String as(String user, boolean postgres, String sql) {
        try (Connection connection = server.connect(user, postgres)) {
            return Sql.outcome(connection, sql);
        } catch (SQLException failure) {
            throw new AssertionError(failure);
        }
    }
}
