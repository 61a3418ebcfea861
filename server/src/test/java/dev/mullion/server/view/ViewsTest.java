package dev.mullion.server.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.access.Grant;
import dev.mullion.engine.access.User;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Result;
import dev.mullion.server.access.PasswordHash;
import dev.mullion.server.config.Config;
import dev.mullion.server.endpoint.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Views, as an admin, as ana who has the source {@code vault}, and as ben who has only {@code shop}. */
class ViewsTest {
    private static final String[] SECRETS = {"vault", "staff", "salary", "Boss", "dossiers", "hidden"};
    private static final User ADMIN = new User("ops", true, List.of());
    private static final User ANA = user("ana", "vault");
    private static final User BEN = user("ben", "shop");

    @TempDir
    Path folder;

    private Engine engine;
    private QueryScope lastScope;

    @BeforeEach
    void start() throws IOException, SQLException {
        alter("vault", """
                CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, salary INTEGER, open INTEGER);
                INSERT INTO staff VALUES (1, 'Ann', 100, 1), (2, 'Bo', 200, 1), (3, 'Boss', 900, 0)""");
        alter("shop", "CREATE TABLE sales (id INTEGER, amount INTEGER); INSERT INTO sales VALUES (1, 5), (3, 7)");
        Files.writeString(
                folder.resolve("dossiers.json"), "[{\"id\": 1, \"card\": {\"city\": \"Oslo\"}, \"hidden\": 4}]");
        Files.writeString(folder.resolve("mullion.yaml"), """
                data_dir: data
                sources:
                  vault: {url: "jdbc:sqlite:vault.db"}
                  shop: {url: "jdbc:sqlite:shop.db"}
                  papers: {path: dossiers.json}
                """);
        open();
    }

    @AfterEach
    void stop() {
        engine.close();
    }

    @Test
    void aViewInEitherLanguageOutlastsTheEngine() {
        run(ANA, "CREATE VIEW \"it's \"\"top\"\"\" (who, pay) AS SELECT name, salary FROM staff ORDER BY salary DESC");
        run(ANA, "CREATE VIEW views.Running AS ROLLING SUM(salary) OVER ALL ROWS SORT id AS total (vault.staff)");
        run(ADMIN, "PUBLISH VIEW running TO ben");
        engine.close();
        open();
        assertThat(run(ANA, "λ 2 (π who (views.`it's \"top\"`))")).containsExactly("Boss", "Bo");
        assertThat(run(BEN, "SELECT views.running.total FROM views.views.running WHERE id > 1 ORDER BY 1"))
                .containsExactly("300", "1200");
        assertThat(run(ANA, "SHOW VIEWS")).containsExactly("views views Running VIEW", "views views it's \"top\" VIEW");
        assertThat(run(ANA, "SELECT owner, published_to FROM system.views WHERE name = 'Running'"))
                .containsExactly("ana ben");
    }

    @Test
    void aFilterOnAViewReachesTheSource() {
        run(ANA, "CREATE VIEW pay AS SELECT id, salary * 2 AS twice FROM vault.staff");
        assertThat(run(ANA, "SELECT twice FROM views.pay WHERE id = 2")).containsExactly("400");
        assertThat(run(ANA, "EXPLAIN (FORMAT JSON) SELECT twice FROM views.pay WHERE id = 2")
                        .get(0))
                .containsPattern("WHERE .*id.* = 2")
                .containsPattern("\"kept\" ?: ?\\[ ?]");
    }

    @Test
    void aViewKeepsItsCompatibilityAndLendsItToNoReader() {
        run(ADMIN, "SET compatibility = 'postgresql'; CREATE VIEW views.joined AS SELECT CONCAT('a', NULL) AS v");
        run(ADMIN, "CREATE VIEW views.own AS SELECT CONCAT('a', NULL) IS NULL AS v");
        engine.close();
        open();
        assertThat(run(ADMIN, "SELECT v, CONCAT(v, NULL) IS NULL FROM views.joined"))
                .containsExactly("a true");
        assertThat(run(ADMIN, "SET compatibility = 'postgresql'; SELECT CONCAT(v, NULL) FROM views.own"))
                .containsExactly("t");
    }

    @Test
    void aChangeIsSeenAtOnce() {
        run(ANA, "CREATE VIEW v AS SELECT 1 AS n");
        long version = engine.catalog().version();
        assertThat(run(ANA, "SELECT n FROM views.v")).containsExactly("1");
        fails(ANA, "CREATE VIEW V AS SELECT 2 AS n").hasMessageContaining("[DUPLICATE_NAME]");
        run(ANA, "CREATE OR REPLACE VIEW V AS SELECT 2 AS n");
        assertThat(engine.catalog().version()).isNotEqualTo(version);
        assertThat(run(ANA, "SELECT n FROM views.v")).containsExactly("2");
        run(ANA, "DROP VIEW v");
        run(ANA, "DROP VIEW IF EXISTS v");
        fails(ANA, "SELECT n FROM views.v").hasMessageContaining("[UNKNOWN_TABLE]");
        fails(ANA, "DROP VIEW v").hasMessageContaining("unknown view v");
    }

