package dev.mullion.integration.serving;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.control.QueryRegistry;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** CREATE TABLE AS, INSERT INTO and DROP TABLE, in every place that takes them. */
class SavingTest {
    private static final String PLAIN = "id, flag, big, d, words, bytes, dated, clock, moment, zoned, name, n";
    private static final String JOINED =
            " FROM pg.kinds e JOIN lite.names l USING (id) JOIN folder.counts c USING (id)";

    private static TestDatabase database;
    private static Served server;
    private static Path files;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, SQLException {
        database = TestDatabases.create("postgresql");
        database.execute(
                """
                CREATE TABLE kinds (id int, flag bool, big bigint, exact numeric(38, 12), r real, d float8, words text, bytes bytea,
                  dated date, clock time, moment timestamp, zoned timestamptz, uid uuid, doc json, tags text[], nums int[],
                  address inet, span interval)""",
                """
                INSERT INTO kinds VALUES (1, true, 9223372036854775807, 12345678901234567890123456.123456789012, 0.1, 0.30000000000000004,
                  E'tab\\t "é𝄞" \\\\N\\n''', '\\x00ff5c', '1999-12-31', '23:59:59.999999', '2026-01-01 00:00:00.000001',
                  '2026-06-01 12:00:00.5+02', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a":[1.10,null]}', '{"a,b",NULL,"\\""}', '{1,2}',
                  '10.0.0.0/8', '1 month 2 days 00:00:03')""",
                "INSERT INTO kinds (id, words) VALUES (2, '')",
                "CREATE TABLE theirs (id int, price numeric(5, 2), seen timestamp(0))",
                "CREATE VIEW slow AS SELECT n AS id FROM generate_series(1, 30000) n UNION ALL SELECT 0 FROM pg_sleep(3600)");
        files = Files.createDirectory(folder.resolve("files"));
        Files.writeString(files.resolve("counts.csv"), "id,n\n1,10\n2,20\n");
        String lite = "jdbc:sqlite:" + folder.resolve("lite.db");
        try (Connection connection = DriverManager.getConnection(lite)) {
            Sql.rows(connection, "CREATE TABLE names (id INTEGER, name TEXT)");
            Sql.rows(connection, "INSERT INTO names VALUES (1, 'one'), (2, NULL)");
        }
        DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("duck.db")).close();
        server = Served.inProcess(folder, """
                sources:
                  pg: {url: '%2$s', %1$s}
                  closed: {url: '%2$s', writable: true}
                  lite: {url: '%3$s', %1$s}
                  folder: {path: '%4$s', %1$s}
                  duck: {url: 'jdbc:duckdb:%5$s', %1$s}
                  h2: {url: '%6$s', %1$s}
                  my: {url: '%7$s', %1$s}
                users:
                  ana: {password_hash: HASH(ana-secret), sources: [pg], writes: [pg.public, local, closed]}
                  bo: {password_hash: HASH(bo-secret), sources: [pg], writes: [pg, local]}
                  cy: {password_hash: HASH(cy-secret), sources: [pg]}
                  ops: {password_hash: HASH(ops-secret), admin: true}
                """.formatted(
                        "writable: true, client_writes: true",
                        database.url(),
                        lite,
                        files,
                        folder.resolve("duck.db"),
                        TestDatabases.create("h2").url(),
                        TestDatabases.create("mysql").url()));
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pg     | , exact, r, uid, doc, tags, nums, address, span
            local  | , exact, r, uid, doc, tags, nums, address, span, ROW(id, words) AS pair, MAP(ARRAY['a'], ARRAY[id]) AS keyed, moment - TIMESTAMP '2020-01-01 00:00:00' AS since
            folder | , exact, r, uid, doc, tags, nums, ROW(id, words) AS pair, MAP(ARRAY['a'], ARRAY[id]) AS keyed
            duck   | , exact, r, uid, doc
            lite   | , doc, CAST(d AS DECIMAL(9, 2)) AS short
            h2     | , exact, r
            my     | , exact
            """)
    void aJoinOfThreeSourcesReadsBackEqual(String target, String more) throws SQLException {
        String query = "SELECT " + PLAIN + more + JOINED;
        String table = target + ".joined";
        try (Connection ops = server.connect("ops", true);
                Statement statement = ops.createStatement()) {
            List<String> expected = typesAndRows(ops, query + " ORDER BY id");
            assertThat(statement.executeUpdate("CREATE TABLE " + table + " AS " + query))
                    .isEqualTo(2);
            assertThat(typesAndRows(ops, "SELECT * FROM " + table + " ORDER BY id"))
                    .isEqualTo(expected);

            statement.execute("CREATE OR REPLACE TABLE " + table + " AS SELECT * FROM " + table + " WHERE id = 2");
            assertThat(statement.executeUpdate("INSERT INTO " + table + " " + query + " WHERE id = 1"))
                    .isEqualTo(1);
            assertThat(typesAndRows(ops, "SELECT * FROM " + table + " ORDER BY id"))
                    .isEqualTo(expected);

            statement.execute("DROP TABLE " + table);
            assertThat(Sql.outcome(ops, "SELECT * FROM " + table)).startsWith("[UNKNOWN_TABLE]");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"pg", "local", "folder", "duck", "lite", "h2", "my"})
    void aFailureOrAKillLeavesTheOldTable(String target) throws Exception {
        String table = target + ".kept";
        try (Connection ops = server.connect("ops")) {
            Sql.rows(ops, "CREATE TABLE " + table + " AS SELECT 7 AS id");
            for (String start : List.of("CREATE OR REPLACE TABLE " + table + " AS ", "INSERT INTO " + table + " ")) {
                assertThat(
                                Sql.outcome(
                                        ops,
                                        start
                                                + "SELECT CAST(1 / (20000 - n) AS INTEGER) AS id FROM generate_series(1, 30000) g(n)"))
                        .startsWith("[DIVISION_BY_ZERO]");

                Future<String> saving = Sql.start(() -> Sql.outcome(ops, start + "SELECT id FROM pg.slow"));
                QueryRegistry queries = server.engine().queries();
                Sql.await("it shows progress", () -> queries.running().stream().anyMatch(query -> query.rows() > 0));
                queries.kill(queries.running().get(0).id(), User.OPERATOR);
                assertThat(saving.get()).startsWith("[CANCELLED]");

                assertThat(Sql.rows(ops, "SELECT * FROM " + table)).containsExactly("7");
            }
            Sql.rows(ops, "DROP TABLE " + table);
        }
        try (Stream<Path> left = Files.list(files)) {
            assertThat(left).noneMatch(file -> file.toString().contains("kept"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            cy  | CREATE TABLE local.t AS SELECT 1 AS n                          | you may not write to local
            ana | CREATE TABLE closed.t AS SELECT 1 AS n                         | client_writes: true
            ops | CREATE TABLE t AS SELECT 1 AS n                                | needs its source
            ops | CREATE TABLE pg.theirs AS SELECT 1 AS n                        | [DUPLICATE_NAME]
            ops | CREATE OR REPLACE TABLE pg.theirs AS SELECT 1 AS n             | was not made by Mullion
            ops | DROP TABLE pg.theirs                                           | was not made by Mullion
            ops | DROP TABLE folder.counts                                       | was not made by Mullion
            ops | INSERT INTO folder.counts SELECT 1, 2                          | only to a file that CREATE TABLE made
            ops | CREATE TABLE folder."../up" AS SELECT 1 AS n                   | is named with letters
            ops | CREATE TABLE local.t AS SELECT 1 AS n, 2 AS N                  | two columns are named
            ops | CREATE TABLE pg.t AS SELECT ROW(1, 2) AS pair                  | would not come back from pg
            ops | CREATE TABLE folder.t AS SELECT address FROM pg.kinds          | would not come back from folder
            ops | CREATE TABLE lite.t AS SELECT exact FROM pg.kinds              | keeps 15 digits of a decimal
            ops | CREATE TABLE my.t AS SELECT r FROM pg.kinds                    | would not come back from my
            ana | INSERT INTO pg.theirs (price) VALUES (1.239)                   | cannot hold 1.239 exactly
            ana | INSERT INTO pg.theirs (seen) VALUES ('2026-01-01 00:00:00.5')  | keeps 0 decimals of a second
            ana | INSERT INTO pg.theirs (id) VALUES (true)                       | [TYPE_MISMATCH]
            ana | INSERT INTO pg.theirs VALUES (1)                               | the query gives 1 columns, and 3 are written
            """)
    void refuses(String user, String statement, String message) throws SQLException {
        try (Connection connection = server.connect(user)) {
            assertThat(Sql.outcome(connection, statement)).contains(message);
        }
    }

    @Test
    void anExportToSqliteRefusesASumThatItWouldRound() throws SQLException {
        try (Connection ops = server.connect("ops")) {
            Sql.rows(
                    ops,
                    "CREATE ROLLUP sums AS SELECT date_trunc('day', moment) AS m, sum(big + 0.5) AS n FROM pg.kinds GROUP BY 1");

            assertThat(Sql.outcome(ops, "EXPORT ROLLUP sums TO lite.sums")).contains("keeps 15 digits of a decimal");
        }
    }

    @Test
    void aTableIsItsMakersUntilItIsPublished() throws SQLException {
        try (Connection ana = server.connect("ana");
                Connection bo = server.connect("bo");
                Connection ops = server.connect("ops");
                Statement statement = ana.createStatement()) {
            for (String table : List.of("local.hers", "pg.hers")) {
                assertThat(statement.executeUpdate("CREATE TABLE " + table + " AS SELECT 1 AS n"))
                        .isEqualTo(1);
                assertThat(Sql.outcome(bo, "DROP TABLE " + table)).startsWith("[PERMISSION_DENIED]");
            }
            assertThat(Sql.outcome(bo, "SELECT * FROM local.hers")).startsWith("[UNKNOWN_TABLE]");
            assertThat(Sql.outcome(bo, "INSERT INTO local.hers VALUES (2)")).startsWith("[PERMISSION_DENIED]");
            assertThat(Sql.outcome(ana, "PUBLISH TABLE local.hers TO bo")).startsWith("[PERMISSION_DENIED]");

            Sql.rows(ops, "PUBLISH TABLE local.hers TO bo");
            assertThat(Sql.rows(bo, "SELECT * FROM local.hers")).containsExactly("1");
            assertThat(Sql.outcome(ana, "INSERT INTO local.hers VALUES (2)")).startsWith("[PERMISSION_DENIED]");

            database.execute("DROP TABLE hers", "CREATE TABLE hers (n int)");
            assertThat(Sql.outcome(ana, "DROP TABLE pg.hers")).contains("was not made by Mullion");
        }
    }

    @Test
    void aWriteDoesNotUndoAWithdrawalMadeWhileItRan() throws Exception {
        database.execute("CREATE VIEW gated AS SELECT 2 AS n FROM pg_advisory_xact_lock_shared(23)");
        try (Connection gate = database.connect();
                Connection writer = server.connect("ops");
                Connection ops = server.connect("ops");
                Connection bo = server.connect("bo")) {
            Sql.rows(ops, "CREATE TABLE local.shown AS SELECT 1 AS n");
            Sql.rows(ops, "PUBLISH TABLE local.shown TO bo");
            Sql.rows(gate, "SELECT pg_advisory_lock(23)");
            Future<String> write =
                    Sql.start(() -> Sql.outcome(writer, "INSERT INTO local.shown SELECT n FROM pg.gated"));
            while (Sql.rows(gate, "SELECT 1 FROM pg_locks WHERE objid = 23 AND NOT granted")
                    .isEmpty()) {
                assertThat(write).isNotDone();
                Thread.sleep(10);
            }

            Sql.rows(ops, "UNPUBLISH TABLE local.shown FROM bo");
            Sql.rows(gate, "SELECT pg_advisory_unlock(23)");

            assertThat(write.get()).contains("was published or withdrawn meanwhile");
            assertThat(Sql.outcome(bo, "SELECT * FROM local.shown")).startsWith("[UNKNOWN_TABLE]");
            assertThat(Sql.rows(ops, "SELECT * FROM local.shown")).containsExactly("1");
        }
    }

    private static List<String> typesAndRows(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<String> lines = new ArrayList<>();
            for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                lines.add(rows.getMetaData().getColumnLabel(column) + " "
                        + rows.getMetaData().getColumnTypeName(column));
            }
            lines.addAll(Sql.rows(rows));
            return lines;
        }
    }
}
