package dev.mullion.integration.cases;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Streams;
import com.mongodb.client.MongoDatabase;
import dev.mullion.integration.database.MongoServer;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.serving.Served;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.avatica.AvaticaClientRuntimeException;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Small inputs that once gave a wrong answer with no error, each run through the driver under all three pushdown
 * settings. The files' own text says what a case holds.
 */
class CasesTest {
    @TempDir
    Path folder;

    static Stream<Named<JsonNode>> cases() throws IOException {
        List<Named<JsonNode>> cases = new ArrayList<>();
        for (String file : List.of("silent.json", "types.json")) {
            try (InputStream json = CasesTest.class.getResourceAsStream(file)) {
                new ObjectMapper()
                        .readTree(json)
                        .get("cases")
                        .forEach(each -> cases.add(Named.of(each.get("id").asText(), each)));
            }
        }
        return cases.stream();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void holds(JsonNode example) throws Exception {
        String kind = example.get("source").asText();
        TestDatabase db = kind.equals("file") || kind.equals("mongodb") ? null : TestDatabases.create(kind);
        String location = db != null
                ? "url: '" + db.url() + "'"
                : kind.equals("file") ? "path: '" + files(example) + "'" : "url: '" + documents(example) + "'";
        texts(example, "sql").forEach(sql -> db.execute(sql));
        String options = example.has("options") ? ", " + example.get("options").asText() : "";
        try (Served server = new Served(folder, "sources: {s: {" + location + options + "}}");
                Connection client = server.connect()) {
            for (String statement : texts(example, "before")) {
                client.createStatement().execute(statement);
            }
            texts(example, "then_sql").forEach(sql -> db.execute(sql));
            for (String statement : texts(example, "after")) {
                client.createStatement().execute(statement);
            }
            for (String pushdown : List.of("auto", "always", "never")) {
                check(
                        client,
                        "SET pushdown = '" + pushdown + "'; "
                                + example.get("query").asText(),
                        example);
            }
        }
    }

    private static void check(Connection client, String query, JsonNode example) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (ResultSet result = client.createStatement().executeQuery(query)) {
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(byValue(result.getString(column)));
                }
                rows.add(row);
            }
        } catch (SQLException | AvaticaClientRuntimeException refusal) {
            if (!example.has("or_error_names")) {
                throw refusal;
            }
            assertThat(refusal.getMessage().replaceFirst("(?s).*Remote driver error: ", ""))
                    .contains(example.get("or_error_names").asText());
            return;
        }
        assertThat(rows)
                .as(query)
                .isEqualTo(Streams.stream(example.get("expect"))
                        .map(row -> Streams.stream(row)
                                .map(value -> byValue(value.textValue()))
                                .toList())
                        .toList());
    }

    private static String byValue(String text) {
        return text != null && text.matches("-?\\d+(\\.\\d+)?(E-?\\d+)?")
                ? new BigDecimal(text).stripTrailingZeros().toPlainString()
                : text;
    }

    private Path files(JsonNode example) throws IOException, SQLException {
        Path data = Files.createDirectories(folder.resolve("data"));
        JsonNode file = example.get("file");
        if (file != null) {
            Files.writeString(
                    inFolder(data, file.get("name").asText()),
                    file.get("text").asText(),
                    Charset.forName(file.path("encoding").asText("UTF-8")));
        }
        for (String copy : texts(example, "copy")) {
            String name = copy.replaceFirst("(?s).* TO '([^']+)'.*", "$1");
            try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
                duck.createStatement()
                        .execute(copy.replace(name, inFolder(data, name).toString()));
            }
        }
        return data;
    }

    private static Path inFolder(Path data, String name) throws IOException {
        Files.createDirectories(data.resolve(name).getParent());
        return data.resolve(name);
    }

    private static String documents(JsonNode example) {
        MongoDatabase database = MongoServer.create();
        for (JsonNode each : example.get("documents")) {
            database.getCollection("t", BsonDocument.class)
                    .insertMany(Stream.generate(() ->
                                    BsonDocument.parse(each.get("document").toString()))
                            .limit(each.get("times").asInt())
                            .toList());
        }
        return MongoServer.config("s", database, Map.of()).location();
    }

    private static List<String> texts(JsonNode example, String key) {
        return Streams.stream(example.path(key)).map(JsonNode::asText).toList();
    }
}