    @Test
    void aViewThatCouldNotBeReadIsNotMade() {
        fails(ANA, "CREATE VIEW v AS SELECT nme FROM vault.staff")
                .hasMessageContaining("line 1, column 25: unknown column nme");
        fails(ANA, "CREATE VIEW v AS SELECT id, id FROM vault.staff").hasMessageContaining("two columns named id");
        fails(ANA, "CREATE VIEW v (a) AS SELECT 1, 2").hasMessageContaining("one name for each");
        fails(ANA, "CREATE VIEW v AS SELECT ?").hasMessageContaining("cannot hold a parameter");
        fails(ANA, "CREATE VIEW vault.v AS SELECT 1").hasMessageContaining("[READ_ONLY]");
        fails(ANA, "CREATE VIEW v AS DELETE FROM vault.staff").hasMessageContaining("[READ_ONLY]");
        fails(ANA, "staff := { λ 1 (vault.staff) }; CREATE VIEW v AS SELECT * FROM staff")
                .hasMessageContaining("the definition staff");
        fails(BEN, "CREATE VIEW v AS SELECT * FROM vault.staff").hasMessageContaining("no source vault");
        assertThat(folder.resolve("data")).doesNotExist();
    }

    @Test
    void viewsCannotFormACycleOrLoseWhatTheyRead() {
        run(ANA, "CREATE VIEW v0 AS SELECT id FROM vault.staff");
        for (int depth = 1; depth < 32; depth++) {
            run(ANA, "CREATE VIEW v" + depth + " AS SELECT id + 1 AS id FROM views.v" + (depth - 1));
        }
        assertThat(run(ANA, "SELECT MIN(id) FROM views.v31")).containsExactly("32");
        fails(ANA, "CREATE VIEW v32 AS SELECT * FROM views.v31").hasMessageContaining("32 deep");
        fails(ANA, "CREATE OR REPLACE VIEW v0 AS SELECT * FROM views.v0").hasMessageContaining("would read itself");
        fails(ANA, "CREATE OR REPLACE VIEW v0 AS SELECT (SELECT MAX(id) FROM views.v2) AS id")
                .hasMessageContaining("would read itself");
        fails(ANA, "DROP VIEW v30").hasMessageContaining("is read by views.v31; add CASCADE");
        run(ANA, "DROP VIEW v1 CASCADE");
        assertThat(run(ANA, "SELECT name FROM system.views")).containsExactly("v0");
    }

    @Test
    void aViewKeepsItsTablesAndColumnsWhenTheSourcesChange() throws SQLException {
        run(ADMIN, "CREATE VIEW v AS SELECT * FROM sales");
        alter("vault", "CREATE TABLE sales (id INTEGER)");
        alter(
                "shop",
                "DROP TABLE sales; CREATE TABLE sales (card TEXT, amount TEXT, id INTEGER); INSERT INTO sales VALUES ('x', 'many', 4)");
        assertThat(run(ADMIN, "WITH sales AS (SELECT 0) SELECT * FROM views.v")).containsExactly("4 many");
        assertThat(run(ADMIN, "DESCRIBE views.v")).last().asString().startsWith("amount VARCHAR");
        alter("shop", "ALTER TABLE sales DROP COLUMN amount");
        fails(ADMIN, "SELECT id FROM views.v")
                .hasMessageContainingAll("line 1, column 16: in the view views.v", "no longer gives a column amount");
        alter("shop", "DROP TABLE sales");
        fails(ADMIN, "SELECT id FROM views.v")
                .hasMessageContainingAll("in the view views.v", "unknown table shop.main.sales");
        run(ADMIN, "DROP VIEW v");
    }

