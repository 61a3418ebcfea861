package dev.mullion.integration.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.report.SystemTable;
import dev.mullion.engine.session.Engine;
import dev.mullion.integration.serving.Served;
import dev.mullion.plan.Column;
import dev.mullion.plan.type.Types;
import dev.mullion.server.demo.DemoSources;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Each test also fails if a page logs an error, breaks its content policy or is wider than a phone. */
class ConsoleTest {
    private static final String MARKUP = "<img src=x onerror=\"document.title='run'\">'`";

    private static Browser browser;
    private static DemoSources demo;
    private static Engine engine;
    private static Served server;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        browser = new Browser(folder.resolve("profile"));
        demo = DemoSources.create();
        try (Connection connection = DriverManager.getConnection(demo.urls().get("duck"));
                java.sql.Statement statement = connection.createStatement()) {
            statement.execute("""
                    CREATE VIEW endless AS SELECT range AS n FROM range(1000000000000000);
                    CREATE TABLE sensors AS
                      SELECT ['north', 'south', 'west'][s + 1] AS sensor, TIMESTAMP '2026-01-05' + INTERVAL (m * 5) MINUTE AS t,
                        round(20 + 6 * s + 4 * sin(m / 30 + s) + (m * m * 7 + s) % 13 / 4, 2) AS level
                      FROM range(3) a(s), range(240) b(m)""");
            String name = '"' + MARKUP.replace("\"", "\"\"") + '"';
            String text = "'" + MARKUP.replace("'", "''") + "'";
            statement.execute("CREATE SCHEMA odd; CREATE TABLE odd." + name + " AS SELECT " + text
                    + " || range % 2 AS label, range AS " + name + " FROM range(4)");
        }
        server = Served.inProcess(folder, """
                sources:
                  duck: {url: "%s"}
                  lite: {url: "%s"}
                  files: {path: "%s"}
                  archive: {url: "jdbc:sqlite:missing.db"}
                users:
                  ops: {password_hash: HASH(open), admin: true}
                  ana: {password_hash: HASH(open), sources: [lite.names]}
                """.formatted(
                        demo.urls().get("duck"),
                        demo.urls().get("lite"),
                        demo.locations().get("files")));
        engine = server.engine();
        engine.addSystemTable(new SystemTable(
                "night_shifts",
                List.of(new Column("name", Types.TEXT, true)),
                user -> List.of(List.of(user.name() + MARKUP))));
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable part : Arrays.asList(browser, server, demo)) {
            if (part != null) {
                part.close();
            }
        }
    }

    @AfterEach
    void nothingWasLogged() {
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void showsWhichSourcesAreUpAndOpensATable() throws IOException {
        open("ops", "sources");
        browser.find(".source:nth-child(1):has(.up) ~ .source:nth-child(2):has(.up) ~ .source:has(.down)");
        assertThat(browser.texts(".source h2")).containsExactly("duck", "lite", "files", "archive");
        assertThat(browser.texts(".source .problem")).singleElement().asString().contains("archive");
        browser.find(".source:nth-child(2) summary").click();
        browser.find(".tables button");
        assertThat(browser.overflow("sources")).isZero();
        browser.click("names");
        assertThat(browser.find(".grid tbody tr").getText()).isEqualTo("ACME Acme Tools Industry");
    }

    @Test
    void drawsAWindowAsRowsAndAsLines() throws IOException {
        run("τ sensor, t (ROLLING AVG(level) OVER 12 ROWS SORT t PER sensor AS smooth (duck.sensors))");
        assertThat(browser.find(".grid tbody tr").getText()).isEqualTo("north 2026-01-05 00:00:00 20.0 20.0");
        assertThat(browser.find("#status").getText()).startsWith("720 rows");
        assertThat(browser.overflow("rows")).isZero();
        browser.click("Chart");
        browser.find(".series");
        assertThat(browser.texts(".legend button"))
                .containsExactly(
                        "north · level",
                        "north · smooth",
                        "south · level",
                        "south · smooth",
                        "west · level",
                        "west · smooth");
        assertThat(browser.find(".series .line").getDomAttribute("d").split("L", -1))
                .hasSize(240);
        assertThat(browser.texts(".chart text")).contains("12:00", "30");
        browser.find(".chart > svg").click();
        assertThat(browser.texts(".tip p")).hasSize(6);
        assertThat(browser.overflow("chart")).isZero();
    }

    @Test
    void drawsWhatRanWhereAndWhy() throws IOException {
        run("""
                SELECT n.name, SUM(k.qty) AS qty
                FROM duck.ticks k JOIN lite.names n ON n.ticker = k.ticker
                WHERE k.price > 20
                GROUP BY n.name""");
        browser.click("Analyze");
        browser.find(".plan");
        assertThat(browser.texts(".remote > .operator-top span b")).containsExactlyInAnyOrder("duck", "lite");
        assertThat(browser.texts(".remote > .operator-top > b"))
                .hasSize(2)
                .allMatch(text -> text.matches("\\d+ rows in .*s"));
        assertThat(browser.texts(".remote .operator b"))
                .contains("Filter", "Scan")
                .doesNotContain("Join");
        assertThat(browser.texts(".remote pre")).allMatch(sent -> sent.startsWith("SELECT"));
        assertThat(browser.texts(".local .kept")).anyMatch(reason -> reason.contains("more than one source"));
        assertThat(browser.overflow("plan")).isZero();
    }

    @Test
    void drawsRollupsBelowWhatTheyAreBuiltFrom() throws IOException {
        run("""
                CREATE ROLLUP hourly AS SELECT date_trunc('hour', t) AS at, SUM(qty) AS qty FROM duck.ticks GROUP BY 1;
                CREATE ROLLUP "the `day`" AS SELECT date_trunc('day', at) AS day, SUM(qty) AS qty FROM rollups.hourly GROUP BY 1;
                SELECT qty FROM rollups."the `day`"
                """);
        assertThat(browser.find(".grid td, .problem").getText()).isEqualTo("2745");
        browser.click("Rollups");
        assertThat(browser.find(".origin").getText()).contains("duck", "ticks");
        assertThat(browser.texts(".origin + .inputs > .branch > .rollup b")).containsExactly("hourly");
        assertThat(browser.texts(".rollup + .inputs .rollup b")).containsExactly("the `day`");
        assertThat(browser.overflow("rollups")).isZero();
        browser.click("the `day`");
        // The earlier result, which has one column, stays until this one comes.
        assertThat(browser.find("#output .grid td:nth-child(2), .problem").getText())
                .isEqualTo("2745");
    }

    @Test
    void pointsAtAnError() throws IOException {
        run("SELECT ticker,\n  prize FROM duck.ticks");
        assertThat(browser.find(".problem").getText()).startsWith("UNKNOWN_COLUMN line 2, column 3");
        assertThat(browser.run("const box = document.querySelector('textarea');"
                        + " return box.value.slice(box.selectionStart, box.selectionEnd)"))
                .isEqualTo("prize");
        assertThat(browser.overflow("error")).isZero();
    }

    @Test
    void stopsAndKillsAQuery() throws IOException {
        run("SELECT MAX(n) FROM duck.endless");
        browser.click("Stop");
        assertThat(browser.find(".problem").getText()).contains("the query was cancelled");
        browser.click("Run");
        browser.click("Activity");
        browser.find("#running .badge.running");
        assertThat(browser.overflow("activity")).isZero();
        browser.click("Kill");
        browser.click("Sure?");
        browser.find("#running .empty");
        assertThat(engine.queries().running()).isEmpty();
        assertThat(browser.texts("#recent .problem").get(0)).contains("killed by ops");
    }

    @Test
    void givesReasonsAndProbes() throws IOException {
        open("ops", "capabilities");
        browser.find(".matrix thead th:nth-child(4)");
        browser.find(".feature:has(td:nth-child(3) .engine)").click();
        assertThat(browser.texts(".reasons dt")).containsExactly("duck", "lite", "files", "id");
        assertThat(browser.texts(".reasons dd")).contains("engineit has no such clause");
        browser.find(".source:nth-child(2) button").click();
        browser.find(".feature td:nth-child(3) .proved");
        assertThat(browser.find(".source:nth-child(2) .verdict").getText()).matches("\\d+ verified, 0 failed.*");
        browser.find(".feature:has(td:nth-child(3) .engine)").click();
        assertThat(browser.overflow("capabilities")).isZero();
        browser.click("Windows");
        assertThat(browser.texts(".opener")).anyMatch(name -> name.startsWith("COUNT over a window"));
        assertThat(browser.overflow("windows")).isZero();
    }

    @Test
    void markupInNamesAndValuesStaysText() {
        open("ops", "sources");
        browser.find(".source:has(.up):first-child summary").click();
        browser.find(".tables button");
        assertThat(browser.texts(".tables button")).last().isEqualTo("odd." + MARKUP);
        browser.find(".tables li:last-child button").click();
        browser.find(".grid");
        assertShownAsText(".grid th");
        assertShownAsText(".grid td");
        browser.click("Chart");
        assertShownAsText(".legend button");
        browser.click("Plan");
        assertShownAsText(".operator code");
        browser.click("Night shifts");
        assertShownAsText(".grid td");
        browser.click("Activity");
        assertShownAsText("#recent .text");
    }

    @Test
    void aUserSeesOnlyWhatWasGranted() {
        run("SELECT COUNT(*) FROM duck.ticks");
        browser.find(".grid");
        open("ana", "sources");
        browser.find(".source:has(.up) summary").click();
        browser.find(".tables button");
        assertThat(browser.texts(".source h2, .tables button")).containsExactly("lite", "names");
        browser.click("Capabilities");
        browser.find(".feature");
        assertThat(browser.texts("thead th, .source button")).containsExactly("Feature", "lite");
        browser.click("Activity");
        assertThat(browser.find("#recent .empty").getText()).isEqualTo("Nothing has run yet.");
    }

    @Test
    void aPageOfAnotherOriginCannotUseTheSavedLogin() throws IOException {
        open("ops", "query");
        HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        other.createContext("/", exchange -> {
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        other.start();
        try {
            browser.open("http://127.0.0.1:" + other.getAddress().getPort());
            Object seen = browser.run("""
                    const send = (mode, type) => fetch(arguments[0], {
                      method: 'POST', mode, credentials: 'include', headers: {'Content-Type': type},
                      body: JSON.stringify({text: 'SELECT 4242', mode: 'rows'}),
                    }).then(response => response.type, () => 'refused');
                    return Promise.all([send('cors', 'application/json'), send('no-cors', 'text/plain')]);
                    """, server.httpUrl() + "/admin/api/run");
            assertThat(seen).isEqualTo(List.of("refused", "opaque"));
        } finally {
            other.stop(0);
        }
        assertThat(browser.complaints()).anyMatch(line -> line.contains("403"));
        assertThat(engine.queries().list(User.OPERATOR))
                .noneMatch(query -> query.text().contains("4242"));
    }

    private static void assertShownAsText(String selector) {
        browser.find(selector);
        assertThat(browser.texts(selector)).anyMatch(text -> text.contains(MARKUP));
        assertThat(browser.texts("main img")).isEmpty();
    }

    private static void open(String user, String page) {
        browser.open(server.httpUrl().replace("://", "://" + user + ":open@") + "/admin#/" + page);
        assertThat(browser.find("#visitor b").getText()).isEqualTo(user);
    }

    private static void run(String text) {
        open("ops", "query");
        browser.find("textarea").sendKeys(text, Keys.chord(Keys.CONTROL, Keys.ENTER));
    }
}
