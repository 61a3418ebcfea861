package dev.mullion.integration.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.dialects.Dialects;
import dev.mullion.dialects.capability.Version;
import dev.mullion.integration.database.LocalProcess;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.database.Tools;
import dev.mullion.integration.rollup.Lab;
import dev.mullion.integration.scripts.DescribedSource;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PostgreSQL as it is often run: behind a pooler, over foreign tables, in another encoding, unpatched. */
class PostgreSqlSetupsTest {
    private final TestDatabase db = TestDatabases.create("postgresql");
    private final URI server = URI.create(db.url().substring("jdbc:".length()));

    @TempDir
    Path folder;

    /** The older of each pair of versions gives 00:00 for DATE_BIN of the first time. */
    @ParameterizedTest
    @CsvSource({
        "14, 11, true",
        "14, 12, false",
        "15, 6, true",
        "15, 7, false",
        "16, 2, true",
        "16, 3, false",
        "17, 0, false"
    })
    void aBucketsEdgeBeforeTheOriginIsMendedWhereTheVersionMisplacesIt(int major, int minor, boolean mended)
            throws SQLException {
        db.execute(
                "CREATE SCHEMA \"PUBLIC\"",
                "CREATE TABLE \"PUBLIC\".\"T\" AS SELECT unnest('{1960-01-01 00:15, 1960-01-01 00:29, 2020-01-01 00:15}'::timestamp[]) AS ts");
        String sql = DescribedSource.of(Dialects.named("postgresql").orElseThrow(), "ts timestamp(6)")
                .write("SELECT time_bucket('15 minutes', ts) FROM db.t ORDER BY 1", new Version(major, minor))
                .text();
        assertThat(sql.contains("CASE")).as(sql).isEqualTo(mended);
        List<String> buckets = new ArrayList<>();
        try (Connection connection = db.connect();
                ResultSet rows = connection.createStatement().executeQuery(sql)) {
            while (rows.next()) {
                buckets.add(rows.getString(1));
            }
        }
        assertThat(buckets).containsExactly("1960-01-01 00:15:00", "1960-01-01 00:15:00", "2020-01-01 00:15:00");
    }

    @Test
    void behindPgBouncerOurSettingsHoldForUsAlone() throws Exception {
        db.execute(
                "ALTER DATABASE " + name() + " SET extra_float_digits = 0",
                "CREATE TABLE t AS SELECT n AS id, timestamptz '2026-03-01 02:00+00' AS at, 0.1::float8 + 0.2 AS x FROM generate_series(1, 5000) n");
        LocalProcess pooler = new LocalProcess("pgbouncer");
        String url = startPooler(pooler);
        try (Lab lab = new Lab(folder, SourceConfig.read("db", url, folder, OptionMap.of(Lab.WRITABLE)));
                Connection stranger = DriverManager.getConnection(url + "&prepareThreshold=0")) {
            lab.run(
                    "CREATE ROLLUP r WITH (detect = 'triggers') AS SELECT date_trunc('day', \"at\") AS day, count(*) AS n FROM db.t GROUP BY 1");
            for (int run = 0; run < 8; run++) {
                assertThat(lab.run("SELECT x FROM db.t WHERE id = 1")).isEqualTo("0.30000000000000004");
                assertThat(lab.run("SELECT MAX(x), MAX(CAST(\"at\" AS DATE)) FROM db.t"))
                        .isEqualTo("0.30000000000000004 03-01");
                assertThat(lab.run("SET pushdown = 'never'; SELECT COUNT(*) FROM db.t a JOIN db.t b USING (id)"))
                        .isEqualTo("5000");
                assertThat(lab.run("REFRESH ROLLUP r")).startsWith("r false");
                try (ResultSet seen = stranger.createStatement()
                        .executeQuery(
                                "SELECT current_setting('extra_float_digits') || current_setting('lock_timeout') || count(*) FROM pg_prepared_statements")) {
                    seen.next();
                    assertThat(seen.getString(1)).isEqualTo("000");
                }
            }
        } finally {
            pooler.kill();
        }
    }

