package dev.mullion.server.endpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.mullion.engine.language.parse.ControlCommand;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Result;
import dev.mullion.server.access.PasswordHash;
import dev.mullion.server.avatica.AvaticaProtocol;
import dev.mullion.server.config.Config;
import dev.mullion.server.http.Reply;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.avatica.AvaticaConnection;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Logins, ownership and origins as HTTP carries them, and calls that outlast a client's wait. */
class AccessTest {
    private static final String PASSWORD = "s3:crét";
    private static final String USERS =
            "users: {ana: {password_hash: '%1$s'}, ops: {password_hash: '%1$s', admin: true}}\n"
                    .formatted(PasswordHash.of(PASSWORD, PasswordHash.FEWEST_ITERATIONS)
                            .text());

    @TempDir
    Path folder;

    private Engine engine;
    private Endpoint endpoint;

    private void serve(String yaml, Duration patience) throws Exception {
        Config config = Config.load(Files.writeString(folder.resolve("m.yaml"), yaml), Map.of());
        engine = config.openEngine();
        endpoint = Endpoint.start(engine, config.server().withPort(0), patience);
        endpoint.mount(
                "/who",
                (request, visitor) -> Reply.text(200, "hello " + visitor.user().name()));
    }

    private void serve(String yaml) throws Exception {
        serve(yaml, Duration.ofMinutes(1));
    }

    @AfterEach
    void stop() {
        endpoint.close();
        engine.close();
    }

