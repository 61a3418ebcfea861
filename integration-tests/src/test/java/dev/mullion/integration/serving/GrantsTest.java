package dev.mullion.integration.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a user has no grant for is as if it did not exist: a second server that really lacks it says the same. */
class GrantsTest {
    private static final String ODD = "<b>\"a\".'b'; DROP TABLE t --";
    private static final String ODD_IN_SQL = '"' + ODD.replace("\"", "\"\"") + '"';

    @TempDir
    static Path folder;

    private static Served server;
    private static Served bare;

    @BeforeAll
    static void start() throws Exception {
        TestDatabase full = TestDatabases.create("postgresql");
        TestDatabase little = TestDatabases.create("postgresql");
        for (TestDatabase database : List.of(full, little)) {
            database.execute(
                    "CREATE SCHEMA sales",
                    "CREATE TABLE sales.orders AS SELECT 1 AS id",
                    "CREATE TABLE notes AS SELECT 2 AS id",
                    "CREATE TABLE " + ODD_IN_SQL + " AS SELECT '" + ODD.replace("'", "''") + "'::text AS "
                            + ODD_IN_SQL);
        }
        full.execute(
                "CREATE SCHEMA payroll",
                "CREATE TABLE payroll.wages AS SELECT 3 AS hush",
                "CREATE TABLE wages AS SELECT 4 AS hush",
                "CREATE TABLE sales AS SELECT 5 AS hush",
                "CREATE TABLE \"NOTES\" AS SELECT 6 AS hush");
        String ana = """
                users:
                  ana:
                    password_hash: HASH(ana-secret)
                    sources: [pg.sales, pg.notes, 'pg.public.%s']
                    defaults: {time_zone: Asia/Tokyo}
                """.formatted(ODD_IN_SQL.replace("'", "''"));
        server = new Served(folder, """
                sources:
                  pg: {url: '%1$s'}
                  vault: {url: '%1$s'}
                  vault_down: {url: 'jdbc:sqlite:vault.db'}
                %2$s  ops: {password_hash: HASH(ops-secret), admin: true}
                """.formatted(full.url(), ana));
        bare = new Served(folder, "sources: {pg: {url: '" + little.url() + "'}}\n" + ana);
        try (Connection ops = server.connect("ops")) {
            // Whatever the server keeps of these must not serve another user.
            assertThat(Sql.rows(ops, "SELECT * FROM vault.wages")).containsExactly("4");
            assertThat(Sql.rows(ops, "SELECT * FROM pg.wages")).containsExactly("4");
            assertThat(Sql.rows(ops, "SELECT name FROM system.sources")).hasSize(3);
            Sql.rows(ops, "CREATE VIEW views.hush AS SELECT hush FROM vault.wages");
        }
    }

