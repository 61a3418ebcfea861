package dev.mullion.integration.rollup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.access.Grant;
import dev.mullion.engine.access.User;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The statements, over a SQLite table with no triggers unless a test adds them. */
class RollupTest {
    private static final String HOURLY =
            "SELECT time_bucket('1 hour', t) AS bucket, sum(n) AS total FROM db.readings GROUP BY 1";
    private static final String DAILY =
            "SELECT date_trunc('day', bucket) AS day, sum(total) AS total FROM rollups.hourly GROUP BY 1";

    @TempDir
    Path folder;

    private final TestDatabase db = TestDatabases.create("sqlite");
    private Lab lab;

    @BeforeEach
    void start() {
        db.createTable("readings", "t TIMESTAMP, device INTEGER, n INTEGER", """
                ('2026-03-01 10:15:00', 1, 1), ('2026-03-01 10:45:00', 2, 2), ('2026-03-01 11:00:00', 1, 4),
                ('2026-03-02 09:30:00', 1, 8)""");
        db.createTable("devices", "device INTEGER, site VARCHAR(9)", "(1, 'north'), (2, 'south')");
        lab = new Lab(folder, db.config("db", Lab.WRITABLE));
    }

    @AfterEach
    void stop() {
        lab.close();
    }

    @Test
    void withNoDetectionRefreshesTheTailAndWhatWasInvalidated() {
        lab.run("CREATE ROLLUP hourly WITH (detect = 'none') AS " + HOURLY);
        assertThat(rows("hourly")).isEqualTo("03-01 10h 3, 03-01 11h 4, 03-02 09h 8");
        assertThat(lab.refresh("ROLLUP hourly")).isEqualTo("hourly false 0");

        add("2026-03-01 10:00:00", 16);
        add("2026-03-02 09:59:59.999999", 32);
        add("2026-03-02 12:00:00", 64);
        assertThat(rows("hourly_live")).isEqualTo("03-01 10h 3, 03-01 11h 4, 03-02 09h 40, 03-02 12h 64");
        assertThat(rows("hourly")).isEqualTo("03-01 10h 3, 03-01 11h 4, 03-02 09h 8");
        assertThat(lab.refresh("ROLLUP hourly")).isEqualTo("hourly true 2");

        assertThat(lab.run("INVALIDATE ROLLUP hourly FROM '2026-03-01 08:59:59' TO '2026-03-01 10:00'"))
                .isEqualTo("3");
        assertThat(lab.run("SELECT source, bucket, watermark, dirty_buckets, state FROM system.rollups"))
                .isEqualTo("db.main.readings 1 hour 03-02 12h 3 ready");
        assertThat(rows("hourly_live")).isEqualTo(lab.raw(HOURLY + " ORDER BY 1"));
        assertThat(lab.refresh("ROLLUP hourly")).isEqualTo("hourly true 1");
        assertThat(rows("hourly")).isEqualTo("03-01 10h 19, 03-01 11h 4, 03-02 09h 40, 03-02 12h 64");
    }

    @Test
    void looksBackAndWaitsForItsLag() {
        lab.run("CREATE ROLLUP hourly WITH (detect = 'none', lookback = '22 hours', refresh_lag = '1 hour') AS "
                + HOURLY);
        add("2026-03-01 10:00:00", 16);
        add("2026-03-01 11:00:00", 32);
        assertThat(lab.refresh("ROLLUP hourly")).isEqualTo("hourly false 0");
        lab.run("ALTER ROLLUP hourly SET (refresh_lag = 'none')");
        assertThat(lab.refresh("ROLLUP hourly")).isEqualTo("hourly true 1");
        assertThat(rows("hourly")).isEqualTo("03-01 10h 3, 03-01 11h 36, 03-02 09h 8");
        assertThat(lab.refresh("ROLLUP hourly FULL")).isEqualTo("hourly true 3");
        assertThat(rows("hourly")).startsWith("03-01 10h 19");
    }