    @Test
    void aViewIsForThoseWhoMayReadItsTablesUntilItIsPublished() {
        run(ADMIN, "CREATE VIEW team AS SELECT id, name FROM vault.staff WHERE open = 1");
        run(ANA, "CREATE VIEW notes AS VALUES ('mine')");
        assertThat(run(ANA, "SELECT COUNT(*) FROM views.team")).containsExactly("2");
        assertThat(run(user("cy", "vault.staff"), "SHOW VIEWS")).containsExactly("views views team VIEW");
        assertThat(run(BEN, "SHOW VIEWS")).isEmpty();
        fails(BEN, "SELECT * FROM views.teams").hasMessageEndingWith("unknown table views.teams");
        fails(BEN, "DROP VIEW team").hasMessageEndingWith("unknown view team");
        fails(ANA, "DROP VIEW team").hasMessageContaining("[PERMISSION_DENIED]");
        fails(ANA, "CREATE OR REPLACE VIEW team AS SELECT 1").hasMessageContaining("[PERMISSION_DENIED]");
        fails(ANA, "PUBLISH VIEW notes TO ben").hasMessageContaining("[PERMISSION_DENIED]");
        fails(ADMIN, "PUBLISH VIEW team TO bne").hasMessageContaining("no user bne");

        run(ADMIN, "PUBLISH VIEW team TO ben");
        String joined = "SELECT name, amount FROM views.team JOIN shop.sales USING (id)";
        assertThat(run(BEN, joined)).containsExactly("Ann 5");
        fails(ADMIN, "UNPUBLISH VIEW team FROM bne").hasMessageContaining("is published to ben");
        run(ADMIN, "UNPUBLISH VIEW team FROM ben");
        fails(BEN, joined).hasMessageContaining("[UNKNOWN_TABLE]");
    }

    @Test
    void aGrantInTheConfigPublishesOnlyAnAdminsView() throws IOException {
        Path file = Files.writeString(
                folder.resolve("users.yaml"),
                "users: {cy: {sources: [views.team], password_hash: '%s'}}"
                        .formatted(PasswordHash.of("cy", PasswordHash.FEWEST_ITERATIONS)
                                .text()));
        User configured = Config.load(file, Map.of()).users().get(0);
        run(ADMIN, "CREATE VIEW team AS SELECT name FROM vault.staff WHERE id = 1");
        run(ANA, "CREATE VIEW leak AS SELECT * FROM vault.staff");
        assertThat(run(user("cy", "views"), "SELECT name FROM system.views")).containsExactly("team");
        assertThat(run(configured, "SELECT * FROM views.team")).containsExactly("Ann");
        assertThat(run(user("cy", "views.leak"), "SHOW VIEWS")).isEmpty();
    }

    @Test
    void onlyAnAdminChangesWhatAPublishedViewGives() {
        run(ANA, "CREATE VIEW base AS SELECT name FROM vault.staff WHERE id = 1");
        run(ANA, "CREATE VIEW front AS SELECT * FROM views.base");
        run(ADMIN, "PUBLISH VIEW front TO ALL");
        for (String name : List.of("base", "front")) {
            fails(ANA, "CREATE OR REPLACE VIEW " + name + " AS SELECT name FROM vault.staff")
                    .hasMessageContaining("only an admin");
        }
        run(BEN, "CREATE VIEW mine AS SELECT * FROM views.front");
        assertThat(run(BEN, "SELECT * FROM views.mine")).containsExactly("Ann");
        fails(BEN, "SELECT * FROM views.base").hasMessageContaining("[UNKNOWN_TABLE]");
        fails(ANA, "DROP VIEW front CASCADE").hasMessageContaining("another user's view");

        engine.setUsers(List.of(ADMIN, user("ana", "shop"), BEN));
        failsSealed("SELECT * FROM views.mine");
        engine.setUsers(List.of(ADMIN, BEN));
        fails(BEN, "SELECT * FROM views.front").hasMessageContaining("owner of views.front was removed");
    }

    @Test
    void aPublishedViewTellsNothingOfItsSources() throws SQLException {
        run(ADMIN, "CREATE VIEW team AS SELECT id, salary AS pay FROM vault.staff");
        run(ADMIN, "PUBLISH VIEW team TO ben");
        run(BEN, "CREATE VIEW mine AS SELECT * FROM views.team");
        for (String explain : List.of("EXPLAIN", "EXPLAIN ANALYZE", "EXPLAIN (FORMAT JSON, OPTIMIZE)")) {
            failsSealed(explain + " SELECT * FROM views.mine").hasMessageContaining("[PERMISSION_DENIED]");
        }
        assertThat(run(BEN, "SELECT * FROM system.views WHERE name = 'team'")).containsExactly("team ops null null");
        failsSealed("SELECT salry FROM views.team");
        alter("vault", "UPDATE staff SET salary = 'Boss only' WHERE id = 3");
        failsSealed("SELECT * FROM views.team").hasMessageContaining("[MISFIT]");
        alter("vault", "DROP TABLE staff");
        failsSealed("SELECT * FROM views.mine");
        failsSealed("DESCRIBE views.team");
        assertThat(run(BEN, "SELECT * FROM system.queries").toString())
                .contains("views.team")
                .doesNotContain(SECRETS);
    }