    @Test
    void aForeignTableIsComparedByCodePointAndMayHoldNulls() {
        db.execute("CREATE TABLE words (s text, n int)", "INSERT INTO words VALUES ('a', 1), ('B', NULL)");
        TestDatabase plain = sibling("ENCODING 'UTF8'");
        plain.execute(
                "CREATE EXTENSION postgres_fdw",
                "CREATE SERVER far FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '127.0.0.1', dbname '" + name()
                        + "', port '" + port(plain) + "')",
                "CREATE USER MAPPING FOR postgres SERVER far OPTIONS (user 'postgres', password '" + password() + "')",
                "CREATE FOREIGN TABLE words (s text, n int NOT NULL) SERVER far",
                "CREATE VIEW seen AS SELECT * FROM words");
        try (Lab lab = new Lab(folder, plain.config("db"))) {
            for (String table : List.of("words", "seen")) {
                assertThat(lab.run("SELECT s FROM db." + table + " ORDER BY s")).isEqualTo("B, a");
                assertThat(lab.run("SELECT s FROM db." + table + " WHERE s < 'a'"))
                        .isEqualTo("B");
                assertThat(lab.run("SELECT s FROM db." + table + " ORDER BY n NULLS FIRST"))
                        .isEqualTo("B, a");
            }
        }
    }

    @Test
    void aNotNullThatWasNeverValidatedMayHoldNulls() throws SQLException {
        db.execute("CREATE TABLE t (n int)", "INSERT INTO t VALUES (1), (NULL)");
        try (Connection connection = db.connect()) {
            // Before version 18, the catalog is made to say what that statement would.
            db.execute(
                    connection.getMetaData().getDatabaseMajorVersion() >= 18
                            ? "ALTER TABLE t ADD NOT NULL n NOT VALID"
                            : """
                    ALTER TABLE t ADD CONSTRAINT k CHECK (n IS NOT NULL) NOT VALID;
                    UPDATE pg_constraint SET contype = 'n' WHERE conname = 'k';
                    UPDATE pg_class SET relchecks = 0 WHERE relname = 't';
                    UPDATE pg_attribute SET attnotnull = true WHERE attrelid = 't'::regclass AND attname = 'n'""");
        }
        try (Lab lab = new Lab(folder, db.config("db"))) {
            assertThat(lab.run("SELECT n FROM db.t ORDER BY n NULLS FIRST")).isEqualTo("NULL, 1");
        }
    }

    @Test
    void aConstantThatLatin1LacksStaysHere() {
        TestDatabase latin = sibling("ENCODING 'LATIN1'");
        latin.createTable("t", "n INTEGER, s VARCHAR(9)", "(1, 'é'), (2, NULL)");
        try (Lab lab = new Lab(folder, latin.config("db"))) {
            assertThat(
                            lab.run(
                                    "SELECT CASE WHEN n = 1 THEN '€' END, COALESCE(s, '😀') FROM db.t WHERE s IS DISTINCT FROM 'Ω' ORDER BY n"))
                    .isEqualTo("€ é, NULL 😀");
            assertThat(lab.run("SELECT n, '€' FROM db.t WHERE n = 1")).isEqualTo("1 €");
        }
    }

    private String startPooler(LocalProcess pooler) throws IOException {
        Path program = Tools.find("pgbouncer")
                .orElseThrow(() -> Tools.missing("PgBouncer", "apt-get install pgbouncer", true));
        int port = LocalProcess.freePort();
        Files.writeString(pooler.folder().resolve("pooler.ini"), """
                [databases]
                %s = host=%s port=%d user=postgres password=%s
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = any
                pool_mode = transaction
                default_pool_size = 2
                """.formatted(
                        name(), server.getHost(), server.getPort(), password(), port));
        String url = db.url().replace(":" + server.getPort() + "/", ":" + port + "/");
        pooler.avoidRoot();
        pooler.start(() -> answers(url), program.toString(), "pooler.ini");
        return url;
    }

    private static boolean answers(String url) {
        try (Connection connection = DriverManager.getConnection(url)) {
            return connection.isValid(1);
        } catch (SQLException notYet) {
            return false;
        }
    }

    /** Another database of the same server, with the C collation. */
    private TestDatabase sibling(String options) {
        String other = name() + "_c";
        db.execute("CREATE DATABASE " + other + " TEMPLATE template0 LOCALE 'C' LOCALE_PROVIDER libc " + options);
        return new TestDatabases.Created("postgresql", db.url().replace("/" + name() + "?", "/" + other + "?"));
    }

    /** As the server itself knows it, which in a container is not the one that we reach. */
    private static String port(TestDatabase database) {
        try (Connection connection = database.connect();
                ResultSet row = connection.createStatement().executeQuery("SHOW port")) {
            row.next();
            return row.getString(1);
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private String name() {
        return server.getPath().substring(1);
    }

    private String password() {
        return server.getQuery().replaceFirst(".*password=", "");
    }
}
