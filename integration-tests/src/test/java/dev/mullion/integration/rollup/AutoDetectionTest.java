package dev.mullion.integration.rollup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.stored.rollup.state.RollupRegistry;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a refresh finds under default options. -Dmullion.rollup.rounds and -Dmullion.rollup.seed make other runs. */
class AutoDetectionTest {
    private static final long SEED = Long.getLong("mullion.rollup.seed", 1);
    private static final int ROUNDS = Integer.getInteger("mullion.rollup.rounds", 8);
    private static final String DAILY = "SELECT date_trunc('day', t) AS day, sum(n) AS total FROM db.r GROUP BY 1";
    private static final String JOINED =
            "SELECT date_trunc('hour', t) AS bucket, site, sum(n) AS total, max(note) AS note, count(*) AS samples FROM db.r JOIN db.devices USING (device) GROUP BY 1, 2";

    private final Random random = new Random(SEED);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb", "sqlite"})
    void everyRefreshEqualsARecomputation(String database) throws Exception {
        TestDatabase db = TestDatabases.create(database);
        // The oldest row stays, since a bucket that loses it keeps its value.
        db.createTable(
                "r",
                "id INTEGER PRIMARY KEY, t TIMESTAMP, device INTEGER, n DECIMAL(12, 2), note VARCHAR(9)",
                "(-1, '2026-02-01 00:00:00', 0, 1, 'a')");
        db.createTable("devices", "device INTEGER, site VARCHAR(9)", "(0, 'north'), (1, 'south'), (2, 'south')");
        try (Lab lab = new Lab(folder, db.config("db"));
                Connection writer = db.connect();
                Statement statement = writer.createStatement()) {
            lab.run("CREATE ROLLUP joined AS " + JOINED);
            writer.setAutoCommit(false);
            for (int round = 0; round < ROUNDS; round++) {
                for (int change = 0; change < 6; change++) {
                    statement.execute(change(round * 6 + change));
                }
                // The transaction is still open during one refresh.
                lab.run("REFRESH ROLLUP joined");
                writer.commit();
                lab.run("REFRESH ROLLUP joined");
                assertThat(lab.run("SELECT * FROM rollups.joined ORDER BY 1, 2"))
                        .as("seed %d, round %d", SEED, round)
                        .isEqualTo(lab.raw(JOINED + " ORDER BY 1, 2"));
            }
            assertThat(lab.refresh("ROLLUP joined")).isEqualTo("joined false 0");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "sqlite"})
    void bucketsThatOnlyLoseTheOldestRowsKeepTheirValues(String database) {
        TestDatabase db = days(database);
        try (Lab lab = new Lab(folder, db.config("db"))) {
            lab.run("CREATE ROLLUP d AS " + DAILY);
            db.execute("DELETE FROM r WHERE t < '2026-03-02 11:00:00'", "UPDATE r SET n = 64 WHERE n = 32");
            assertThat(totals(lab)).isEqualTo("1, 14, 80");
            db.execute("DELETE FROM r WHERE n = 4");
            assertThat(totals(lab)).isEqualTo("1, 14, 80");
            // Not only its oldest row is gone.
            db.execute(
                    "DELETE FROM r WHERE n <= 16",
                    "UPDATE r SET n = 128",
                    "INSERT INTO r VALUES ('2026-03-03 23:00:00', 1)");
            assertThat(totals(lab)).isEqualTo("1, 14, 129");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n = -n WHERE n = 4",
                "n = n * 10000 WHERE n = 4",
                "n = NULL WHERE n = 4",
                "n = 4294967296 WHERE n = 1",
                "n = 20 - n WHERE n IN (4, 16)"
            })
    void noChangeOfANumberKeepsItsFingerprint(String change) {
        for (String type : List.of("numeric(20, 2)", "bigint", "float8")) {
            TestDatabase db = days("postgresql");
            db.execute("ALTER TABLE r ALTER n TYPE " + type);
            try (Lab lab = new Lab(folder.resolve(type), db.config("db"))) {
                lab.run("CREATE ROLLUP d AS " + DAILY);
                db.execute("UPDATE r SET " + change);
                assertThat(totals(lab)).as(type).isEqualTo(lab.raw("SELECT total FROM (" + DAILY + ") q ORDER BY day"));
            }
        }
    }

