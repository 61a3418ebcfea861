package dev.mullion.integration.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.integration.database.LocalPostgreSql;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever breaks in mid-result, the client gets every row or an error. */
class FailureTest {
    private static final String TABLES = """
            CREATE VIEW endless AS SELECT generate_series(1, 10000000000) AS n;
            CREATE TABLE few AS SELECT generate_series(1, 20000) AS n""";
    private static final String PUSHED = "SELECT n FROM pg.endless";
    private static final String IN_ENGINE = "SET pushdown = 'never'; SELECT n + 0 FROM pg.endless WHERE n > 0";

    private static TestDatabase database;

    @TempDir
    Path folder;

    @BeforeAll
    static void fill() {
        database = TestDatabases.create("postgresql");
        database.execute(TABLES);
    }

    private static String config(String url) {
        return "sources: {pg: {url: '" + url + "'}}\n";
    }

    private static ResultSet begin(Connection client, String query) throws Exception {
        ResultSet rows = client.createStatement().executeQuery(query);
        assertThat(rows.next()).isTrue();
        return rows;
    }

    @Test
    void aKilledDatabaseIsAnErrorAndIsPickedUpAgain() throws Exception {
        LocalPostgreSql own = new LocalPostgreSql();
        own.database().execute(TABLES, "CHECKPOINT");
        try (Served server = new Served(folder, config(own.database().url()));
                Connection client = server.connect();
                Connection other = server.connect()) {
            List<ResultSet> results = List.of(begin(client, PUSHED), begin(other, IN_ENGINE));
            // Leaves an idle connection in the pool, which dies too.
            assertThat(Sql.rows(client, "SELECT COUNT(*) FROM pg.few")).containsExactly("20000");
            own.kill();
            for (ResultSet rows : results) {
                assertThatThrownBy(() -> Sql.countOn(rows)).hasMessageContaining("[SOURCE_FAILED]");
            }
            own.start();
            assertThat(Sql.rows(client, "SELECT COUNT(*) FROM pg.few")).containsExactly("20000");
        } finally {
            own.kill();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {PUSHED, IN_ENGINE})
    void aCutConnectionIsAnErrorAndTheNextQueryWorks(String query) throws Exception {
        try (Relay network = new Relay(database.url());
                Served server = new Served(folder, config(network.url()));
                Connection client = server.connect()) {
            ResultSet rows = begin(client, query);
            assertThat(Sql.rows(client, "SELECT COUNT(*) FROM pg.few")).containsExactly("20000");
            network.cut();
            assertThatThrownBy(() -> Sql.countOn(rows)).hasMessageContaining("[SOURCE_FAILED]");
            assertThat(Sql.rows(client, "SELECT COUNT(*) FROM pg.few")).containsExactly("20000");
        }
    }

    @Test
    void aNetworkThatFallsSilentIsAnErrorAtTheDeadline() throws Exception {
        try (Relay network = new Relay(database.url());
                Served server = new Served(folder, config(network.url()) + """
                        users:
                          ops: {password_hash: HASH(ops-secret), admin: true}
                          hasty: {password_hash: HASH(hasty-secret), admin: true, query_timeout: 1s}""");
                Connection patient = server.connect("ops");
                Connection client = server.connect("hasty")) {
            assertThat(Sql.rows(patient, PUSHED + " LIMIT 1")).containsExactly("1");
            assertThatThrownBy(() -> {
                        ResultSet rows = begin(client, PUSHED);
                        network.silence();
                        Sql.countOn(rows);
                    })
                    .hasMessageContaining("[TIMEOUT]");
            assertThat(Sql.rows(patient, "SELECT COUNT(*) FROM pg.few")).containsExactly("20000");
        }
    }

    @Test
    void aRestartedServerIsAnError() throws Exception {
        try (Served server = new Served(folder, config(database.url()))) {
            ResultSet rows = begin(server.connect(), PUSHED);
            server.close();
            server.start();
            assertThatThrownBy(() -> Sql.countOn(rows)).hasMessageContaining("the server restarted");
            try (Connection again = server.connect()) {
                assertThat(Sql.rows(again, "SELECT COUNT(*) FROM pg.few")).containsExactly("20000");
            }
        }
    }

    @Test
    void aLostReplyCostsNoRowAndRunsNothingTwice() throws Exception {
        String query = "SELECT n FROM pg.few ORDER BY n";
        try (Served server = new Served(
                        folder, config(database.url()) + "users: {ana: {password_hash: HASH(a), sources: [pg]}}");
                Relay network = new Relay(server.httpUrl())) {
            // Every request's first reply, the login's too.
            network.loseOneReplyIn(2);
            try (Connection client = DriverManager.getConnection(Served.jdbcUrl(network.url()), "ana", "a");
                    Statement statement = client.createStatement()) {
                statement.setFetchSize(1_000);
                ResultSet rows = statement.executeQuery(query);
                assertThat(rows.next()).isTrue();
                assertThat(Sql.countOn(rows)).isEqualTo(20_000);
                assertThat(Sql.rows(client, "SELECT state FROM system.queries WHERE text = '" + query + "'"))
                        .containsExactly("finished");
                statement.execute("CREATE VIEW once AS SELECT 1 AS n");
                assertThatThrownBy(() -> statement.execute("CREATE VIEW once AS SELECT 1 AS n"))
                        .hasMessageContaining("DUPLICATE_NAME");
            }
            assertThat(network.lost()).isGreaterThan(20);
        }
    }

    @Test
    void aChangedTableIsSeen() throws Exception {
        database.execute("CREATE TABLE changing AS SELECT 1 AS a, 2 AS b");
        try (Served server = new Served(folder, config(database.url()));
                Connection client = server.connect()) {
            assertThat(Sql.rows(client, "SELECT * FROM pg.changing")).containsExactly("1 2");
            database.execute("ALTER TABLE changing ADD c int DEFAULT 3", "CREATE TABLE later AS SELECT 4 AS d");
            assertThat(Sql.rows(client, "SELECT c, d FROM pg.changing, pg.later"))
                    .containsExactly("3 4");
            database.execute("ALTER TABLE changing DROP b");
            assertThat(Sql.outcome(client, "SELECT * FROM pg.changing")).matches("1 3|\\[SOURCE_FAILED].*");
            assertThat(Sql.rows(client, "SELECT * FROM pg.changing")).containsExactly("1 3");
            database.execute("ALTER TABLE changing ALTER a TYPE text USING 'one'");
            Sql.rows(client, "RELOAD");
            assertThat(Sql.rows(client, "SELECT * FROM pg.changing")).containsExactly("one 3");
        }
    }
}
