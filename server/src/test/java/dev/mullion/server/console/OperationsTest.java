package dev.mullion.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.report.SystemTable;
import dev.mullion.engine.session.Engine;
import dev.mullion.plan.Column;
import dev.mullion.plan.type.Types;
import dev.mullion.server.access.PasswordHash;
import dev.mullion.server.config.Config;
import dev.mullion.server.demo.DemoSources;
import dev.mullion.server.endpoint.Endpoint;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The routes as HTTP shows them. The user ana has no grant for the sources vault and crypt. */
class OperationsTest {
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final ObjectMapper JSON = new ObjectMapper();

    private static DemoSources demo;
    private static Engine engine;
    private static Endpoint endpoint;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        demo = DemoSources.create();
        try (Connection connection = DriverManager.getConnection(demo.urls().get("duck"));
                java.sql.Statement statement = connection.createStatement()) {
            statement.execute("CREATE VIEW endless AS SELECT range AS n FROM range(1000000000000000)");
        }
        String hash = PasswordHash.of("open", PasswordHash.FEWEST_ITERATIONS).text();
        Config config = Config.load(
                Files.writeString(folder.resolve("mullion.yaml"), """
                server: {port: 0}
                sources:
                  vault: {url: "%s"}
                  lite: {url: "%s"}
                  crypt: {url: "jdbc:sqlite:missing.db", password: hush}
                users:
                  ops: {password_hash: "%s", admin: true}
                  ana: {password_hash: "%3$s", sources: [lite.names]}
                """.formatted(
                                demo.urls().get("duck"), demo.urls().get("lite"), hash)),
                Map.of());
        engine = config.openEngine();
        engine.addSystemTable(new SystemTable(
                "pumps",
                List.of(
                        new Column("name", Types.TEXT, true),
                        new Column("state", Types.TEXT, true),
                        new Column("strokes", Types.BIGINT, true),
                        new Column("started", Types.INSTANT, true),
                        new Column("last_error", Types.TEXT, true)),
                user -> user.admin()
                        ? List.of(List.of("vault \"1\"\n", "idle", 7L, Instant.ofEpochSecond(90), "dry"))
                        : List.of()));
        endpoint = Endpoint.start(engine, config.server());
        Operations.mount(engine, endpoint);
    }

    @AfterAll
    static void stop() throws IOException {
        endpoint.close();
        engine.close();
        demo.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/admin/api/sources", "/admin/api/file", "/metrics", "/health/sources"})
    void needsALoginAndItsOwnOrigin(String path) throws Exception {
        assertThat(send(HttpRequest.newBuilder(URI.create(endpoint.httpUrl() + path)))
                        .statusCode())
                .isEqualTo(401);
        assertThat(send(request("ops", path).header("Origin", "http://127.0.0.1:1"))
                        .statusCode())
                .isEqualTo(403);
    }

    @Test
    void aPagesLoginIsItsCookieAloneAndEndsWhenItLogsOut() throws Exception {
        assertThat(send(fromPage("server", "{}", "none=1")
                                .header(
                                        "Authorization",
                                        request("ops", "/")
                                                .build()
                                                .headers()
                                                .firstValue("Authorization")
                                                .orElseThrow()))
                        .body())
                .isEqualTo("{\"logged_out\":true}");
        assertThat(send(fromPage("login", "{\"user\":\"ana\",\"password\":\"wrong\"}", "none=1"))
                        .body())
                .contains("LOGIN_FAILED");

        String cookie = send(fromPage("login", "{\"user\":\"ana\",\"password\":\"open\"}", "none=1"))
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow();
        assertThat(cookie).contains("HttpOnly", "SameSite=Strict");
        String shown = cookie.substring(0, cookie.indexOf(';'));
        assertThat(send(fromPage("server", "{}", shown)).body()).contains("\"user\":\"ana\"");

        send(fromPage("logout", "{}", shown));
        assertThat(send(fromPage("server", "{}", shown)).body()).isEqualTo("{\"logged_out\":true}");
    }

    private static HttpRequest.Builder fromPage(String call, String body, String cookie) {
        return HttpRequest.newBuilder(URI.create(endpoint.httpUrl() + "/admin/api/" + call))
                .headers("Content-Type", "application/json", "X-Mullion-Page", "1", "Cookie", cookie)
                .POST(HttpRequest.BodyPublishers.ofString(body));
    }

    @Test
    void servesOnlyItsOwnFilesUnderAPolicy() throws Exception {
        assertThat(send(request("ana", "/admin/")).headers().firstValue("Content-Security-Policy"))
                .get()
                .asString()
                .startsWith("default-src 'none';")
                .doesNotContain("unsafe", "http", "*");
        for (String path : List.of("Console.class", "nothing.js", "pages/", "../../../../simplelogger.properties")) {
            assertThat(send(request("ops", "/admin/" + path)).statusCode())
                    .as(path)
                    .isIn(400, 404);
        }
    }

    @Test
    void metricsCountStatementsSourcesAndSystemTables() throws Exception {
        String before = send(request("ops", "/metrics")).body();
        run("ops", "SELECT * FROM lite.names; SELECT 1 / (qty - qty) FROM lite.ticks", "rows");
        String after = send(request("ops", "/metrics")).body();
        Map.of(
                        "mullion_queries_total{state=\"finished\"}", 1,
                        "mullion_query_errors_total{code=\"DIVISION_BY_ZERO\"}", 1,
                        "mullion_query_duration_seconds_bucket{le=\"+Inf\"}", 2,
                        "mullion_query_rows_total", 3,
                        "mullion_source_queries_total{source=\"lite\"}", 2,
                        "mullion_source_failed_queries_total{source=\"lite\"}", 0)
                .forEach((series, growth) -> assertThat(value(after, series) - value(before, series))
                        .as(series)
                        .isEqualTo(growth.doubleValue()));
        String pump = "name=\"vault \\\"1\\\"\\n\"";
        assertThat(after.lines())
                .contains(
                        "mullion_source_up{source=\"crypt\"} 0.0",
                        "mullion_pumps_state{" + pump + ",state=\"idle\"} 1.0",
                        "mullion_pumps_strokes{" + pump + "} 7.0",
                        "mullion_pumps_started_timestamp_seconds{" + pump + "} 90.0",
                        "mullion_pumps_last_error{" + pump + "} 1.0");
        assertThat(after.lines().filter(line -> line.startsWith("# TYPE"))).doesNotHaveDuplicates();
    }

    @Test
    void aSourceThatIsDownFailsOnlyTheDeepCheck() throws Exception {
        HttpResponse<String> sources = send(request("ops", "/health/sources"));
        assertThat(sources.statusCode()).isEqualTo(503);
        assertThat(sources.body()).contains("crypt down");
        assertThat(send(request("ops", "/health")).statusCode()).isEqualTo(200);
        assertThat(call("ops", "sources").toString()).doesNotContain("hush");
    }

    @Test
    void noRouteNamesASourceThatWasNotGranted() throws Exception {
        assertThat(run(
                                "ops",
                                "CREATE VIEW high AS SELECT MAX(qty) AS most FROM vault.ticks; PUBLISH VIEW high TO ana",
                                "rows")
                        .has("error"))
                .isFalse();
        assertThat(run("ana", "SELECT * FROM views.high", "rows")
                        .at("/results/0/rows/0/0")
                        .asText())
                .isEqualTo("700");
        List<Object> seen = new ArrayList<>(List.of(
                run("ana", "SELECT * FROM views.high", "plan"),
                run("ana", "SELECT * FROM views.high", "analyze"),
                send(request("ana", "/metrics")).body(),
                send(request("ana", "/health/sources")).body(),
                call("ana", "tables", "source", "lite")));
        for (String name : List.of("server", "sources", "queries", "capabilities")) {
            seen.add(call("ana", name));
        }
        for (JsonNode table : call("ana", "server").get("tables")) {
            seen.add(call("ana", "system", "table", table.asText()));
        }
        assertThat(seen)
                .allSatisfy(each -> assertThat(each.toString()).doesNotContain("vault", "crypt", "DuckDB", "ticks"));
        assertThat(call("ana", "tables", "source", "vault")).isEqualTo(call("ana", "tables", "source", "nothing"));
        assertThat(call("ana", "probe", "source", "lite").at("/error/code").asText())
                .isEqualTo("PERMISSION_DENIED");
    }

    @Test
    void workAnswersOnlyToItsOwner() throws Exception {
        String job = call("ops", "run", "text", "SELECT MAX(n) FROM vault.endless", "mode", "rows")
                .get("job")
                .asText();
        while (call("ops", "queries").get("running").isEmpty()) {
            assertThat(call("ops", "await", "job", job).has("pending")).isTrue();
        }
        String id = call("ops", "queries").at("/running/0/id").asText();
        assertThat(List.of(
                        call("ana", "await", "job", job),
                        call("ana", "stop", "job", job),
                        call("ana", "kill", "id", id)))
                .allMatch(answer -> answer.has("error"));
        call("ops", "kill", "id", id);
        assertThat(await("ops", job).at("/error/message").asText()).isEqualTo("the query was killed by ops");
    }

    @Test
    void workThatNobodyAsksForIsCancelled() throws InterruptedException {
        CountDownLatch cancelled = new CountDownLatch(1);
        try (Jobs jobs = new Jobs(Duration.ZERO)) {
            jobs.start(User.OPERATOR, (scope, _sofar) -> {
                scope.onCancel(cancelled::countDown);
                return JsonAnswers.object();
            });
            assertThat(cancelled.await(1, TimeUnit.MINUTES)).isTrue();
        }
    }

    @Test
    void aStoppingServerStartsNoWork() throws Exception {
        Endpoint serving = endpoint;
        try (Engine idle = Config.empty().openEngine();
                Endpoint stopping = Endpoint.start(idle, Config.DEFAULT_HOST, 0)) {
            Operations.mount(idle, stopping);
            stopping.clients().refuseNewWork();
            endpoint = stopping;
            assertThat(call("ops", "run", "text", "SELECT 1", "mode", "rows")
                            .at("/error/code")
                            .asText())
                    .isEqualTo("BUSY");
        } finally {
            endpoint = serving;
        }
    }

    @Test
    void aLongResultSaysThatItWasCut() throws Exception {
        JsonNode results = run("ops", "SELECT n FROM vault.endless; SELECT n FROM vault.endless LIMIT 10000", "rows")
                .get("results");
        assertThat(results).allMatch(result -> result.get("rows").size() == 10_000);
        assertThat(results.findValuesAsText("more")).containsExactly("true", "false");
    }

    @Test
    void aPlanRunsNoCommand() throws Exception {
        JsonNode answer = run("ops", "CREATE VIEW never AS SELECT 1 AS a; R := { lite.names }; query { R }", "plan");
        assertThat(answer.at("/plan/plan/source").asText()).isEqualTo("lite");
        assertThat(run("ops", "SELECT * FROM views.never", "rows")
                        .at("/error/code")
                        .asText())
                .isEqualTo("UNKNOWN_TABLE");
    }

    @Test
    void badCallsGetPlainErrors() throws Exception {
        for (String body :
                List.of("", "{", "[]", "{\"text\": 1}", "{\"text\": \"\", \"mode\": \"x\"}", "[".repeat(100_000))) {
            assertThat(post("ops", "run", body).at("/error/code").asText()).isEqualTo("PROTOCOL");
        }
        assertThat(post("ops", "run", " ".repeat(3 << 20)).at("/error/code").asText())
                .isEqualTo("LIMIT_EXCEEDED");
        HttpRequest.Builder form = request("ops", "/admin/api/sources")
                .header("Content-Type", "text/plain")
                .POST(HttpRequest.BodyPublishers.ofString("{}"));
        assertThat(send(form).statusCode()).isEqualTo(400);
    }

    private static double value(String metrics, String series) {
        return metrics.lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .sum();
    }

    private static JsonNode run(String user, String text, String mode) throws Exception {
        return await(
                user, call(user, "run", "text", text, "mode", mode).get("job").asText());
    }

    private static JsonNode await(String user, String job) throws Exception {
        JsonNode answer;
        do {
            answer = call(user, "await", "job", job);
        } while (answer.has("pending"));
        return answer;
    }

    private static JsonNode call(String user, String name, String... fieldsAndValues) throws Exception {
        Map<String, String> body = new HashMap<>();
        for (int index = 0; index < fieldsAndValues.length; index += 2) {
            body.put(fieldsAndValues[index], fieldsAndValues[index + 1]);
        }
        return post(user, name, JSON.writeValueAsString(body));
    }

    private static JsonNode post(String user, String name, String body) throws Exception {
        return JSON.readTree(send(request(user, "/admin/api/" + name)
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(body)))
                .body());
    }

    private static HttpRequest.Builder request(String user, String path) {
        String login = Base64.getEncoder().encodeToString((user + ":open").getBytes(StandardCharsets.UTF_8));
        return HttpRequest.newBuilder(URI.create(endpoint.httpUrl() + path)).header("Authorization", "Basic " + login);
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