    @Test
    void aRowFromTheFutureDoesNotMoveTheWatermark() {
        add("2999-01-01 00:00:00", 100);
        add("9999-12-31 23:59:59", 200);
        add("0001-01-01 00:00:00", 300);
        lab.run("CREATE ROLLUP hourly AS " + HOURLY);
        add("2026-03-03 00:00:00", 16);
        lab.run("REFRESH ROLLUP hourly");
        assertThat(rows("hourly")).isEqualTo(lab.raw(HOURLY + " ORDER BY 1")).contains("03-03 00h 16");
    }

    @Test
    void keepsTheCompatibilityItWasMadeUnder() {
        lab.run("SET compatibility = 'trino'; CREATE ROLLUP hourly WITH (detect = 'none') AS "
                + HOURLY.replace("sum(n)", "sum(n * day_of_month(t) * length(substr('abc', -1)))"));
        lab.close();
        lab = new Lab(folder, db.config("db", Lab.WRITABLE));
        add("2026-03-02 12:00:00", 64);
        lab.refresh("ROLLUP hourly");
        assertThat(rows("hourly")).isEqualTo("03-01 10h 3, 03-01 11h 4, 03-02 09h 16, 03-02 12h 128");
    }

    @Test
    void carriesChangesUpward() {
        lab.run("CREATE ROLLUP hourly WITH (detect = 'triggers') AS " + HOURLY);
        lab.run("CREATE ROLLUP daily AS " + DAILY);
        lab.run("CREATE ROLLUP also_daily AS SELECT day, max(total) AS total FROM rollups.daily GROUP BY day");
        assertThat(lab.run("SHOW ROLLUP DAG"))
                .startsWith(
                        "hourly NULL 0 1 db.main.readings 1 hour, daily hourly 1 2 rollups.hourly 1 day, also_daily daily 2 3");

        add("2026-03-01 03:00:00", 16);
        assertThat(rows("also_daily_live")).isEqualTo("03-01 00h 23, 03-02 00h 8");
        assertThat(lab.refresh("ROLLUP daily")).isEqualTo("daily false 0");
        assertThat(lab.refresh("ROLLUP daily CASCADE")).isEqualTo("hourly true 1, daily true 1, also_daily true 1");

        db.execute("DELETE FROM readings WHERE t < '2026-03-02'");
        assertThat(lab.refresh("ROLLUP hourly")).isEqualTo("hourly true 3");
        assertThat(rows("daily_live")).isEqualTo("03-02 00h 8");
        assertThat(lab.refresh("ROLLUPS")).isEqualTo("hourly false 0, daily true 1, also_daily true 1");
        assertThat(rows("also_daily")).isEqualTo("03-02 00h 8");

        lab.refuses("DROP ROLLUP hourly", ErrorCode.INVALID_ARGUMENT, "read by daily");
        lab.run("DROP ROLLUP hourly CASCADE");
        assertThat(lab.run("SHOW ROLLUPS")).isEmpty();
    }

    @Test
    void historyOutlivesTheRawRows() {
        lab.run("CREATE ROLLUP hourly AS " + HOURLY);
        add("2026-03-03 00:00:00", 16);
        lab.run("REFRESH ROLLUP hourly");
        db.execute("DELETE FROM readings WHERE t < '2026-03-01 11:00:00' OR n = 8");
        lab.run("INVALIDATE ROLLUP hourly FROM '2026-01-01' TO '2026-12-31'");
        String kept = "03-01 10h 3, 03-01 11h 4, 03-03 00h 16";
        assertThat(rows("hourly_live")).isEqualTo(kept);
        lab.run("REFRESH ROLLUP hourly FULL");
        assertThat(rows("hourly")).isEqualTo(kept);
        assertThat(lab.run("SET rollup_staleness = '1 day'; EXPLAIN SELECT sum(n) FROM db.readings"))
                .contains("hourly was used");
        assertThat(lab.run("SET rollup_staleness = '1 day'; SELECT sum(n) FROM db.readings"))
                .isEqualTo("20");

        db.execute("DELETE FROM readings");
        lab.run("REFRESH ROLLUP hourly FULL");
        assertThat(rows("hourly")).isEqualTo(kept);
    }

