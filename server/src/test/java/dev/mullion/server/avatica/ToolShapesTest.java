package dev.mullion.server.avatica;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.mullion.server.endpoint.TestServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** SQL in the shapes that BI tools generate, each over three databases. In a case, {@code @} is the schema. */
class ToolShapesTest {
    private static final List<String> SCHEMAS = List.of("\"duck\".\"main\"", "\"lite\".\"main\"", "\"h2\".\"PUBLIC\"");

    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = new TestServer(folder);
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    static Stream<Arguments> shapes() throws IOException {
        String cases = Resources.toString(ToolShapesTest.class.getResource("tools.cases"), StandardCharsets.UTF_8);
        return Pattern.compile("(?ms)^# ([^\n]*)\n(.*?)\n----\n(.*?)(?=^# |\\z)")
                .matcher(cases)
                .results()
                .map(found -> Arguments.of(
                        found.group(1),
                        found.group(2),
                        found.group(3).strip().lines().toList()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("shapes")
    void givesItsRows(String title, String query, List<String> expected) throws SQLException {
        try (Connection connection = server.connect("protobuf");
                Statement statement = connection.createStatement()) {
            for (String schema : SCHEMAS) {
                assertThat(TestServer.lines(statement.executeQuery(query.replace("@", schema))))
                        .as("%s, on %s", title, schema)
                        .isEqualTo(expected);
            }
        }
    }
}
