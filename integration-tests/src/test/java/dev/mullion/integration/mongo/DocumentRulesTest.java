package dev.mullion.integration.mongo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.mongodb.client.MongoDatabase;
import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.integration.database.MongoServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules for documents, from a collection and from a JSON file, under each pushdown setting. */
class DocumentRulesTest {
    private static final String ORDERS = """
            {"id": 1, "who": {"name": "Ann", "at": {"zip": 10}, "tags": ["x", "y"]}, "items": [{"k": "a", "n": 2}, {"k": "b", "n": 3}]},
            {"id": 2, "who": {"name": "Bo"}, "items": [], "m": [[1, 2], [3]]},
            {"id": 3, "items": [{"k": "a", "n": 5}, null], "note": "n"}""";
    private static final String STRAYS = """
            {"id": 1, "o": {"n": 1}, "a": [1, 2]}, {"id": 2, "o": {"n": "two"}, "a": [3, "four"]}, {"id": 3, "o": {"n": 3}, "p": {"q": 1}},
            {"id": 4, "p": {"q": 2}}, {"id": 5, "p": "flat"}""";
    private static final Map<String, Desk> DESKS = new HashMap<>();

    @TempDir
    static Path folder;

    @AfterAll
    static void close() {
        DESKS.values().forEach(Desk::close);
        DESKS.clear();
    }

    /** Source {@code d} reports misfits, and {@code lax} reads them as NULL. */
    private static Desk desk(String medium) {
        return DESKS.computeIfAbsent(medium, _medium -> {
            Map<String, String> tables = new HashMap<>(Map.of("orders", ORDERS, "strays", STRAYS));
            for (JsonNode each : cases()) {
                String array = each.get("documents").toString();
                tables.put(table(each), array.substring(1, array.length() - 1));
            }
            Map<String, ?> lax = Map.of("on_misfit", "as_null");
            if (medium.equals("mongodb")) {
                MongoDatabase database = MongoServer.create();
                tables.forEach((name, documents) -> Desk.insert(database, name, documents));
                return new Desk(MongoServer.config("d", database, Map.of()), MongoServer.config("lax", database, lax));
            }
            tables.forEach(DocumentRulesTest::write);
            return new Desk(
                    SourceConfig.of("d", folder.toString()),
                    SourceConfig.read("lax", folder.toString(), folder, OptionMap.of(lax)));
        });
    }