    @Test
    void aPlainRefreshNoticesThatOldRowsAreGone() {
        lab.run("CREATE ROLLUP hourly AS " + HOURLY);
        db.execute("DELETE FROM readings WHERE n = 1");
        lab.run("REFRESH ROLLUP hourly");
        assertThat(rows("hourly")).startsWith("03-01 10h 3");
        assertThat(lab.run("SET rollup_staleness = '1 day'; SELECT sum(n) FROM db.readings"))
                .isEqualTo("14");
    }

    @Test
    void frozenBucketsNeverChangeAndNeverStandForChangedRows() {
        long days = ChronoUnit.DAYS.between(LocalDate.of(2026, 3, 2), LocalDate.now(ZoneOffset.UTC));
        db.execute("UPDATE readings SET t = '" + LocalDate.now(ZoneOffset.UTC) + "' WHERE n = 8");
        lab.run("CREATE ROLLUP hourly WITH (detect = 'triggers', freeze_after = '" + days + " days') AS " + HOURLY);
        db.execute("UPDATE readings SET n = 10 * n WHERE n <> 4");
        for (String step : List.of("SHOW ROLLUPS", "REFRESH ROLLUP hourly", "REFRESH ROLLUP hourly FULL")) {
            lab.run(step);
            assertThat(lab.run("SELECT total FROM rollups.hourly_live ORDER BY bucket"))
                    .isEqualTo("3, 4, 80");
            assertThat(lab.run("EXPLAIN SELECT sum(n) FROM db.readings")).contains("hourly was used");
            assertThat(lab.run("SELECT sum(n) FROM db.readings")).isEqualTo("114");
        }
        assertThat(lab.run("INVALIDATE ROLLUP hourly FROM '2026-03-01' TO '2026-03-01 12:00'"))
                .isEqualTo("0");
        assertThat(lab.warnings).anyMatch(warning -> warning.startsWith("13 of the buckets are older"));
    }

    @Test
    void aDimensionsChangeIsSeenByARefreshAndAtOnceByTriggers() {
        lab.run("CREATE ROLLUP sites AS SELECT CAST(t AS DATE) AS day, site, sum(n) AS total"
                + " FROM db.readings JOIN db.devices USING (device) WHERE device = 1 GROUP BY 1, 2");
        db.execute("UPDATE devices SET site = 'west'");
        lab.run("REFRESH ROLLUP sites");
        assertThat(rows("sites")).isEqualTo("03-01 west 5, 03-02 west 8");
        lab.run("ALTER ROLLUP sites ENABLE INVALIDATION");
        db.execute("UPDATE devices SET site = 'east'");
        assertThat(rows("sites_live")).isEqualTo("03-01 east 5, 03-02 east 8");
    }

    @Test
    void followsAViewThatIsReplaced() {
        lab.run("CREATE VIEW some AS SELECT * FROM db.readings WHERE device = 1");
        lab.run("CREATE ROLLUP hourly WITH (detect = 'triggers') AS " + HOURLY.replace("db.readings", "views.some"));
        lab.run("CREATE OR REPLACE VIEW some AS SELECT * FROM db.readings WHERE device = 2");
        assertThat(lab.run("SELECT sum(n) FROM views.some")).isEqualTo("2");
        lab.run("REFRESH ROLLUP hourly");
        assertThat(rows("hourly")).isEqualTo("03-01 10h 2");
    }

