package dev.mullion.integration.rollup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.access.User;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries on a PostgreSQL table that has changed since its rollups were refreshed: their plans, and their rows. */
class RewriteTest {
    @TempDir
    static Path folder;

    private static TestDatabase db;
    private static Lab lab;

    @BeforeAll
    static void start() {
        db = TestDatabases.create("postgresql");
        db.execute(
                "CREATE TABLE r (t timestamptz, device int, kind text, n numeric(8, 2), x float8)",
                "INSERT INTO r SELECT '2026-03-25Z'::timestamptz + i * interval '7 minutes', i % 5, chr(97 + i % 3),"
                        + " nullif(i * 37 % 101, 7) / 7.0, i % 64 / 4.0 FROM generate_series(0, 2500) i",
                "INSERT INTO r VALUES (NULL, 1, 'a', 5, 5), ('infinity', 1, 'a', 6, 6)",
                "CREATE TABLE d AS SELECT i AS device, 'site' || i % 2 AS site FROM generate_series(0, 3) i",
                "CREATE TABLE plain AS SELECT CAST(t AS timestamp), n FROM r",
                "CREATE TABLE old AS SELECT * FROM r",
                "INSERT INTO old (t, n) VALUES ('1850-01-01 23:30Z', 1), ('1850-01-01 23:01Z', 2)");
        lab = new Lab(folder, db.config("pg", Map.of("writable", "true", "pool_size", "1")));
        String create = "CREATE ROLLUP %s WITH (detect = 'triggers') AS SELECT ";
        lab.run(
                create.formatted("hourly")
                        + "time_bucket('1 hour', t) AS bucket, device, round(avg(n), 1) AS mean, avg(x) AS ax,"
                        + " min(n) AS least, median(x) AS middle, count(DISTINCT kind) AS kinds FROM pg.r GROUP BY 1, 2 ORDER BY 1");
        lab.run(
                "SET time_zone = 'Europe/Berlin'; " + create.formatted("sites")
                        + "CAST(t AS DATE) AS day, site, sum(n) AS total FROM pg.r LEFT JOIN pg.d ON r.device = d.device WHERE kind <> 'c' GROUP BY 1, 2");
        lab.run(create.formatted("ancient")
                + "time_bucket('1 hour', t) AS bucket, sum(n) AS total FROM pg.old GROUP BY 1");
        lab.run("CREATE ROLLUP loose AS SELECT date_trunc('day', t) AS day, sum(n) AS total FROM pg.plain GROUP BY 1");
        db.execute("UPDATE r SET t = t + interval '26 hours', n = n + 1 WHERE x = 3", "DELETE FROM r WHERE x = 5");
    }