    private static void write(String table, String documents) {
        try {
            Files.writeString(folder.resolve(table + ".json"), "[" + documents + "]");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static JsonNode cases() {
        try {
            return new ObjectMapper()
                    .readTree(DocumentRulesTest.class.getResourceAsStream("documents.json"))
                    .get("cases");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String table(JsonNode each) {
        return each.get("id").asText().replace('-', '_');
    }

    @TestFactory
    Stream<DynamicTest> storedCases() {
        return Stream.of("mongodb", "file")
                .flatMap(medium -> cases().valueStream()
                        .filter(each -> each.path("only").asText(medium).equals(medium))
                        .map(each -> DynamicTest.dynamicTest(medium + " " + table(each), () -> {
                            String rows = each.get("expect")
                                    .valueStream()
                                    .map(row -> row.valueStream()
                                            .map(cell -> cell.asText("NULL"))
                                            .collect(Collectors.joining(",")))
                                    .collect(Collectors.joining("; "));
                            assertThat(desk(medium)
                                            .answer(each.get("query").asText().replace("{t}", "d." + table(each))))
                                    .isEqualTo(rows);
                        })));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            SELECT WHO.Name, orders.who.at.zip + 1, d.orders.who.at FROM d.orders ORDER BY id => Ann,11,{"zip":10}; Bo,NULL,NULL; NULL,NULL,NULL
            WITH w AS (SELECT who.at AS a FROM d.orders GROUP BY who.at) SELECT SUM(w.a.zip) FROM w => 10
            SELECT SUM(u.who.at.zip) FROM (SELECT who FROM d.orders UNION ALL SELECT who FROM d.orders) u => 20
            SELECT id FROM d.orders o WHERE EXISTS (SELECT 1 FROM d.strays WHERE id * 10 = o.who.at.zip) => 1
            query { π who.name (σ who.at.zip > 5 (d.orders)) } => Ann
            SELECT i.k, SUM(i.n) FROM d.orders, UNNEST(items) AS i GROUP BY i.k ORDER BY 1 => a,7; b,3; NULL,NULL
            SELECT id, u.e.k, p FROM d.orders o CROSS JOIN UNNEST(o.items) WITH ORDINALITY u (e, p) ORDER BY id, p => 1,a,1; 1,b,2; 3,a,1; 3,NULL,2
            SELECT id, t, p FROM d.orders LEFT JOIN UNNEST(who.tags) WITH ORDINALITY u (t, p) ON TRUE ORDER BY id, p => 1,x,1; 1,y,2; 2,NULL,NULL; 3,NULL,NULL
            SELECT id, i.n FROM d.orders JOIN UNNEST(items) i ON i.n > 2 ORDER BY id => 1,3; 3,5
            SELECT SUM(b) FROM d.orders, UNNEST(m) a, UNNEST(a) b => 6
            SELECT (SELECT SUM(i.n) FROM UNNEST(o.items) i) FROM d.orders o ORDER BY id => 5; NULL; 5
            SELECT id, x FROM d.orders, UNNEST(note) x => 3,n
            query { π id, items.n, p (τ id, p (μ items WITH ORDINALITY p (d.orders))) } => 1,2,1; 1,3,2; 3,5,1; 3,NULL,2
            query { π id, tags (τ tags (μ who.tags (d.orders))) } => 1,x; 1,y
            query { π note (τ id (WINDOW ROW_NUMBER() SORT id DESC AS note (d.orders))) } => 3; 2; 1
            SELECT j.a.b, j.A, e.k FROM (SELECT CAST('{"a": {"b": 1}, "c": [{"k": "x"}]}' AS JSON) j) t, UNNEST(t.j.c) e => 1,NULL,x
            SELECT SUM(o.n), SUM(p.q) FROM lax.strays => 4,3
            SELECT SUM(x) FROM lax.strays, UNNEST(a) x => 6
            SELECT SUM(o.n) FROM d.strays => MISFIT: field o.n of d.strays holds 'two', which is not BIGINT; on_misfit: as_null reads such values as NULL
            SELECT SUM(p.q) FROM d.strays => MISFIT: field p.q of d.strays lies in 'flat', which is not an object; on_misfit: as_null reads such values as NULL
            SELECT SUM(x) FROM d.strays, UNNEST(a) x => MISFIT: field a of d.strays holds 'four', which is not BIGINT; on_misfit: as_null reads such values as NULL
            SELECT items.k FROM d.orders => TYPE_MISMATCH: items is an array, so it has no field k; UNNEST it, or take one element with [1]
            SELECT id.k FROM d.orders => TYPE_MISMATCH: id is BIGINT, so it has no field k; if it holds objects too, declare it as JSON under columns
            SELECT note FROM (SELECT id FROM d.orders) => UNKNOWN_COLUMN: unknown column note; the columns are id
            SELECT id, i.n FROM d.orders LEFT JOIN UNNEST(items) i ON i.n > 2 ORDER BY id => 1,3; 2,NULL; 3,5
            """)
    void nestedData(String query, String answer) {
        assertThat(desk("mongodb").answer(query)).isEqualTo(answer);
        assertThat(desk("file").answer(query)).isEqualTo(answer);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            SELECT COUNT(*) FROM d.orders WHERE withheld IS NULL => 3 => field withheld, so it reads as NULL
            SELECT SUM(o.withdrawn), MAX(o.withdrawn.x) FROM d.orders o => NULL,NULL => field withdrawn, so it reads as NULL
            SELECT COUNT(who.nmes) FROM d.orders => 0 => field who.nmes, so it reads as NULL; did you mean name?
            SELECT COUNT(*) FROM d.orders, UNNEST(withdrawn) g => 0 => field withdrawn, so it reads as NULL
            query { π s (ROLLING SUM(withdrawn) OVER 2 ROWS SORT id PER withdrawn AS s (d.orders)) } => NULL; NULL; NULL => field withdrawn, so it reads as NULL
            """)
    void anAbsentFieldIsNullWithAWarning(String query, String answer, String warning) {
        for (String medium : List.of("mongodb", "file")) {
            assertThat(desk(medium).answer(query)).isEqualTo(answer);
            assertThat(desk(medium).warnings()).containsExactly("no document of d.orders has a " + warning);
        }
    }

    @ParameterizedTest
    @CsvSource({"noet, note", "notes, note", "who.nme, name", "\"Note\", note"})
    void oneThatIsASlipFromARealOneIsAnError(String typed, String meant) {
        for (String medium : List.of("mongodb", "file")) {
            assertThat(desk(medium).answer("SELECT " + typed + " FROM d.orders"))
                    .startsWith("UNKNOWN_COLUMN")
                    .contains("did you mean " + meant + "?", "columns");
        }
    }
}