    @Test
    void takesWhateverStaysWithinABucket() {
        String query = "SELECT time_bucket('1 hour', t) AS bucket, device, median(n) AS middle,"
                + " rank() OVER (PARTITION BY time_bucket('1 hour', t) ORDER BY sum(n)) AS place FROM db.readings"
                + " WHERE device IN (SELECT device FROM db.devices) GROUP BY 1, ROLLUP (device) HAVING count(*) < 9";
        lab.run("CREATE ROLLUP ranked AS " + query);
        assertThat(lab.refresh("ROLLUP ranked")).isEqualTo("ranked false 0");
        assertThat(rows("ranked")).isEqualTo(lab.raw(query + " ORDER BY 1, 2"));
        lab.run("CREATE ROLLUP hourly AS " + HOURLY);
        assertThat(lab.run("ROLLING sum(total) OVER 2 ROWS SORT bucket AS running (rollups.hourly)"))
                .endsWith("03-02 09h 8 12");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            AS SELECT device, sum(n) FROM db.readings GROUP BY 1                       | INVALID_GROUPING | must group by a bucket
            AS SELECT date_trunc('day', t), n FROM db.readings                         | INVALID_GROUPING | must group by a bucket
            AS SELECT date_trunc('day', max(t)) FROM db.readings GROUP BY device       | INVALID_GROUPING | must group by a bucket
            AS @ ORDER BY 2 LIMIT 3                                                    | UNSUPPORTED | LIMIT
            AS SELECT *, lag(total) OVER (ORDER BY bucket) AS l FROM (@)               | UNSUPPORTED | not partitioned by the bucket
            AS SELECT date_trunc('day', t), sum(n) FROM db.readings GROUP BY ROLLUP (date_trunc('day', t)) | UNSUPPORTED | grouping sets
            AS @ HAVING sum(n) > (SELECT avg(n) FROM db.readings)                      | UNSUPPORTED | twice
            AS @ HAVING max(t) > CURRENT_DATE                                          | UNSUPPORTED | reads the clock
            AS @ HAVING random() < 0.5                                                 | UNSUPPORTED | random
            AS @ UNION ALL SELECT NULL, 1                                              | UNSUPPORTED | UNION
            AS SELECT CAST(t AS DATE), count(*) FROM db.devices LEFT JOIN db.readings USING (device) GROUP BY 1 | UNSUPPORTED | outer join
            AS SELECT CAST(bucket AS DATE), count(*) FROM rollups.r GROUP BY 1         | UNSUPPORTED | cycle
            AS SELECT bucket, total, 1 AS TOTAL FROM (@)                               | DUPLICATE_NAME | TOTAL
            AS @ HAVING sum(n) > ?                                                     | INVALID_PARAMETER | parameter
            AS @ HAVING sum(n) / 0 > 1                                                 | DIVISION_BY_ZERO | zero
            WITH (lookbak = '1 hour') AS @                                             | INVALID_SETTING | did you mean lookback
            WITH (lookback = '-1 hour') AS @                                           | INVALID_SETTING | length of time
            WITH (refresh_every = '0s') AS @                                           | INVALID_SETTING | at least
            WITH (detect = 'column:nope') AS @                                         | UNKNOWN_COLUMN | nope
            WITH (detect = 'column:n') AS @                                            | TYPE_MISMATCH | date or timestamp
            WITH (lookback = 1) AS @                                                   | SYNTAX | single quotes
            """)
    void refusesWithTheReason(String rest, ErrorCode code, String words) {
        lab.refuses("CREATE ROLLUP r " + rest.replace("@", HOURLY), code, words);
        assertThat(lab.run("SHOW ROLLUPS")).isEmpty();
    }

    @Test
    void namesAreChecked() {
        lab.run("CREATE ROLLUP \"it's \"\"odd\" AS " + HOURLY);
        assertThat(rows("\"it's \"\"odd_live\"")).startsWith("03-01 10h 3");
        lab.refuses("CREATE ROLLUP \"IT'S \"\"ODD\" AS " + HOURLY, ErrorCode.DUPLICATE_NAME, "already");
        lab.run("CREATE ROLLUP IF NOT EXISTS \"it's \"\"odd\" AS " + HOURLY);
        lab.refuses("CREATE ROLLUP a_live AS " + HOURLY, ErrorCode.INVALID_ARGUMENT, "_live");
        lab.refuses("REFRESH ROLLUP nope", ErrorCode.UNKNOWN_TABLE, "no rollup nope");
        lab.run("DROP ROLLUP IF EXISTS nope");
        lab.refuses(
                "INVALIDATE ROLLUP \"it's \"\"odd\" FROM '2026-03-02' TO '2026-03-01'",
                ErrorCode.INVALID_ARGUMENT,
                "later");
        lab.refuses("BACKUP TO '../elsewhere'", ErrorCode.SYNTAX, "under data_dir");
    }

    @Test
    void keepsTheMeaningThatItsNamesHad() {
        lab.run("CREATE VIEW readings AS SELECT * FROM db.readings WHERE device = 2");
        lab.run("SET catalog = 'views'; CREATE ROLLUP hourly AS " + HOURLY.replace("db.", ""));
        lab.run("REFRESH ROLLUP hourly FULL");
        assertThat(rows("hourly")).isEqualTo("03-01 10h 2");
        lab.refuses(
                "readings := σ n > 1 (db.readings); CREATE ROLLUP r AS " + HOURLY.replace("db.", ""),
                ErrorCode.UNSUPPORTED,
                "make it a view");
    }

    @Test
    void readingNeedsTheGrantsOfItsTables() {
        lab.run("CREATE ROLLUP hourly AS " + HOURLY);
        lab.run("CREATE ROLLUP daily AS " + DAILY);
        User reader = new User("reader", false, List.of(Grant.parse("db.readings")));
        User other = new User("other", false, List.of(Grant.parse("db.devices")));
        lab.engine.setUsers(List.of(reader, other));
        assertThat(lab.run(reader, "SELECT sum(total) FROM rollups.daily_live")).isEqualTo("15");
        assertThat(lab.run(other, "SHOW ROLLUPS")
                        + lab.run(other, "SHOW ROLLUP DAG")
                        + lab.run(other, "TABLE system.rollups"))
                .isEmpty();
        assertThatThrownBy(() -> lab.run(other, "TABLE rollups.daily")).hasMessageContaining("UNKNOWN_TABLE");
        for (String change :
                List.of("REFRESH ROLLUPS", "DROP ROLLUP daily", "CREATE ROLLUP mine AS " + HOURLY, "BACKUP")) {
            assertThatThrownBy(() -> lab.run(reader, change)).hasMessageContaining("PERMISSION_DENIED");
        }
    }

    @Test
    void aRestoredBackupCatchesUpWithWhatItMissed() {
        lab.run("CREATE ROLLUP hourly WITH (detect = 'triggers') AS " + HOURLY);
        lab.run("BACKUP TO monday");
        lab.refuses("BACKUP TO monday", ErrorCode.DUPLICATE_NAME, "already");
        add("2026-03-01 10:00:00", 16);
        lab.run("REFRESH ROLLUP hourly");
        try (Lab second = new Lab(folder, db.config("db"))) {
            second.refuses("SHOW ROLLUPS", ErrorCode.STORE_IN_USE, "--url");
            assertThat(second.run("SELECT sum(n) FROM db.readings")).isEqualTo("31");
        }
        lab.close();
        lab = new Lab(folder.resolve("backups/monday"), db.config("db", Lab.WRITABLE));
        assertThat(rows("hourly")).startsWith("03-01 10h 3,");
        assertThat(rows("hourly_live")).startsWith("03-01 10h 19,");
    }

    @Test
    @org.junit.jupiter.api.Timeout(60)
    void aStartedServerRefreshesOnItsOwnAfterARestart() throws InterruptedException {
        lab.run("CREATE ROLLUP hourly AS " + HOURLY);
        lab.run("CREATE ROLLUP daily WITH (refresh_every = '20 ms') AS " + DAILY);
        lab.close();
        lab = new Lab(folder, db.config("db", Lab.WRITABLE));
        lab.engine.scheduler().start();
        for (String day : List.of("03-03", "03-04")) {
            add("2026-" + day, 16);
            while (!rows("daily").endsWith(day + " 00h 16")) {
                Thread.sleep(20);
            }
        }
        assertThat(rows("daily")).isEqualTo("03-01 00h 7, 03-02 00h 8, 03-03 00h 16, 03-04 00h 16");
    }

    private void add(String time, int value) {
        db.execute("INSERT INTO readings VALUES ('" + time + "', 1, " + value + ")");
    }

    private String rows(String table) {
        return lab.run("SELECT * FROM rollups." + table + " ORDER BY 1, 2");
    }
}
