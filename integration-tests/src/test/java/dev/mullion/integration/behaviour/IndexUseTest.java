package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is added for exactness must leave the source its indexes, as its own EXPLAIN tells. */
class IndexUseTest {
    private static final int ROWS = 4000;
    private static final LocalDateTime START = LocalDateTime.of(2026, 1, 1, 0, 0);

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb"})
    void lookUpsAndTheLatestRowsUseAnIndex(String name) throws SQLException {
        TestDatabase database = TestDatabases.create(name);
        database.createTable(
                "users", "id INTEGER PRIMARY KEY, email VARCHAR(40), code CHAR(8), created_at TIMESTAMP NOT NULL", "");
        database.insert(
                "users",
                IntStream.range(0, ROWS)
                        .mapToObj(id -> List.of(id, "u" + id, "c" + id, START.plusHours(id)))
                        .toList());
        database.execute(
                "INSERT INTO users VALUES (-1, 'U7', 'C7', '2020-01-01'), (-2, 'u7 ', 'x', '2020-01-01')",
                "CREATE INDEX by_email ON users (email)",
                "CREATE INDEX by_code ON users (code)",
                "CREATE INDEX by_time ON users (created_at)",
                name.equals("postgresql") ? "ANALYZE users" : "ANALYZE TABLE users");
        try (Federation federation = new Federation(database.config("db"))) {
            String latest = IntStream.rangeClosed(1, 100)
                    .mapToObj(back -> "" + (ROWS - back))
                    .collect(Collectors.joining(", "));
            uses(database, "by_email", federation.pushes("SELECT id FROM db.users WHERE email = 'u7'", "7"));
            uses(
                    database,
                    "by_email",
                    federation.pushes("SELECT SUM(id) FROM db.users WHERE email IN ('u7', 'u8', 'U9')", "15"));
            uses(database, "by_code", federation.pushes("SELECT id FROM db.users WHERE code = 'c7'", "7"));
            uses(
                    database,
                    "by_email",
                    federation.pushes(
                            "SELECT b.id FROM db.users a JOIN db.users b ON a.email = b.email WHERE a.id = 7", "7"));
            uses(
                    database,
                    "by_time",
                    federation.pushes(
                            "SELECT id FROM db.users WHERE created_at = TIMESTAMP '2026-01-01 07:00:00'", "7"));
            uses(
                    database,
                    "by_time",
                    federation.pushes("SELECT id FROM db.users ORDER BY created_at DESC LIMIT 100", latest));
            assertThat(federation
                            .plan("never", "SELECT id, email, created_at FROM db.users")
                            .sent())
                    .doesNotContain("(", "CASE");
            assertThat(federation
                            .schema()
                            .table(federation.schema().defaultSchemaName(), "users")
                            .rowEstimate()
                            .orElseThrow())
                    .isBetween(ROWS / 2L, ROWS * 2L);
        }
    }

    @Test
    void postgreSqlKeepsTheIndexOfAColumnThatIsReadThroughACast() throws SQLException {
        TestDatabase database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE TABLE t AS SELECT n, md5(n::text)::uuid AS u, n / 3.0 AS x, ('k' || n) COLLATE \"C\" AS c FROM generate_series(1, 4000) n",
                "ALTER TABLE t ALTER c SET NOT NULL",
                "CREATE INDEX by_u ON t (u)",
                "CREATE INDEX by_x ON t (x)",
                "CREATE INDEX by_c ON t (c)",
                "ANALYZE t");
        try (Federation federation = new Federation(database.config("db"))) {
            uses(
                    database,
                    "by_u",
                    federation.pushes("SELECT n FROM db.t WHERE u = 'c4ca4238-a0b9-2382-0dcc-509a6f75849b'", "1"));
            uses(
                    database,
                    "by_u",
                    federation.pushes(
                            "SELECT n FROM db.t WHERE u IN ('C4CA4238-A0B9-2382-0DCC-509A6F75849B', NULL)", "1"));
            uses(database, "by_x", federation.pushes("SELECT n FROM db.t WHERE x = 0.66666666666666666667", "2"));
            String ordered = federation.pushes("SELECT n FROM db.t WHERE c > 'k1' ORDER BY c LIMIT 2", "10, 100");
            assertThat(ordered).doesNotContain("COLLATE");
            uses(database, "by_c", ordered);
        }
    }

    @Test
    void postgreSqlKeepsTheIndexOfAnEnumACitextAnAddressAnArrayAndJson() throws SQLException {
        TestDatabase database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE EXTENSION citext",
                "CREATE TYPE level AS ENUM ('low', 'high', 'top')",
                """
        CREATE TABLE t AS SELECT n, (CASE n WHEN 7 THEN 'top' ELSE 'low' END)::level AS e, ('User' || n)::citext AS c,
          '10.0.0.0'::inet + n AS ip, ARRAY['t' || n] AS tags, jsonb_build_object('age', n) AS j
        FROM generate_series(1, 20000) n""",
                "CREATE INDEX by_e ON t (e)",
                "CREATE INDEX by_c ON t (c)",
                "CREATE INDEX by_ip ON t (ip)",
                "CREATE INDEX by_tags ON t USING gin (tags)",
                "CREATE INDEX by_j ON t USING gin (j)",
                "ANALYZE t");
        try (Federation federation = new Federation(database.config("db"))) {
            for (String line : List.of(
                    "e: e = 'top'",
                    "e: e > 'high'",
                    "c: c = 'uSER7'",
                    "ip: ip = '10.0.0.7'",
                    "tags: tags @> '{t7}'",
                    "j: j @> '{\"age\": 7}'")) {
                String[] parts = line.split(": ", 2);
                uses(database, "by_" + parts[0], federation.pushes("SELECT n FROM db.t WHERE " + parts[1], "7"));
            }
            federation.pushes("SELECT n FROM db.t WHERE j->>'age' = '20'", "20");
        }
    }

    private static void uses(TestDatabase database, String index, String sent) throws SQLException {
        boolean postgres = database.name().equals("postgresql");
        List<String> lines = new ArrayList<>();
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            if (!postgres) {
                // As a source's own connections do, so that the constants have a collation.
                statement.execute("SET NAMES utf8mb4");
            }
            try (ResultSet plan = statement.executeQuery(
                    (database.name().equals("mysql") ? "EXPLAIN FORMAT=TRADITIONAL " : "EXPLAIN ") + sent)) {
                while (plan.next()) {
                    lines.add(postgres ? plan.getString(1) : plan.getString("key") + " " + plan.getString("Extra"));
                }
            }
        }
        assertThat(String.join("\n", lines)).as(sent).contains(index).doesNotContain("filesort", "Seq Scan");
    }
}