    @Test
    void onlyTheBucketsThatDifferAreComputed() {
        TestDatabase db = days("postgresql");

        try (Lab lab = new Lab(folder, db.config("db"))) {
            lab.run("CREATE ROLLUP d AS " + DAILY);
            // Stored values that are spoiled show which buckets are left alone.
            lab.engine
                    .store()
                    .write(
                            RollupRegistry.LAYOUT,
                            store -> store.update("UPDATE "
                                    + store.query("SELECT 'rollup_' || id FROM rollups", row -> row.getString(1))
                                            .get(0) + " SET c1 = -1"));
            db.execute("UPDATE r SET n = 5 WHERE n = 4");
            assertThat(totals(lab)).isEqualTo("-1, 15, -1");
        }
    }

    @Test
    void fingerprintsCoverWhatTriggersMiss() {
        TestDatabase parted = TestDatabases.create("postgresql");
        parted.execute(
                "CREATE TABLE r (t timestamp, n int) PARTITION BY RANGE (t)",
                "CREATE TABLE early PARTITION OF r FOR VALUES FROM (MINVALUE) TO ('2026-03-02')",
                "CREATE TABLE late PARTITION OF r DEFAULT",
                "INSERT INTO r VALUES ('2026-03-01', 1), ('2026-03-02', 2), ('2026-03-09', 4)");
        try (Lab lab = new Lab(folder.resolve("parted"), parted.config("db", Lab.WRITABLE))) {
            lab.run("CREATE ROLLUP d WITH (detect = 'triggers') AS " + DAILY);
            parted.execute("UPDATE late SET n = 8 WHERE n = 2", "DROP TABLE early");
            assertThat(totals(lab)).isEqualTo("1, 8, 4");
        }
        TestDatabase mysql = days("mysql");
        try (Lab lab = new Lab(folder.resolve("mysql"), mysql.config("db", Lab.WRITABLE))) {
            lab.run("CREATE ROLLUP d WITH (detect = 'triggers') AS " + DAILY);
            mysql.execute("TRUNCATE r", "INSERT INTO r VALUES ('2026-04-01', 7)");
            assertThat(totals(lab)).isEqualTo("7");
        }
    }

    @Test
    void aBucketOutlivesItsOldestFileAndFollowsAJoinedOne() throws IOException {
        Path lake = Files.createDirectories(folder.resolve("lake/r")).getParent();
        Files.writeString(lake.resolve("r/a.csv"), "t,n\n2026-03-01 10:00:00,1\n");
        Files.writeString(lake.resolve("r/b.csv"), "t,n\n2026-03-01 11:00:00,2\n2026-03-02 11:00:00,4\n");
        Files.writeString(lake.resolve("rate.csv"), "factor\n1\n");
        try (Lab lab = new Lab(folder, Lab.files("db", lake, Map.of()))) {
            lab.run(
                    "CREATE ROLLUP d AS SELECT date_trunc('day', t) AS day, sum(n * factor) AS total FROM db.r, db.rate GROUP BY 1");
            Files.delete(lake.resolve("r/a.csv"));
            assertThat(totals(lab)).isEqualTo("3, 4");
            Files.writeString(lake.resolve("rate.csv"), "factor\n10\n");
            assertThat(totals(lab)).isEqualTo("3, 40");
        }
    }

    private static TestDatabase days(String database) {
        TestDatabase db = TestDatabases.create(database);
        db.createTable("r", "t TIMESTAMP, n INTEGER", """
                ('2026-03-01 10:00:00', 1), ('2026-03-02 10:00:00', 2), ('2026-03-02 11:00:00', 4),
                ('2026-03-02 12:00:00', 8), ('2026-03-03 10:00:00', 16), ('2026-03-03 11:00:00', 32)""");
        return db;
    }

    private static String totals(Lab lab) {
        lab.run("REFRESH ROLLUP d");
        return lab.run("SELECT total FROM rollups.d ORDER BY day");
    }

    private String change(int id) {
        String time = random.nextInt(12) == 0
                ? "NULL"
                : "'2026-03-01 0" + random.nextInt(10) + ":" + (10 + random.nextInt(50)) + ":00'";
        String one = " WHERE id = " + random.nextInt(id + 1);
        return switch (random.nextInt(12)) {
            case 0 -> "DELETE FROM r" + one;
            case 1 -> "UPDATE r SET t = " + time + one;
            case 2 -> "UPDATE r SET n = -n" + one;
            case 3 -> "UPDATE r SET note = UPPER(note)" + one;
            case 4 -> "UPDATE devices SET site = 's" + id + "' WHERE device = " + random.nextInt(3);
            default ->
                "INSERT INTO r VALUES (" + id + ", " + time + ", " + random.nextInt(3) + ", " + random.nextInt(999)
                        + ", 'n" + id + "')";
        };
    }
}