    @AfterAll
    static void stop() {
        server.close();
        bare.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT * FROM pg.sales.orders                                    | 1
            SELECT * FROM notes                                              | 2
            SELECT * FROM vault.wages                                        | [UNKNOWN_TABLE]
            SELECT * FROM vaul.wages                                         | [UNKNOWN_TABLE]
            SELECT * FROM vault_down.t                                       | [UNKNOWN_TABLE]
            SELECT * FROM vault                                              | [UNKNOWN_TABLE]
            SELECT * FROM wages                                              | [UNKNOWN_TABLE]
            SELECT * FROM wage                                               | [UNKNOWN_TABLE]
            SELECT * FROM pg.wages                                           | [UNKNOWN_TABLE]
            SELECT * FROM pg.wage                                            | [UNKNOWN_TABLE]
            SELECT * FROM pg.sales                                           | [UNKNOWN_TABLE]
            SELECT * FROM pg."NOTES"                                         | [UNKNOWN_TABLE]
            SELECT * FROM pg.Notes                                           | 2
            SELECT * FROM pg.payroll.wages                                   | [UNKNOWN_TABLE]
            SELECT * FROM pg.payrol.wages                                    | [UNKNOWN_TABLE]
            SELECT * FROM pg.pg_catalog.pg_class                             | [UNKNOWN_TABLE]
            SELECT hus FROM pg.wages                                         | [UNKNOWN_TABLE]
            SELECT 1 FROM notes WHERE EXISTS (SELECT 1 FROM pg.wages)        | [UNKNOWN_TABLE]
            EXPLAIN SELECT * FROM vault.wages                                | [UNKNOWN_TABLE]
            EXPLAIN ANALYZE π hush (pg.wages)                                | [UNKNOWN_TABLE]
            W := π hush (vault.wages)                                        | [UNKNOWN_TABLE]
            SELECT * FROM views.hush                                         | [UNKNOWN_TABLE]
            SELECT * FROM views.hus                                          | [UNKNOWN_TABLE]
            CREATE VIEW views.mine AS SELECT * FROM vault.wages              | [UNKNOWN_TABLE]
            SELECT name FROM system.sources                                  | pg
            SELECT DISTINCT source FROM system.capabilities                  | pg
            SELECT DISTINCT user_name FROM system.queries                    | ana
            SHOW SOURCES                                                     | pg
            SHOW TABLES                                                      | notes
            SHOW TABLES FROM vault                                           | [
            SHOW COLUMNS FROM pg.wages                                       | [UNKNOWN_TABLE]
            DELETE FROM pg.notes                                             | [READ_ONLY]
            """)
    void aStatementTellsNothing(String statement, String expected) throws Exception {
        try (Connection here = server.connect("ana");
                Connection there = bare.connect("ana")) {
            assertThat(Sql.outcome(here, statement)).contains(expected).isEqualTo(Sql.outcome(there, statement));
        }
    }

    @Test
    void metadataTellsNothing() throws Exception {
        assertThat(metadata(server)).contains("orders", "notes", ODD).isEqualTo(metadata(bare));
    }

    private static String metadata(Served from) throws Exception {
        try (Connection client = from.connect("ana")) {
            DatabaseMetaData metadata = client.getMetaData();
            List<String> all = new ArrayList<>(Sql.rows(metadata.getCatalogs()));
            for (String catalog : new String[] {null, "vault", "vault_down", "pg", "views"}) {
                all.addAll(Sql.rows(metadata.getSchemas(catalog, null)));
                all.addAll(Sql.rows(metadata.getTables(catalog, null, null, null)));
                all.addAll(Sql.rows(metadata.getColumns(catalog, null, null, null)));
                all.addAll(Sql.rows(metadata.getColumns(catalog, "public", "wages", null)));
            }
            all.addAll(Sql.rows(client, "SHOW WARNINGS"));
            client.setCatalog("vault");
            all.add(Sql.outcome(client, "SELECT * FROM wages"));
            return String.join("\n", all);
        }
    }

    @Test
    void thePagesTellNothing() throws Exception {
        for (String path : List.of("/metrics", "/admin/api/sources", "/admin/api/capabilities", "/admin/api/server")) {
            assertThat(ask(path, "ana:wrong").statusCode()).isEqualTo(401);
            assertThat(ask(path, "ana:ana-secret").body()).doesNotContain("vault");
        }
        assertThat(ask("/admin/api/queries", "ana:ana-secret").body()).doesNotContain("CREATE VIEW views.hush");
        assertThat(ask("/admin/api/queries", "ops:ops-secret").body()).contains("CREATE VIEW views.hush");
        assertThat(ask("/admin/api/sources", "ops:ops-secret").body()).contains("vault");
    }

    private static HttpResponse<String> ask(String path, String login) throws Exception {
        String basic = Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8));
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(server.httpUrl() + path))
                                .header("Authorization", "Basic " + basic)
                                .header("Content-Type", "application/json")
                                .method(
                                        path.startsWith("/admin") ? "POST" : "GET",
                                        HttpRequest.BodyPublishers.ofString("{}"))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }

    @Test
    void ofConnectionPropertiesOnlySettingsAreRead() throws Exception {
        String moment = "SELECT EXTRACT(HOUR FROM CAST('2026-01-01 00:00:00+00' AS TIMESTAMP WITH TIME ZONE))";
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "user", "ana",
                "password", "ana-secret",
                "admin", "true",
                "sources", "vault",
                "model", "inline:{version: '1.0', schemas: [{name: 'added'}]}",
                "schemaFactory", "no.such.Factory",
                "typeSystem", "no.such.Types",
                "lex", "MYSQL"));
        try (Connection client = DriverManager.getConnection(Served.jdbcUrl(server.httpUrl()), properties)) {
            assertThat(Sql.rows(client.getMetaData().getCatalogs()))
                    .contains("pg")
                    .doesNotContain("added", "vault");
            assertThat(Sql.rows(client, moment)).containsExactly("9");
        }
        properties.put("time_zone", "Europe/Berlin");
        try (Connection client = DriverManager.getConnection(Served.jdbcUrl(server.httpUrl()), properties)) {
            assertThat(Sql.rows(client, moment)).containsExactly("1");
        }
        properties.put("time_zone", "Mars");
        assertThatThrownBy(() -> DriverManager.getConnection(Served.jdbcUrl(server.httpUrl()), properties))
                .hasMessageContaining("[INVALID_SETTING]");
    }

    @Test
    void quotesAndHtmlStayText() throws Exception {
        String query = "SELECT " + ODD_IN_SQL + " FROM pg." + ODD_IN_SQL + " WHERE " + ODD_IN_SQL + " = ?";
        try (Connection client = server.connect("ana");
                PreparedStatement statement = client.prepareStatement(query);
                PreparedStatement logged = client.prepareStatement("SELECT text FROM system.queries WHERE text = ?")) {
            assertThat(statement.getMetaData().getColumnLabel(1)).isEqualTo(ODD);
            statement.setString(1, ODD);
            assertThat(Sql.rows(statement.executeQuery())).containsExactly(ODD);
            statement.setString(1, "' OR '1' = '1");
            assertThat(Sql.rows(statement.executeQuery())).isEmpty();
            logged.setString(1, query);
            assertThat(Sql.rows(logged.executeQuery())).containsExactly(query, query);
        }
    }
}
