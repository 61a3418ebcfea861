package dev.mullion.integration.serving;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.jdbc.Vendors;
import dev.mullion.connectors.jdbc.driver.Driver;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.rollup.Lab;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where MySQL and MariaDB would quietly do the wrong thing. */
class MySqlLimitsTest {
    @TempDir
    Path folder;

    @Test
    void aKillReachesNoOtherServerBehindABalancer() throws Exception {
        TestDatabase ours = TestDatabases.create("mariadb");
        TestDatabase other = TestDatabases.create("mysql");
        try (Relay balancer = new Relay(ours.url());
                Connection watcher = other.connect()) {
            Driver driver = Vendors.of(
                    SourceConfig.of("db", balancer.url().replaceFirst("/\\w+\\?", "/?allowPublicKeyRetrieval=true&")));
            Connection running = driver.connect();
            String kills = "SHOW GLOBAL STATUS LIKE 'Com_kill'";
            List<String> before = Sql.rows(watcher, kills);
            String connections = "SHOW GLOBAL STATUS LIKE 'Com_select'";
            List<String> asked = Sql.rows(watcher, connections);
            balancer.turnTo(other.url());
            driver.stop(running, running.createStatement());
            assertThat(Sql.rows(watcher, connections))
                    .as("the other server was reached")
                    .isNotEqualTo(asked);
            assertThat(Sql.rows(watcher, kills)).isEqualTo(before);
            assertThat(running.isClosed()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void aTextTooLongForTheServerIsNotNull(String database) {
        TestDatabase db = TestDatabases.create(database);
        db.execute("CREATE TABLE t (s LONGTEXT)", "INSERT INTO t VALUES (REPEAT('x', 9000000))");
        try (Lab lab = new Lab(folder, db.config("db"))) {
            lab.refuses(
                    "SELECT COUNT(s || s || s || s || s || s || s || s) FROM db.t",
                    ErrorCode.LIMIT_EXCEEDED,
                    "max_allowed_packet");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void manyLongTextsCanBeSorted(String database) {
        TestDatabase db = TestDatabases.create(database);
        List<String> names =
                IntStream.range(0, 12).mapToObj(number -> "c" + number).toList();
        db.createTable(
                "t",
                String.join(" TEXT, ", names) + " TEXT",
                "(" + "'b', ".repeat(11) + "'b'), (" + "'a', ".repeat(11) + "'a')");
        try (Lab lab = new Lab(folder, db.config("db"))) {
            for (int keys : new int[] {3, 8, 12}) {
                String list = String.join(", ", names.subList(0, keys));
                assertThat(lab.run("SELECT c0 FROM db.t ORDER BY " + list)).isEqualTo("a, b");
                assertThat(lab.run("SELECT c0 FROM db.t GROUP BY " + list + " ORDER BY 1"))
                        .isEqualTo("a, b");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void textsThatDifferOnlyFarInAreSortedWhole(String database) {
        TestDatabase db = TestDatabases.create(database);
        db.createTable(
                "t",
                "id INTEGER, s MEDIUMTEXT",
                "(1, CONCAT(REPEAT('x', 300000), 'b')), (2, CONCAT(REPEAT('x', 300000), 'a')), (3, CONCAT(REPEAT('x', 300000), 'c'))");
        try (Lab lab = new Lab(folder, db.config("db"))) {
            assertThat(lab.run("SELECT id FROM db.t ORDER BY s")).isEqualTo("2, 1, 3");
        }
    }
}