    @Test
    void aPublishedViewOpensNoWayIntoItsDocuments() {
        run(ADMIN, "CREATE VIEW cards AS SELECT id, card, missing FROM papers.dossiers");
        assertThat(lastScope.warnings()).singleElement().asString().contains("dossiers");
        run(ADMIN, "PUBLISH VIEW cards TO ben");
        assertThat(run(BEN, "SELECT card.city FROM views.cards")).containsExactly("Oslo");
        assertThat(lastScope.warnings()).isEmpty();
        fails(BEN, "SELECT card.other FROM views.cards")
                .hasMessageContaining("[UNKNOWN_COLUMN]")
                .hasMessageNotContaining("dossiers");
        fails(BEN, "SELECT hidden FROM views.cards").hasMessageContaining("[UNKNOWN_COLUMN]");
    }

    @Test
    void aReadersConditionNeverMeetsARowThatAPublishedViewLeavesOut() {
        run(
                ADMIN,
                "CREATE VIEW team AS SELECT id, salary AS pay FROM vault.staff JOIN (VALUES (1), (2)) open (id) USING (id)");
        run(ADMIN, "PUBLISH VIEW team TO ben");
        String guess = "SELECT id FROM views.team WHERE 1000 / (pay - 900) < 0 ORDER BY id";
        fails(ADMIN, guess).hasMessageContaining("[DIVISION_BY_ZERO]");
        assertThat(run(BEN, guess)).containsExactly("1", "2");
    }

    /** The source's second row cannot be read, so the query works only if the comparison is made there. */
    @Test
    void aPlainComparisonOnAPublishedViewStillReachesTheSource() throws SQLException {
        alter("vault", "UPDATE staff SET salary = 'unreadable' WHERE id = 2");
        run(
                ADMIN,
                "CREATE VIEW team AS SELECT id, salary AS pay FROM vault.staff JOIN (VALUES (1), (2)) open (id) USING (id)");
        run(ADMIN, "PUBLISH VIEW team TO ben");
        assertThat(run(BEN, "SELECT pay FROM views.team WHERE id = 1")).containsExactly("100");
        failsSealed("SELECT pay FROM views.team WHERE ABS(id) = 1");
    }

    @Test
    void jdbcListsViewsAndLeavesOutTheColumnsOfABrokenOne() throws SQLException {
        run(ADMIN, "CREATE VIEW broken AS SELECT * FROM shop.sales");
        run(ADMIN, "CREATE VIEW pay AS SELECT salary * 1.5 AS raised FROM vault.staff");
        alter("shop", "DROP TABLE sales");
        try (Endpoint endpoint = Endpoint.start(engine, Config.DEFAULT_HOST, 0);
                Connection connection = DriverManager.getConnection(endpoint.jdbcUrl());
                Statement statement = connection.createStatement()) {
            assertThat(column(connection.getMetaData().getTables(null, null, "%", new String[] {"VIEW"}), "TABLE_NAME"))
                    .containsExactly("broken", "pay");
            assertThat(column(connection.getMetaData().getColumns("views", "views", "%", "%"), "TYPE_NAME"))
                    .containsExactly("DECIMAL");
            assertThat(column(statement.executeQuery("SHOW WARNINGS"), "warning"))
                    .singleElement()
                    .asString()
                    .contains("views.broken");
        }
    }

    private static List<String> column(ResultSet rows, String label) throws SQLException {
        List<String> values = new ArrayList<>();
        while (rows.next()) {
            values.add(rows.getString(label));
        }
        return values;
    }

    private static User user(String name, String grant) {
        return new User(name, false, List.of(Grant.parse(grant)));
    }

    private void open() {
        engine = Config.load(folder.resolve("mullion.yaml"), Map.of()).openEngine();
        engine.setUsers(List.of(ADMIN, ANA, BEN));
    }

    private void alter(String source, String statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve(source + ".db"));
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(statements);
        }
        if (engine != null) {
            engine.catalog().source(source).refresh();
        }
    }

    private AbstractThrowableAssert<?, ?> fails(User user, String script) {
        return assertThatThrownBy(() -> run(user, script), script).isInstanceOf(MullionException.class);
    }

    private AbstractThrowableAssert<?, ?> failsSealed(String script) {
        return fails(BEN, script).hasMessageNotContainingAny(SECRETS).hasNoCause();
    }

    private List<String> run(User user, String script) {
        lastScope = new QueryScope();
        if (!(engine.openSession(user).execute(script, List.of(), lastScope) instanceof Result.Rows rows)) {
            return List.of();
        }
        List<String> lines = new ArrayList<>();
        try (BatchStream stream = rows.stream()) {
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    lines.add(batch.row(row).stream().map(String::valueOf).collect(Collectors.joining(" ")));
                }
            }
        }
        return lines;
    }
}
