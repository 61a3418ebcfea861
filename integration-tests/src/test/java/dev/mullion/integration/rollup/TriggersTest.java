package dev.mullion.integration.rollup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.source.Source;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

class TriggersTest {
    private static final String QUERY =
            "SELECT time_bucket('1 hour', t) AS bucket, sum(n) AS total FROM db.r GROUP BY 1";
    private static final String ROWS =
            "(1, '2026-03-01 10:15:00', 1), (2, '2026-03-01 11:00:00', 2), (3, '2026-03-02 09:30:00', 4)";

    @TempDir
    Path folder;

    private TestDatabase db;
    private Lab lab;

    @AfterEach
    void stop() {
        lab.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb", "sqlite"})
    void seeEachWriteAndLeaveNothingBehind(String database) throws SQLException {
        start(database);
        db.execute("UPDATE r SET t = '2026-03-01 12:00:00' WHERE id = 1");
        assertThat(lab.run("SELECT dirty_buckets FROM system.rollups")).isEqualTo("2");
        assertThat(lab.refresh("ROLLUP h")).isEqualTo("h true 2");
        assertThat(lab.refresh("ROLLUP h")).isEqualTo("h false 0");
        db.execute("DELETE FROM r WHERE id = 2", "INSERT INTO r VALUES (4, NULL, 8)");
        assertThat(lab.refresh("ROLLUP h")).isEqualTo("h true 2");
        assertThat(rows("h")).isEqualTo("03-01 12h 1, 03-02 09h 4, NULL 8");
        assertThat(lab.run("SELECT exact FROM system.rollups")).isEqualTo(Boolean.toString(!database.startsWith("m")));
        Source source = lab.engine.catalog().source("db");
        source.refresh();
        assertThat(lab.engine.catalog().schema("db").defaultSchema().names()).containsExactly("r");

        assertThat(installed()).isPositive();
        lab.run("ALTER ROLLUP h DISABLE INVALIDATION");
        assertThat(installed()).isZero();
        db.execute("UPDATE r SET n = 16 WHERE id = 1");
        lab.run("ALTER ROLLUP h ENABLE INVALIDATION");
        assertThat(rows("h")).startsWith("03-01 12h 16");
        lab.run("DROP ROLLUP h");
        assertThat(installed()).isZero();
        db.execute("DELETE FROM r");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb"})
    void aTransactionThatCommitsLateIsNotMissed(String database) throws SQLException {
        start(database);
        try (Connection slow = db.connect();
                java.sql.Statement statement = slow.createStatement()) {
            slow.setAutoCommit(false);
            statement.execute("INSERT INTO r VALUES (4, '2026-03-01 10:00:00', 8)");
            db.execute("INSERT INTO r VALUES (5, '2026-03-01 10:00:00', 16)");
            assertThat(lab.refresh("ROLLUP h")).isEqualTo("h true 1");
            assertThat(rows("h")).startsWith("03-01 10h 17");
            slow.commit();
        }
        assertThat(lab.refresh("ROLLUP h")).isEqualTo("h true 1");
        assertThat(rows("h")).startsWith("03-01 10h 25");
        assertThat(lab.warnings).isEmpty();
    }

    @Test
    void postgreSqlSeesCopyTruncateAndTimesWhenItsTriggersWereOff() throws SQLException, IOException {
        start("postgresql");
        try (Connection connection = db.connect()) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn(
                            "COPY r FROM STDIN",
                            new StringReader(IntStream.range(10, 3610)
                                    .mapToObj(id -> id + "\t"
                                            + LocalDateTime.of(2026, 2, 1, 0, 0).plusSeconds(2L * id) + "\t1\n")
                                    .collect(Collectors.joining())));
        }
        assertThat(lab.refresh("ROLLUP h")).isEqualTo("h true 3");
        for (String writes : List.of(
                "SET session_replication_role = replica; UPDATE r SET n = 3 WHERE id = 1",
                "ALTER TABLE r DISABLE TRIGGER USER; UPDATE r SET n = 5 WHERE id = 1; ALTER TABLE r ENABLE TRIGGER USER",
                "ALTER TABLE r ALTER n TYPE integer USING n * 2",
                "ALTER TABLE r RENAME t TO u; UPDATE r SET n = 7 WHERE id = 2; ALTER TABLE r RENAME u TO t",
                "TRUNCATE r; INSERT INTO r VALUES " + ROWS.replace("03-0", "04-0"))) {
            db.execute(writes);
            assertThat(lab.run("SELECT sum(n) FROM db.r")).as(writes).isEqualTo(lab.raw("SELECT sum(n) FROM db.r"));
            lab.run("REFRESH ROLLUP h");
            assertThat(rows("h")).as(writes).isEqualTo(lab.raw(QUERY + " ORDER BY 1"));
            lab.run("ALTER ROLLUP h ENABLE INVALIDATION");
        }
    }

    @Test
    void aPartitionedTableIsNeverTakenForExact() {
        db = TestDatabases.create("postgresql");
        db.execute(
                "CREATE TABLE r (id int, t timestamp, n int) PARTITION BY RANGE (t)",
                "CREATE TABLE rest PARTITION OF r DEFAULT",
                "INSERT INTO r VALUES " + ROWS);
        lab = new Lab(folder, db.config("db", Lab.WRITABLE));
        lab.run("CREATE ROLLUP h WITH (detect = 'triggers') AS " + QUERY);
        db.execute("UPDATE rest SET n = 10 WHERE id = 1");
        assertThat(lab.run("EXPLAIN SELECT sum(n) FROM db.r")).contains("h was not used", "partitioned");
        assertThat(lab.run("SELECT sum(n) FROM db.r")).isEqualTo("16");
    }

    @Test
    void sqliteSeesTheRowsThatReplaceRemoves() {
        start("sqlite");
        db.execute("INSERT OR REPLACE INTO r VALUES (1, '2026-03-02T09:00:00+02:00', 8)");
        assertThat(rows("h_live")).isEqualTo("03-01 11h 2, 03-02 07h 8, 03-02 09h 4");
        db.execute("CREATE UNIQUE INDEX once ON r (n)");
        lab.run("REFRESH ROLLUP h");
        assertThat(lab.run("SELECT why_not_exact FROM system.rollups")).contains("outdated");
        lab.run("ALTER ROLLUP h ENABLE INVALIDATION");
        db.execute(
                "UPDATE OR REPLACE r SET n = 2 WHERE id = 3",
                "INSERT INTO r VALUES (9, 'soon', 9)",
                "DELETE FROM r WHERE id = 9");
        assertThat(lab.run("SELECT sum(n) FROM db.r")).isEqualTo("10");
    }

    @Test
    void triggersNeedAWritableTable() throws SQLException {
        start("postgresql");
        lab.run("DROP ROLLUP h");
        db.execute("CREATE VIEW v AS SELECT * FROM r");
        lab.refuses(
                "CREATE ROLLUP h WITH (detect = 'triggers') AS " + QUERY.replace("db.r", "db.v"),
                ErrorCode.SOURCE_FAILED,
                "view");
        assertThat(installed()).isZero();
        lab.close();
        lab = new Lab(folder, db.config("db"));
        lab.run("CREATE ROLLUP h AS " + QUERY);
        lab.refuses("ALTER ROLLUP h ENABLE INVALIDATION", ErrorCode.READ_ONLY, "writable: true");
        assertThat(lab.run("SELECT name, detect FROM system.rollups")).isEqualTo("h auto");
    }

    private void start(String database) {
        db = TestDatabases.create(database);
        db.createTable("r", "id INTEGER PRIMARY KEY, t TIMESTAMP, n INTEGER", ROWS);
        lab = new Lab(folder, db.config("db", Lab.WRITABLE));
        lab.run("CREATE ROLLUP h WITH (detect = 'triggers') AS " + QUERY);
    }

    /** How many tables, triggers and functions of ours the database has. */
    private int installed() throws SQLException {
        String names = switch (db.name()) {
            case "postgresql" ->
                "SELECT relname FROM pg_class UNION ALL SELECT tgname FROM pg_trigger UNION ALL SELECT proname FROM pg_proc";
            case "sqlite" -> "SELECT name FROM sqlite_master";
            default ->
                "SELECT table_name FROM information_schema.tables WHERE table_schema = database()"
                        + " UNION ALL SELECT trigger_name FROM information_schema.triggers WHERE trigger_schema = database()";
        };
        try (Connection connection = db.connect();
                java.sql.Statement statement = connection.createStatement();
                ResultSet count = statement.executeQuery("WITH objects (name) AS (" + names
                        + ") SELECT count(*) FROM objects WHERE name LIKE 'mullion%'")) {
            count.next();
            return count.getInt(1);
        }
    }

    private String rows(String table) {
        return lab.run("SELECT * FROM rollups." + table + " ORDER BY 1");
    }
}
