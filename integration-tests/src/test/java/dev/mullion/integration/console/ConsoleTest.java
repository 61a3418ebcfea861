package dev.mullion.integration.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.report.SystemTable;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Session;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.serving.Served;
import dev.mullion.integration.serving.Sql;
import dev.mullion.plan.Column;
import dev.mullion.plan.type.Types;
import dev.mullion.server.config.Config;
import dev.mullion.server.demo.DemoSources;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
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
    private static TestDatabase postgres;
    private static Path downloads;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        browser = new Browser(folder.resolve("profile"));
        downloads = browser.downloadInto(folder.resolve("downloads"));
        demo = DemoSources.create();
        postgres = TestDatabases.create("postgresql");
        postgres.execute(
                "CREATE VIEW asleep AS SELECT 1 AS n FROM pg_sleep(3600)",
                "CREATE TABLE sectors AS SELECT 'ACME' AS ticker, 'tools' AS sector",
                "CREATE TABLE fleeting AS SELECT timestamp '2026-01-01' AS t, 1 AS n",
                "CREATE TABLE arrivals AS SELECT timestamp '2026-01-01' + n * interval '1 minute' AS t FROM generate_series(0, 30) n");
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
                  pg: {url: "%s", tables: {arrivals: {change_time: t}, fleeting: {change_time: t}}}
                  shy: {url: "%s", pushdown: never}
                users:
                  ops: {password_hash: HASH(open), admin: true}
                  ana: {password_hash: HASH(open), sources: [lite.names]}
                """.formatted(
                        demo.urls().get("duck"),
                        demo.urls().get("lite"),
                        demo.locations().get("files"),
                        postgres.url(),
                        postgres.url()));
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
        browser.run("sessionStorage.clear()");
        engine.queries().cancel(_query -> true, ErrorCode.CANCELLED.error("its test has ended"));
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void showsWhichSourcesAreUpAndOpensATable() throws IOException {
        open("ops", "sources");
        browser.find(".source:nth-child(1):has(.up) ~ .source:nth-child(2):has(.up) ~ .source:has(.down)");
        assertThat(browser.texts(".source h2")).containsExactly("duck", "lite", "files", "archive", "pg", "shy");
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
        browser.find(".chart canvas");
        assertThat(browser.texts(".legend button"))
                .containsExactly(
                        "north · level",
                        "north · smooth",
                        "south · level",
                        "south · smooth",
                        "west · level",
                        "west · smooth");
        browser.find(".chart").sendKeys(Keys.HOME, Keys.ARROW_RIGHT);
        assertThat(browser.find(".tip > b").getText()).isEqualTo("2026-01-05 00:05:00");
        assertThat(browser.texts(".tip p")).hasSize(6).contains("north · level21.88");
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
        assertThat(browser.find("#output .grid td:nth-child(2), .problem").getText())
                .isEqualTo("2745");
    }

    @Test
    void marksTheWrongWordAndScrollsToIt() throws IOException {
        run("SELECT" + "\n".repeat(60) + "  n.tikcer FROM lite.names n" + "\n".repeat(60));

        assertThat(browser.find(".problem").getText()).startsWith("UNKNOWN_COLUMN line 61");
        assertThat(browser.find(".wrong").getText()).isEqualTo("tikcer");
        assertThat(browser.overflow("error")).isZero();
    }

    @Test
    void stopsAndKillsAQueryThatOutlastsAReloadAndACut() throws Exception {
        run("SELECT n FROM pg.asleep");
        awaitAsleep(1);
        browser.open(server.httpUrl() + "/admin#/query");
        browser.find("#stop:not([hidden])");
        browser.setOnline(false);
        browser.find("#outage:not([hidden])");
        browser.setOnline(true);
        browser.click("Stop");
        assertThat(browser.find(".problem").getText()).contains("the query was cancelled");
        awaitAsleep(0);
        assertThat(browser.complaints()).allMatch(line -> line.contains("ERR_INTERNET_DISCONNECTED"));

        browser.click("Run");
        awaitAsleep(1);
        Session other = engine.openSession();
        IntStream.range(0, 250).forEach(_count -> other.execute("SET pushdown = 'auto'", List.of(), new QueryScope()));
        browser.click("Activity");
        browser.find("#running .badge.running");
        assertThat(browser.overflow("activity")).isZero();
        browser.click("Kill");
        browser.click("Sure?");
        browser.find("#running .empty");

        awaitAsleep(0);
        assertThat(browser.texts("#recent .entry:first-child .problem").get(0)).contains("killed by ops");
        browser.find("input[type=search]").sendKeys("cancelled was asleep");
        Sql.await(
                "the filter finds the older one too",
                () -> browser.texts("#recent .entry").size() == 2);
    }

    @Test
    void givesReasonsAndProbes() throws IOException {
        open("ops", "capabilities");
        browser.find(".matrix thead th:nth-child(4)");
        browser.find(".feature:has(td:nth-child(3) .engine)").click();
        assertThat(browser.texts(".reasons dt")).containsExactly("duck", "lite", "files", "pg", "shy", "id");
        assertThat(browser.texts(".reasons dd")).contains("engineit has no such clause");
        assertThat(browser.texts(".rolling tbody tr:nth-child(4) .badge"))
                .containsExactly("sent", "sent", "sent", "in Mullion");
        assertThat(browser.find(".rolling tbody tr:nth-child(5)").getText())
                .contains("pushdown: never")
                .doesNotContain("sent");
        browser.find(".source:nth-child(5) button").click();
        browser.click("Activity");
        browser.click("Capabilities");
        browser.find(".feature td:nth-child(5) .proved");
        assertThat(browser.find(".source:nth-child(5) .verdict").getText()).matches("\\d+ verified, 0 failed.*");
        browser.find(".feature:has(td:nth-child(3) .engine)").click();
        assertThat(browser.overflow("capabilities")).isZero();
        browser.click("Windows");
        assertThat(browser.texts(".opener")).anyMatch(name -> name.startsWith("COUNT over a window"));
        assertThat(browser.overflow("windows")).isZero();
        browser.find("input[type=search]").sendKeys("rolling avg");
        assertThat(browser.texts(".opener")).isNotEmpty().allMatch(name -> name.contains("AVG"));
    }

    @Test
    void markupInNamesAndValuesStaysText() {
        open("ops", "sources");
        browser.find(".source:has(.up):first-child summary").click();
        browser.find(".tables button");
        assertThat(browser.texts(".tables button")).last().isEqualTo("odd." + MARKUP);
        browser.find(".tables p:last-child button").click();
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
        assertThat(browser.texts(".matrix thead th, .source button")).containsExactly("Feature", "lite");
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

    @Test
    void copiesAndDownloadsEveryRow() throws Exception {
        run("SELECT n, '=' || n AS words FROM generate_series(1, 12000) g(n)");
        browser.run("navigator.clipboard.writeText = async text => window.copied = text");

        browser.click("Copy");
        Sql.await("it is copied", () -> browser.find("#exported").getText().equals("Copied 12,000 rows."));
        assertThat((String) browser.run("return window.copied"))
                .startsWith("n\twords\n1\t'=1\n")
                .endsWith("12000\t'=12000\n");
        for (String format : List.of("CSV", "Excel", "JSON", "Parquet")) {
            Path file = downloads.resolve(
                    "result." + format.toLowerCase(Locale.ROOT).replace("excel", "xlsx"));
            browser.click(format);
            Sql.await(file + " is saved", () -> Files.exists(file));
            try (Engine reader = Config.empty().withSource("f=" + file).openEngine()) {
                Result.Rows rows = (Result.Rows)
                        reader.openSession().execute("SELECT count(*), max(n) FROM f", List.of(), new QueryScope());
                rows.stream().forEachRow(row -> assertThat(row).containsExactly(12_000L, 12_000L));
            }
        }
    }

    @Test
    void aCopyByHandHasTheRowsThatAreNotDrawnYet() {
        run("SELECT n FROM generate_series(1, 1000) g(n)");
        browser.find(".grid");

        assertThat((String) browser.run("""
                getSelection().selectAllChildren(document.querySelector('.grid table'));
                const event = new ClipboardEvent('copy', {clipboardData: new DataTransfer()});
                document.dispatchEvent(event);
                return event.clipboardData.getData('text/plain');
                """)).hasLineCount(1001);
    }

    @Test
    void aDraftIsKeptForItsUserAndIsNeverLost() throws IOException {
        open("ops", "query");
        type("SELECT 'my draft'");
        browser.open(server.httpUrl() + "/admin#/sources");
        browser.find(".source:nth-child(2):has(.up) summary").click();
        browser.click("names");
        browser.find(".grid");
        browser.click("Undo");
        assertThat(draft()).isEqualTo("SELECT 'my draft'");
        assertThat(browser.find("#stale").getText()).contains("earlier text");
        browser.click("History");
        assertThat(browser.texts(".script code")).contains("SELECT 'my draft'");
        assertThat(browser.overflow("draft")).isZero();

        open("ana", "query");
        assertThat(draft()).doesNotContain("my draft");
        assertThat(browser.texts(".script code")).noneMatch(text -> text.contains("my draft"));
        assertThat(browser.find("#zone").getText()).contains("times in UTC");
    }

    @Test
    void completesAndBrowsesNames() {
        open("ops", "query");
        type("SELECT  FROM lite.names n");
        browser.run("document.querySelector('.CodeMirror').CodeMirror.setCursor(0, 7)");
        browser.keys("n.");
        browser.find(".CodeMirror-hint");
        assertThat(browser.texts(".CodeMirror-hint")).containsExactly("ticker", "name", "sector");
        browser.keys(Keys.ESCAPE);

        browser.click("pg");
        browser.find(".tree .tables details:last-child summary").sendKeys(Keys.ENTER);
        browser.click("sector");
        assertThat(draft()).isEqualTo("SELECT n.sector FROM lite.names n");
    }

    @Test
    void drawsCategoriesAsBarsAndKeepsTheChoice() throws IOException {
        run("SELECT ticker, COUNT(*) AS trades, SUM(price) AS total FROM duck.ticks GROUP BY ticker ORDER BY ticker");
        browser.click("Chart");
        browser.find(".chart.categories canvas");
        browser.find(".values input").click();
        browser.click("Run");
        browser.find("#run:not([disabled])");

        browser.find(".chart:has(canvas)").click();
        assertThat(browser.texts(".tip p")).hasSize(2);
        assertThat(browser.texts(".legend button")).containsExactly("trades", "total");
        assertThat(browser.overflow("bars")).isZero();
    }

    @Test
    void drawsEndlessAndWidePlans() throws Exception {
        run("SELECT * FROM duck.ticks k JOIN lite.names n USING (ticker) JOIN pg.sectors s USING (ticker)");
        browser.click("Explain");
        browser.find(".plan");
        assertThat(browser.texts(".local code")).anyMatch(text -> text.matches(".*\\w+\\.ticker = \\w+\\.ticker.*"));
        assertThat(browser.run(
                        "const plan = document.querySelector('.plan'); return plan.scrollWidth - plan.clientWidth"))
                .isEqualTo(0L);
        assertThat(browser.overflow("wide-plan")).isZero();

        type("SELECT * FROM NATURALS()");
        browser.click("Explain");
        Sql.await(
                "the plan is the new one",
                () -> browser.texts(".operator-top").stream().anyMatch(text -> text.contains("endless")));
    }

    @Test
    void aStreamShowsItsRowsAndKeepsThem() {
        run(
                "SELECT window_start, COUNT(*) FROM TUMBLE((SELECT * FROM APPENDS(TABLE pg.arrivals)), t, INTERVAL '1' MINUTE) GROUP BY window_start");
        browser.find(".grid tbody tr:nth-child(3), .problem");
        browser.click("Stop");

        browser.find("#stop[hidden]");
        assertThat(browser.texts(".warning, .problem")).anyMatch(text -> text.startsWith("The stream was stopped"));
        assertThat(browser.texts(".grid tbody tr")).hasSizeGreaterThanOrEqualTo(3);
    }

    @Test
    void whatIsBrokenDoesNotLookHealthy() throws Exception {
        run("""
                CREATE VIEW fragile AS SELECT n FROM pg.fleeting;
                CREATE CONTINUOUS QUERY follower AS INSERT INTO local.followed WITH a AS (SELECT * FROM APPENDS(TABLE pg.fleeting))
                SELECT window_end, COUNT(*) AS n FROM TUMBLE(TABLE a, t, INTERVAL 1 MINUTE) GROUP BY window_end;
                CREATE ROLLUP lower AS SELECT date_trunc('hour', t) AS at, SUM(n) AS n FROM pg.fleeting GROUP BY 1;
                CREATE ROLLUP upper AS SELECT date_trunc('day', at) AS at, SUM(n) AS n FROM rollups.lower GROUP BY 1;
                CREATE ROLLUP child AS SELECT date_trunc('day', l.at) AS at, SUM(l.n + u.n) AS n
                FROM rollups.lower l JOIN rollups.upper u ON u.at = l.at GROUP BY 1""");
        assertThat(browser.find("#run:not([disabled]) ~ #status:not(:empty), .problem")
                        .getText())
                .endsWith("s");
        postgres.execute("DROP TABLE fleeting");
        engine.catalog().source("pg").refresh();
        type("REFRESH ROLLUPS");
        browser.click("Run");
        browser.find(".problem");

        browser.click("Rollups");
        browser.find(".rollup .failing");
        assertThat(browser.texts(".rollup:has(.failing, .blocked) b"))
                .containsExactlyInAnyOrder("lower", "upper", "child", "child");
        assertThat(browser.overflow("failing-rollups")).isZero();
        browser.click("Views");
        assertThat(browser.find(".view:has(.broken) .problem").getText()).contains("fleeting");
        assertThat(browser.overflow("views")).isZero();
        engine.scheduler().start();
        browser.click("Continuous queries");
        browser.find(".badge.retrying");
        assertThat(browser.find(".problem").getText()).contains("follower", "fleeting");
        assertThat(browser.overflow("continuous")).isZero();
        engine.openSession().execute("DROP CONTINUOUS QUERY follower", List.of(), new QueryScope());
        for (String name : List.of("child", "upper", "lower")) {
            engine.openSession().execute("DROP ROLLUP " + name, List.of(), new QueryScope());
        }
    }

    @Test
    void aSourceCountsItsOwnFailuresAndUpdatesKeepTheSelection() throws Exception {
        for (String text : List.of("SELEC 1", "SELECT 1 / (qty - qty) FROM lite.ticks", "SELECT * FROM archive.t")) {
            run(text);
            browser.find(".problem");
        }
        assertThat(engine.queries().list(User.OPERATOR))
                .anyMatch(query -> query.text().equals("SELEC 1"));

        browser.click("Sources");
        browser.find(".source:nth-child(4) dd.alarm");
        assertThat(browser.texts(".source:has(dd.alarm) h2")).containsExactly("archive");
        browser.run("getSelection().selectAllChildren(document.querySelector('.source p.quiet'))");
        String uptime = browser.find(".vitals div:last-child dd").getText();
        Sql.await(
                "the page is updated",
                () -> !browser.texts(".vitals div:last-child dd").contains(uptime));
        assertThat((String) browser.run("return String(getSelection())")).startsWith("DuckDB");
    }

    private static void awaitAsleep(int count) throws Exception {
        Sql.await(count + " sleep", () -> Sql.sessions(postgres, "wait_event = 'PgSleep'") == count);
    }

    private static String draft() {
        browser.find(".CodeMirror");
        return (String) browser.run("return document.querySelector('.CodeMirror').CodeMirror.getValue()");
    }

    private static void type(String text) {
        browser.find(".CodeMirror");
        browser.run(
                "const box = document.querySelector('.CodeMirror').CodeMirror; box.setValue(arguments[0]); box.focus()",
                text);
    }

    private static void assertShownAsText(String selector) {
        browser.find(selector);
        assertThat(browser.texts(selector)).anyMatch(text -> text.contains(MARKUP));
        assertThat(browser.texts("main img")).isEmpty();
    }

    private static void open(String user, String page) {
        browser.open(server.httpUrl() + "/admin#/" + page);
        if (!browser.find("#visitor b, .login").getText().equals(user)) {
            if (browser.texts(".login").isEmpty()) {
                browser.click("Log out");
            }
            browser.find("[name=user]").sendKeys(user);
            browser.find("[name=password]").sendKeys("open", Keys.ENTER);
        }
        assertThat(browser.find("#visitor b").getText()).isEqualTo(user);
    }

    private static void run(String text) {
        open("ops", "query");
        type(text);
        browser.keys(Keys.chord(Keys.CONTROL, Keys.ENTER));
    }
}