    /** By hand, since Java's client will not send another Host. */
    private String http(String path, String body, String... headers) throws Exception {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), endpoint.port())) {
            String request = (body.isEmpty() ? "GET " : "POST ") + path + " HTTP/1.0\r\n"
                    + Stream.of(headers)
                            .filter(header -> !header.isEmpty())
                            .map(header -> header + "\r\n")
                            .collect(Collectors.joining())
                    + "Content-Length: " + body.length() + "\r\n\r\n" + body;
            socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
            String reply = new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return reply.substring("HTTP/1.1 ".length());
        }
    }

    private static String basic(String user, String password) {
        return "Authorization: Basic "
                + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(StandardCharsets.UTF_8));
    }

    private static String call(String request, String connection) {
        return "{\"request\": \"" + request + "\", \"connectionId\": \"" + connection + "\"}";
    }

    private static List<String> whoAsks(Connection connection) throws SQLException {
        try (connection;
                Statement statement = connection.createStatement()) {
            return TestServer.lines(
                    statement.executeQuery("SELECT user_name FROM system.queries WHERE state = 'running'"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"protobuf", "json"})
    void theDriverLogsInEitherWay(String serialization) throws Exception {
        serve(USERS);
        String url = endpoint.jdbcUrl().replace("protobuf", serialization);
        String basic = url + ";authentication=BASIC;avatica_user=ops;avatica_password=";
        assertThat(whoAsks(DriverManager.getConnection(url, "ana", PASSWORD))).containsExactly("ana");
        assertThat(whoAsks(DriverManager.getConnection(basic + PASSWORD))).containsExactly("ops");
        assertThatThrownBy(() -> DriverManager.getConnection(url, "ana", "no")).hasMessageContaining("[LOGIN_FAILED]");
        assertThatThrownBy(() -> DriverManager.getConnection(basic + "no")).hasMessageContaining("[LOGIN_FAILED]");
        assertThatThrownBy(() -> DriverManager.getConnection(url)).hasMessageContaining("401");
    }

    @Test
    void aConnectionIdWorksOnlyForItsOwner() throws Exception {
        serve(USERS);
        Connection ana = DriverManager.getConnection(endpoint.jdbcUrl(), "ana", PASSWORD);
        String id = ana.unwrap(AvaticaConnection.class).id;
        String cookie = http("/", call("openConnection", "own"), basic("ops", PASSWORD))
                .replaceFirst("(?s).*Set-(Cookie: [^;]+).*", "$1");
        assertThat(http("/", call("createStatement", "own"), cookie)).startsWith("200");

        assertThat(http("/", call("createStatement", id))).startsWith("401");
        for (String other : List.of(basic("ops", PASSWORD), cookie)) {
            assertThat(http("/", call("createStatement", id), other)).contains("the connection is not open");
            assertThat(http("/", call("closeConnection", id), other)).startsWith("200");
        }
        assertThat(http("/", call("openConnection", id), basic("ops", PASSWORD)))
                .contains("cannot have this id")
                .doesNotContain("Set-Cookie");
        assertThat(http("/", call("openConnection", "new"), cookie)).startsWith("401");
        assertThat(http("/", call("createStatement", id), basic("ana", PASSWORD)))
                .startsWith("200");
        assertThat(whoAsks(ana)).containsExactly("ana");
    }

    @Test
    void aPageLearnsItsUser() throws Exception {
        serve(USERS);
        assertThat(http("/health", "")).startsWith("200");
        for (String login : List.of("", basic("ana", "no"), "Authorization: Basic !", "Authorization: Bearer x")) {
            assertThat(http("/who", "", login)).startsWith("401").contains("WWW-Authenticate: Basic");
        }
        assertThat(http("/who/else", "", basic("ana", PASSWORD)))
                .contains("hello ana", "X-Frame-Options: DENY", "no-store");
        assertThat(http("/whoever", "", basic("ana", PASSWORD))).startsWith("404");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            200 | Host: localhost:1      | Origin: http://localhost:1
            200 | Host: [::1]:1          | Sec-Fetch-Site: same-origin
            200 | Host: SQL.example      | Origin: https://sql.example
            403 | Host: localhost:1      | Origin: http://localhost:2
            403 | Host: localhost:1      | Origin: null
            403 | Host: localhost:1      | Sec-Fetch-Site: cross-site
            403 | Host: localhost:1      | Sec-Fetch-Site: same-site
            403 | Host: rebound.example  | Origin: http://rebound.example
            403 | Host: rebound.example  | Accept: */*
            """)
    void anotherSitesPageIsRefused(String status, String host, String header) throws Exception {
        serve("server: {allowed_hosts: [sql.example]}");
        assertThat(http("/who", "", host, header)).startsWith(status);
        assertThat(http("/", call("openConnection", "a"), host, header)).startsWith(status);
    }

    @Test
    void aLongCallIsJoinedByItsRepeatAndOnlyByItsSenders() throws Exception {
        serve(USERS, Duration.ofMillis(50));
        Semaphore gate = new Semaphore(0);
        AtomicInteger runs = new AtomicInteger();
        engine.handle(ControlCommand.Reload.class, (command, caller, scope) -> {
            runs.incrementAndGet();
            gate.acquireUninterruptibly();
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
            return new Result.Done();
        });
        try (Connection connection = DriverManager.getConnection(endpoint.jdbcUrl(), "ops", PASSWORD);
                Statement statement = connection.createStatement()) {
            gate.release();
            assertThat(statement.execute("RELOAD")).isFalse();
            assertThat(runs).hasValue(1);

            String request = call("prepareAndExecute", connection.unwrap(AvaticaConnection.class).id)
                    .replace("}", ", \"statementId\": 1, \"sql\": \"RELOAD\"}");
            assertThat(status(request, "ops")).isEqualTo(503);
            assertThat(status(request, "ops")).isEqualTo(503);
            assertThat(finalStatus(request, "ana")).isEqualTo(500);
            gate.release();
            assertThat(finalStatus(request, "ops")).isEqualTo(200);
            assertThat(runs).hasValue(2);
        }
    }

    private int status(String request, String user) throws Exception {
        String[] header = basic(user, PASSWORD).split(": ", 2);
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(endpoint.httpUrl()))
                                .header(header[0], header[1])
                                .POST(HttpRequest.BodyPublishers.ofString(request))
                                .build(),
                        HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    private int finalStatus(String request, String user) throws Exception {
        int status;
        do {
            status = status(request, user);
        } while (status == 503);
        return status;
    }

    @Test
    void anOversizeOrOverdeepStatementIsRefused() throws Exception {
        serve("{}");
        try (Connection connection = DriverManager.getConnection(endpoint.jdbcUrl());
                Statement statement = connection.createStatement()) {
            for (String text : List.of(
                    "SELECT '" + "x".repeat(AvaticaProtocol.MAX_REQUEST_BYTES) + "'",
                    "SELECT '" + "x".repeat(2_000_000) + "'",
                    "SELECT " + "(".repeat(10_000) + "1" + ")".repeat(10_000),
                    "π a " + "(".repeat(10_000) + "R" + ")".repeat(10_000))) {
                assertThatThrownBy(() -> statement.execute(text))
                        .isInstanceOfSatisfying(
                                SQLException.class,
                                refusal -> assertThat(refusal.getMessage().substring(text.length()))
                                        .contains("[LIMIT_EXCEEDED]"));
            }
            assertThat(TestServer.lines(statement.executeQuery("SELECT 1"))).containsExactly("1");
        }
    }
}
