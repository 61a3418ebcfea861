package dev.mullion.integration.rollup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest {
    @TempDir
    Path folder;

    private TestDatabase db;

    @BeforeEach
    void start() {
        db = TestDatabases.create("postgresql");
        db.execute(
                "CREATE TABLE r (t timestamptz, k text, n int, b bytea, at time, x float8)",
                "INSERT INTO r VALUES ('2026-03-01 10:15Z', 'it''s \\ ?', 1, '\\x00ff', '01:02:03.000004', 0.1), ('2026-03-02 09:30Z', '😀', 2, NULL, NULL, -1e300),"
                        + " ('2026-03-03 09:30Z', NULL, 4, NULL, NULL, NULL), (NULL, '', 8, NULL, NULL, NULL)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb", "sqlite", "duckdb", "h2"})
    void keepsATableInStep(String database) {
        TestDatabase target = TestDatabases.create(database);
        try (Lab lab = create(target.config("copy", Lab.WRITABLE))) {
            assertThat(lab.run("EXPORT ROLLUP h TO copy.hours")).endsWith("hours 4");
            assertInStep(lab);
            assertThat(lab.run("EXPORT ROLLUP h TO copy.hours")).endsWith("hours 0");
            change(lab);
            assertInStep(lab);
            lab.run("ALTER ROLLUP h DROP EXPORT copy.hours");
            db.execute("DELETE FROM r");
            lab.run("REFRESH ROLLUP h");
            assertThat(lab.run("SELECT count(*) FROM copy.hours")).isEqualTo("3");
            lab.refuses("EXPORT ROLLUP h TO copy.hours", ErrorCode.DUPLICATE_NAME, "not empty");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "sqlite", "duckdb", "h2"})
    void writesTheTypesThatAreCarriedAsText(String database) {
        db.execute(
                "CREATE TYPE level AS ENUM ('low', 'high')",
                "CREATE TABLE typed AS SELECT timestamp '2026-03-01' AS t, '10.0.0.9'::inet AS ip, 'high'::level AS v, interval '1 mon' AS d, ARRAY['it''s'] AS a, md5('')::uuid AS u");
        try (Lab lab = create(TestDatabases.create(database).config("copy", Lab.WRITABLE))) {
            lab.run(
                    "CREATE ROLLUP typed AS SELECT date_trunc('day', t) AS day, ip, v, d, a, u, COUNT(*) AS n FROM db.typed GROUP BY 1, 2, 3, 4, 5, 6");
            lab.run("EXPORT ROLLUP typed TO copy.typed");
            assertThat(lab.run("SELECT ip, v, d, a, u FROM copy.typed"))
                    .isEqualTo("10.0.0.9 high 1 mon [\"it's\"] d41d8cd9-8f00-b204-e980-0998ecf8427e");
        }
    }

    @Test
    void writesOnlyChangedBucketsAndCatchesUpAfterAFailure() {
        TestDatabase target = TestDatabases.create("postgresql");
        target.execute("CREATE TABLE narrow (bucket timestamptz, k text, mean int)");
        try (Lab lab = create(target.config("copy", Lab.WRITABLE))) {
            lab.refuses("EXPORT ROLLUP h TO copy.narrow", ErrorCode.TYPE_MISMATCH, "mean");
            lab.refuses("EXPORT ROLLUP h TO db.r", ErrorCode.DUPLICATE_NAME, "read by rollup h");
            lab.run("EXPORT ROLLUP h TO copy.hours");
            target.execute(
                    "UPDATE hours SET k = 'untouched' WHERE mean = 4",
                    "ALTER TABLE hours ADD CONSTRAINT small CHECK (mean < 9)");
            change(lab);
            assertThat(lab.run("SELECT state, last_error FROM system.rollups"))
                    .startsWith("failing")
                    .contains("is behind");
            assertThat(lab.run("SELECT mean FROM copy.hours ORDER BY 1")).isEqualTo("1, 2, 4, 8");
            target.execute("ALTER TABLE hours DROP CONSTRAINT small");
            lab.run("REFRESH ROLLUP h");
            assertThat(lab.run("SELECT mean, k FROM copy.hours WHERE k <> '' ORDER BY 1"))
                    .isEqualTo("4 untouched, 20 😀");
            target.execute("DROP TABLE hours");
            lab.run("EXPORT ROLLUP h TO copy.hours");
            assertInStep(lab);
        }
    }

    @Test
    void neverSharesATableWithAContinuousQuery() {
        String follow = "CREATE CONTINUOUS QUERY c AS INSERT INTO copy.%s SELECT k FROM APPENDS(TABLE db.r, NULL)";
        try (Lab lab = new Lab(
                folder,
                db.config("db", Map.of("change_time", "t")),
                TestDatabases.create("postgresql").config("copy", Lab.WRITABLE))) {
            lab.run(
                    "CREATE ROLLUP h AS SELECT time_bucket('1 hour', t) AS bucket, k, count(*) AS n FROM db.r GROUP BY 1, 2");
            lab.run("EXPORT ROLLUP h TO copy.hours");
            lab.refuses(follow.replace("%s", "hours"), ErrorCode.DUPLICATE_NAME, "already written by rollup h");
            lab.run(follow.replace("%s", "seen"));
            lab.refuses(
                    "EXPORT ROLLUP h TO copy.seen", ErrorCode.DUPLICATE_NAME, "already written by continuous query c");
        }
    }

    @Test
    void keepsParquetFilesInStep() throws IOException {
        Path lake = Files.createDirectories(folder.resolve("lake"));
        Files.writeString(lake.resolve("taken.csv"), "a\n1\n");
        try (Lab lab = create(Lab.files("copy", lake, Lab.WRITABLE))) {
            lab.refuses("EXPORT ROLLUP h TO copy.taken", ErrorCode.DUPLICATE_NAME, "not empty");
            lab.refuses("EXPORT ROLLUP h TO copy.\"../out\"", ErrorCode.INVALID_ARGUMENT, "letters");
            lab.run("EXPORT ROLLUP h TO copy.hours");
            assertInStep(lab);
            lab.run(
                    "CREATE ROLLUP again AS SELECT date_trunc('day', bucket) AS day, sum(mean) AS total FROM copy.hours GROUP BY 1");
            Path unchanged = lake.resolve("hours/part-2026-03-03T00.parquet");
            Object written = Files.getLastModifiedTime(unchanged);
            change(lab);
            assertInStep(lab);
            assertThat((Object) Files.getLastModifiedTime(unchanged)).isEqualTo(written);
            assertThat(lab.refresh("ROLLUP again")).isEqualTo("again true 2");
        }
        try (Lab lab = new Lab(folder, db.config("db"), Lab.files("copy", lake, Map.of()))) {
            lab.refuses("EXPORT ROLLUP h TO copy.other", ErrorCode.READ_ONLY, "writable: true");
        }
    }

    private Lab create(SourceConfig target) {
        Lab lab = new Lab(folder, db.config("db", Lab.WRITABLE), target);
        lab.run(
                "CREATE ROLLUP h WITH (detect = 'triggers') AS SELECT time_bucket('1 hour', t) AS bucket, k, avg(n) AS mean, count(*) AS \"a \"\"b\","
                        + " max(b) AS b, max(at) AS at, max(x) AS x, max(CAST(t AS DATE)) AS day FROM db.r GROUP BY 1, 2");
        return lab;
    }

    private void change(Lab lab) {
        db.execute("DELETE FROM r WHERE n = 1", "UPDATE r SET n = 10 * n WHERE n IN (2, 8)");
        lab.run("REFRESH ROLLUP h");
    }

    private static void assertInStep(Lab lab) {
        assertThat(lab.run("SELECT * FROM copy.hours ORDER BY 1"))
                .isNotEmpty()
                .isEqualTo(lab.run("SELECT * FROM rollups.h ORDER BY 1"));
    }
}