    @AfterAll
    static void stop() {
        lab.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT date_trunc('day', t), device, avg(n), count(*), count(n), sum(n), min(n), avg(x) FROM pg.r GROUP BY 1, 2 ORDER BY 1, 2",
                "SELECT date_trunc('week', t, 'Europe/Berlin'), avg(n) FROM pg.r WHERE device IN (1, 2) GROUP BY 1 ORDER BY 1",
                "SELECT time_bucket('6 hours', t), avg(n) FROM pg.r WHERE t >= '2026-03-27 01:10' AND t <= '2026-03-29 07:00' GROUP BY 1 ORDER BY 1",
                "SELECT device % 2, avg(n), count(DISTINCT device), max(device) FROM pg.r WHERE t > '2026-03-28' GROUP BY 1 HAVING count(*) > 1 ORDER BY 1",
                "SELECT count(*), avg(n), sum(n) FROM pg.r WHERE device = 99",
                "SELECT count(*) FROM pg.r WHERE t IS NULL",
                "SELECT hour(t), CAST(t AS DATE) > DATE '2026-03-30', count(*) FROM pg.r GROUP BY 1, 2 ORDER BY 1, 2",
                "SELECT device, date_trunc('month', t), grouping(device), sum(n) FROM pg.r GROUP BY CUBE (device, date_trunc('month', t)) ORDER BY 1, 2, 3, 4",
                "SELECT time_bucket('1 hour', t), device, median(x), count(DISTINCT kind) FROM pg.r GROUP BY 1, 2 ORDER BY 1, 2",
                "SELECT site, total FROM pg.d JOIN (SELECT device, sum(n) AS total FROM pg.r GROUP BY 1) USING (device) ORDER BY 2",
                "SELECT device FROM pg.d WHERE device * 100 < (SELECT count(*) FROM pg.r WHERE device = 1) / 2 ORDER BY 1",
                "SELECT date_trunc('month', t, 'Europe/Berlin'), upper(site), sum(n) FROM (SELECT * FROM pg.r WHERE kind <> 'c') a"
                        + " LEFT JOIN pg.d b ON b.device = a.device GROUP BY 1, 2 ORDER BY 1, 2",
                "SELECT date_trunc('day', t, 'Europe/Berlin'), sum(n) FROM pg.old WHERE t >= '2000-01-01' GROUP BY 1 ORDER BY 1"
            })
    void answersExactly(String query) {
        assertThat(lab.run("EXPLAIN " + query)).contains("was used exactly").doesNotContain("\"r\"", "\"old\"");
        assertThat(lab.run("EXPLAIN (FORMAT JSON) " + query)).contains("ROLLUP-001");
        assertThat(lab.run(query)).isNotEmpty().isEqualTo(lab.raw(query));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT time_bucket('90 minutes', t), count(*) FROM pg.r GROUP BY 1                    | buckets of 1 hour do not settle
            SELECT date_trunc('day', t, 'Asia/Kolkata'), count(*) FROM pg.r GROUP BY 1            | buckets of 1 hour do not settle
            SELECT kind, count(*) FROM pg.r GROUP BY 1                                            | groups by kind
            SELECT count(*) FROM pg.r WHERE n > 3                                                 | filters on n > 3
            SELECT max(n) FROM pg.r                                                               | does not keep MAX(n)
            SELECT device, median(x) FROM pg.r GROUP BY 1                                         | cannot be made from those of its groups
            SELECT count(DISTINCT kind) FROM pg.r                                                 | cannot be made from those of its groups
            SELECT count(*) FROM pg.r WHERE t BETWEEN '2026-03-27 01:10' AND '2026-03-27 02:10'   | no whole bucket
            SELECT sum(n) FROM pg.r LEFT JOIN pg.d ON r.device = d.device                         | holds only rows where kind <> 'c'
            SELECT sum(n) FROM pg.r JOIN pg.d ON r.device = d.device WHERE kind <> 'c'            | in another way
            SELECT count(*) FROM (SELECT * FROM pg.r LIMIT 5)                                     | more than filtered and joined
            SELECT date_trunc('day', t, 'Europe/Berlin'), sum(n) FROM pg.old GROUP BY 1           | offsets were different
            SELECT sum(n) FROM pg.plain                                                           | plain has no triggers
            """)
    void saysWhyItDoesNot(String query, String reason) {
        assertThat(lab.run("EXPLAIN " + query)).contains(reason).doesNotContain("was used");
    }

    @Test
    void staleRowsAnswerOnlyWhenAllowed() {
        String query = "SELECT count(*) FROM pg.plain WHERE t < now()";
        String before = lab.run(query);
        db.execute("INSERT INTO plain VALUES ('2026-03-26', 1)");
        assertThat(lab.run("SET rollup_staleness = '1 hour'; " + query)).isEqualTo(before);
        assertThat(lab.run("SET rollup_staleness = '1 microsecond'; " + query))
                .isNotEqualTo(before)
                .isEqualTo(lab.run(query));
        assertThat(lab.run("SET rollup_staleness = '1 hour'; SET pushdown = 'never'; " + query))
                .isNotEqualTo(before);
    }

    @Test
    void aRepeatedQueryFollowsItsRollupsAndItsRows() {
        db.execute("CREATE TABLE later AS SELECT '2026-03-01'::date AS day, 1 AS n");
        String query = "SELECT sum(n) FROM pg.later";
        assertThat(lab.run(query)).isEqualTo("1");
        lab.run(
                "CREATE ROLLUP later WITH (detect = 'triggers') AS SELECT day, sum(n) AS total FROM pg.later GROUP BY day");
        for (int total = 2; total <= 3; total++) {
            db.execute("INSERT INTO later VALUES ('2026-02-01', 1)");
            assertThat(lab.run(query)).isEqualTo(Integer.toString(total));
            assertThat(lab.engine.queries().list(User.OPERATOR).get(0).sources())
                    .containsExactly("rollups");
        }
        lab.run("DROP ROLLUP later");
        assertThat(lab.run(query)).isEqualTo("3");
    }
}
