package dev.mullion.server.avatica;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.server.endpoint.TestServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.AvaticaHttpClientImpl;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.RemoteProtobufService;
import org.apache.calcite.avatica.remote.Service;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The protobuf frames themselves, as Avatica's own decoder reads them. */
class FramesTest {
    private static TestServer server;
    private static Service service;

    private final String connection = UUID.randomUUID().toString();
    private int statement;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = new TestServer(folder);
        service = new RemoteProtobufService(
                new AvaticaHttpClientImpl(
                        URI.create(server.endpoint().httpUrl()).toURL()),
                new ProtobufTranslationImpl());
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @BeforeEach
    void open() {
        service.apply(new Service.OpenConnectionRequest(connection, Map.of()));
        statement = service.apply(new Service.CreateStatementRequest(connection)).statementId;
    }

    @Test
    void aSmallResultComesWithTheReplyToItsExecute() {
        // A busy machine may miss the moment, and the rows are then fetched.
        Meta.Frame first = Stream.iterate(5, limit -> limit + 1)
                .limit(100)
                .map(limit -> execute("SELECT id FROM h2.ticks WHERE id <= 2 ORDER BY id LIMIT " + limit))
                .filter(frame -> frame.done)
                .findFirst()
                .orElseThrow();
        assertThat(first.rows).hasToString("[[1], [2]]");
    }

    @Test
    void aRepeatAfterTheRowsWereSentRunsAgain() {
        String query = "SELECT CAST(random() AS VARCHAR)";
        assertThat(Stream.generate(() -> rows(query, 0)).limit(5).toList()).doesNotHaveDuplicates();
    }

    @Test
    void aCommandAndALargeResultWaitForAFetch() {
        for (String script : List.of("SHOW TABLES FROM h2", "SELECT n FROM big.numbers")) {
            Meta.Frame first = execute(script);
            assertThat(first.done).isFalse();
            assertThat(first.rows).isEmpty();
        }
    }

    @Test
    void framesCutAtAnySizeHoldEachRowOnce() {
        List<Object> expected =
                LongStream.range(0, 5000).<Object>mapToObj(List::of).toList();
        for (int fetchSize : new int[] {0, 777, 2048, 3000}) {
            assertThat(rows("SELECT n FROM big.numbers WHERE n < 5000 ORDER BY n", fetchSize))
                    .isEqualTo(expected);
        }
    }

    private Meta.Frame execute(String script) {
        return service.apply(new Service.PrepareAndExecuteRequest(connection, statement, script, -1))
                .results
                .get(0)
                .firstFrame;
    }

    private List<Object> rows(String script, int fetchSize) {
        List<Object> rows = new ArrayList<>();
        Meta.Frame frame = execute(script);
        frame.rows.forEach(rows::add);
        while (!frame.done) {
            Service.FetchRequest fetch = new Service.FetchRequest(connection, statement, rows.size(), fetchSize);
            frame = service.apply(fetch).frame;
            if (frame.rows.iterator().hasNext()) {
                assertThat(service.apply(fetch).frame)
                        .as("the frame, asked for again")
                        .isEqualTo(frame);
            }
            assertThat(frame.rows).hasSizeLessThanOrEqualTo(fetchSize == 0 ? Integer.MAX_VALUE : fetchSize);
            frame.rows.forEach(rows::add);
        }
        return rows;
    }
}
