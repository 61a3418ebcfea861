package dev.mullion.server.avatica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.server.endpoint.Endpoint;
import dev.mullion.server.endpoint.TestServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What the driver does only when replies are lost, sent here by hand. */
@Timeout(120)
class ProtocolTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

    private static TestServer server;

    private final String connection = UUID.randomUUID().toString();
    private int statement;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = new TestServer(folder);
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @BeforeEach
    void open() throws Exception {
        call("openConnection", Map.of());
        statement = call("createStatement", Map.of()).get("statementId").asInt();
    }

    @AfterEach
    void close() throws Exception {
        call("closeConnection", Map.of());
    }

    @Test
    void thePreviousOffsetReplaysAndAnyOtherIsAnError() throws Exception {
        execute("SELECT id FROM h2.ticks ORDER BY id");
        assertThat(rows(0)).isEqualTo("[[1],[2]]");
        assertThat(rows(0)).isEqualTo("[[1],[2]]");
        assertThat(rows(2)).isEqualTo("[[3],[4]]");
        assertThat(fetch(0).get("sqlState").asText()).isEqualTo("08P01");
        assertThat(fetch(5).get("sqlState").asText()).isEqualTo("08P01");
        assertThat(rows(4)).isEqualTo("[[5],[6]]");
    }

    @Test
    void aResentExecuteRunsOnceAndADeliberateRepeatRunsAgain() throws Exception {
        // A run keeps the zone it started in, so the text tells which run the rows are from.
        String query = "SELECT CAST(moment AS VARCHAR) FROM big.odd";
        execute(query);
        int other = call("createStatement", Map.of()).get("statementId").asInt();
        call("prepareAndExecute", Map.of("statementId", other, "sql", "SET time_zone = 'Asia/Tokyo'"));
        execute(query);
        assertThat(rows(0)).contains("12:00:00");
        execute(query);
        assertThat(rows(0)).contains("21:00:00");
    }

    @Test
    void aSlowQueryGivesEmptyFramesUntilItIsClosed() throws Exception {
        execute(TestServer.ENDLESS);
        assertThat(fetch(0).get("frame").toString()).isEqualTo("{\"offset\":0,\"done\":false,\"rows\":[]}");
        call("closeStatement", Map.of("statementId", statement));
        assertThat(fetch(0).get("errorMessage").asText()).contains("is not open");
    }

    @Test
    void nothingInvitesTheDriverToRecoverSilently() throws Exception {
        execute("SELECT 1");
        JsonNode sync = call("syncResults", Map.of("statementId", statement, "offset", 0));
        assertThat(sync.get("response").asText()).isEqualTo("error");
        call("closeConnection", Map.of());
        JsonNode gone = fetch(0);
        assertThat(gone.get("errorMessage").asText()).contains("connect again");
        assertThat(gone.get("errorCode").asInt()).isEqualTo(-1);
    }

    @Test
    void aMalformedRequestIsAProtocolError() throws Exception {
        String naming = """
                {"request": "execute", "statementHandle": {"signature": {"cursorFactory": {"clazz": "java.util.Date"}}}}""";
        for (String body : List.of("", "null", "{", "{\"request\": \"nothing\"}", "\n\5org.apache.calcite.x", naming)) {
            HttpResponse<String> response = send(post(body));
            assertThat(response.statusCode()).isEqualTo(500);
            assertThat(response.body()).contains("[PROTOCOL]").doesNotContain("\tat ");
        }
        assertThat(send(post(naming)).body()).contains("may not name a class");
    }

    @Test
    void healthAnswersButNotToAForeignPage() throws Exception {
        String url = server.endpoint().httpUrl();
        assertThat(send(HttpRequest.newBuilder(URI.create(url + "/health"))).body())
                .isEqualTo("ok\n");
        assertThat(send(HttpRequest.newBuilder(URI.create(url + "/health")).header("Origin", url))
                        .statusCode())
                .isEqualTo(200);
        for (String origin : List.of("https://example.com", "null", "http://127.0.0.1:1")) {
            assertThat(send(post("{}").header("Origin", origin)).statusCode()).isEqualTo(403);
        }
    }

    @Test
    void aPortInUseIsAClearError() {
        assertThatThrownBy(() -> Endpoint.start(
                        server.engine(), "127.0.0.1", server.endpoint().port()))
                .hasMessageContaining("[CONFIG] cannot listen on 127.0.0.1:");
    }

    private void execute(String script) throws Exception {
        JsonNode reply = call("prepareAndExecute", Map.of("statementId", statement, "sql", script, "maxRowCount", -1));
        assertThat(reply.get("response").asText()).as(reply.toString()).isEqualTo("executeResults");
    }

    private JsonNode fetch(long offset) throws Exception {
        return call("fetch", Map.of("statementId", statement, "offset", offset, "fetchMaxRowCount", 2));
    }

    /** The first frame at the offset that has rows or ends the result. */
    private String rows(long offset) throws Exception {
        JsonNode frame;
        do {
            frame = fetch(offset).get("frame");
        } while (frame.get("rows").isEmpty() && !frame.get("done").asBoolean());
        return frame.get("rows").toString();
    }

    private JsonNode call(String name, Map<String, Object> fields) throws Exception {
        Map<String, Object> request = new HashMap<>(fields);
        request.putAll(Map.of("request", name, "connectionId", connection));
        return JSON.readTree(send(post(JSON.writeValueAsString(request))).body());
    }

    private static HttpRequest.Builder post(String body) {
        return HttpRequest.newBuilder(URI.create(server.endpoint().httpUrl()))
                .POST(HttpRequest.BodyPublishers.ofString(body));
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
