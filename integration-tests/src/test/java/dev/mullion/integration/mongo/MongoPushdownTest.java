package dev.mullion.integration.mongo;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Collation;
import com.mongodb.client.model.CollationStrength;
import com.mongodb.client.model.CreateCollectionOptions;
import com.mongodb.client.model.CreateViewOptions;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.integration.database.MongoServer;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Source {@code m} reports misfits, {@code lax} reads them as NULL, and {@code off} has sorting disabled. */
class MongoPushdownTest {
    private static MongoDatabase database;
    private static Desk desk;

    @BeforeAll
    static void fill() {
        database = MongoServer.create();
        Desk.insert(database, "t", """
                {id: 1, s: 'p', n: {$numberLong: '9223372036854775807'}, d: {$numberDecimal: '0.10'}, f: 1.5, b: true,
                 at: {$date: '2026-01-01T10:00:00.001Z'}, o: {city: 'Oslo', n: 1}},
                {id: 2, s: null, n: {$numberLong: '9223372036854775807'}, d: {$numberDecimal: '0.20'}, f: {$numberDouble: 'NaN'},
                 b: false, at: {$date: '2026-01-01T10:07:00Z'}, o: {}},
                {id: 3, n: 2, d: 3, f: -2},
                {id: 4, s: '$id', n: null, d: {$numberDecimal: '-2.675'}, f: {$numberDecimal: '0.1'}, at: {$date: '1969-12-31T23:59:59Z'}},
                {id: 5, s: 'P.*', n: -1, f: null, b: true, o: {city: 'Rome', n: 2}}""");
        Desk.insert(
                database,
                "mixed",
                "{id: 1, v: 1, s: 'a'}, {id: 2, v: 'two', s: ['a']}, {id: 3, v: 3, s: 'b'}, {id: 4, v: [3], s: 'a'}, {id: 5, v: 5}");
        Desk.insert(database, "ids", """
                {_id: {$oid: '0123456789abcdef01234567'}, id: 1}, {_id: '0123456789abcdef01234567', id: 2},
                {_id: {$oid: 'f123456789abcdef01234567'}, id: 3}, {_id: 'a', id: 4}""");
        Desk.insert(
                database,
                "names",
                "{id: 1, 'a.b': 1, a: {b: 2, '$c': 'x'}, '$p': 3, 'c0': 4}, {id: 2, 'a.b': 2, a: {b: 1}, '$p': 1}");
        Desk.insert(
                database,
                "halves",
                "{v: {$numberDecimal: '0.125'}}, {v: {$numberDecimal: '-0.125'}}, {v: 0.135}, {v: {$numberDecimal: 'NaN'}}, {v: 100}");
        Desk.insert(database, "wide", "{v: {$numberDecimal: '1234567890123456789012345678.123456'}}, {v: 1}");
        Collation caseless = Collation.builder()
                .locale("en")
                .collationStrength(CollationStrength.SECONDARY)
                .build();
        database.createCollection("folded", new CreateCollectionOptions().collation(caseless));
        Desk.insert(database, "folded", "{id: 1, s: 'a'}, {id: 2, s: 'A'}, {id: 3, s: 'B'}");
        database.createView("seen", "folded", List.of(), new CreateViewOptions().collation(caseless));
        database.getCollection("big", BsonDocument.class)
                .insertMany(IntStream.range(0, 5000)
                        .mapToObj(id -> BsonDocument.parse(
                                "{id: %1$d, s: 'k%1$d', f: %1$d.5, d: {$numberDecimal: '%1$d.25'}, o: {n: %1$d}, at: {$date: %1$d}}"
                                        .formatted(id)))
                        .toList());
        Stream.of("id", "s", "f", "d", "o.n", "at")
                .forEach(field -> database.getCollection("big").createIndex(new BsonDocument(field, new BsonInt32(1))));
        Map<String, ?> tables = Map.of("halves", Map.of("columns", Map.of("v", "DECIMAL(4, 2)")));
        desk = new Desk(
                MongoServer.config("m", database, Map.of()),
                MongoServer.config("lax", database, Map.of("on_misfit", "as_null", "tables", tables)),
                MongoServer.config("off", database, Map.of("disable", "clause.sort", "windows", true)));
    }

    @AfterAll
    static void close() {
        if (desk != null) {
            desk.close();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            SELECT id FROM m.t WHERE s <> 'p' ORDER BY id => 4; 5
            SELECT id FROM m.t WHERE NOT (s = 'p' OR b) ORDER BY id => ``
            SELECT id FROM m.t WHERE NOT (s = 'p' AND b) ORDER BY id => 2; 4; 5
            SELECT id FROM m.t WHERE s NOT IN ('p', NULL) => ``
            SELECT id FROM m.t WHERE s IS DISTINCT FROM 'p' ORDER BY id => 2; 3; 4; 5
            SELECT id FROM m.t WHERE n < 3 ORDER BY id => 3; 5
            SELECT s = 'p', s IN ('p', NULL), b AND n > 0, b OR n > 0 FROM m.t ORDER BY id => true,true,true,true; NULL,NULL,false,true; NULL,NULL,NULL,true; false,NULL,NULL,NULL; false,NULL,false,true
            SELECT id, '$s' FROM m.t WHERE s = '$id' => 4,$s
            SELECT id FROM m.t WHERE s IN ('$id', '{"$ne": 1}') => 4
            SELECT id FROM m.t WHERE s LIKE 'P.%' OR s LIKE '$%d' OR s LIKE '.' ORDER BY id => 4; 5
            SELECT id FROM m.t ORDER BY s DESC, id => 1; 5; 4; 2; 3
            SELECT id FROM m.t ORDER BY s DESC NULLS FIRST, id LIMIT 2 OFFSET 1 => 3; 1
            SELECT id FROM m.t WHERE f > 1 ORDER BY f => 1; 2
            SELECT id FROM m.t WHERE f = 0.1 => 4
            SELECT MIN(f), MAX(f), COUNT(f), COUNT(o) FROM m.t => -2.0,NaN,4,3
            SELECT SUM(n) FROM m.t => 18446744073709551615
            SELECT SUM(d), AVG(d), MIN(d) FROM m.t => 0.625,0.15625,-2.675
            SELECT AVG(-1 * id) FROM m.t WHERE id IN (1, 2, 5) => -2.6666666666666667
            SELECT COUNT(*), SUM(n), AVG(d), MAX(s) FROM m.t WHERE id > 9 => 0,NULL,NULL,NULL
            SELECT s, COUNT(*), SUM(n) FROM m.t GROUP BY s HAVING COUNT(*) > 1 OR SUM(n) IS NULL ORDER BY s => $id,1,NULL; NULL,2,9223372036854775809
            SELECT id FROM m.t WHERE d = 0.1 OR d IN (3, 7) ORDER BY id => 1; 3
            SELECT id FROM m.t WHERE id > 3.5 ORDER BY id => 4; 5
            SELECT id FROM m.t WHERE at >= TIMESTAMP '2026-01-01 10:00:00.001001' => 2
            SELECT id FROM m.t WHERE at < TIMESTAMP '2026-01-01 10:00:00.001001' ORDER BY at => 4; 1
            SELECT time_bucket(INTERVAL '5 minutes', at) k, COUNT(*) FROM m.t GROUP BY k ORDER BY k => 1969-12-31 23:55:00,1; 2026-01-01 10:00:00,1; 2026-01-01 10:05:00,1; NULL,2
            SELECT date_trunc('week', at), EXTRACT(YEAR FROM at) FROM m.t WHERE id IN (1, 3, 4) ORDER BY id => 2025-12-29 00:00:00,2026; NULL,NULL; 1969-12-29 00:00:00,1969
            SELECT o.city, SUM(o.n) FROM m.t WHERE o.n > 0 GROUP BY o.city ORDER BY 1 => Oslo,1; Rome,2
            SELECT id FROM m.ids WHERE _id = '0123456789abcdef01234567' ORDER BY id => 1; 2
            SELECT id FROM m.ids WHERE _id = '0123456789ABCDEF01234567' => ``
            SELECT id FROM m.ids WHERE _id > '1' ORDER BY _id => 4; 3
            SELECT id FROM m.ids WHERE _id LIKE 'f1%' => 3
            SELECT COUNT(*) FROM (SELECT DISTINCT _id FROM m.ids) => 3
            SELECT "a.b", a.b, "$p", a."$c", c0 FROM m.names WHERE "a.b" = 1 AND "$p" > 2 ORDER BY "$p" => 1,2,3,x,4
            SELECT MAX(v) FROM m.wide WHERE v > 1 => 1234567890123456789012345678.123456
            SELECT k * -1, length(e), e LIKE 'a%' FROM (SELECT 0 k, CAST(NULL AS VARCHAR) e FROM m.t WHERE id = 1) => 0,NULL,NULL
            SELECT CASE WHEN id > 9 THEN k + 1 END FROM (SELECT id, 2147483647 k FROM m.t WHERE id = 1) => NULL
            SELECT id FROM m.folded WHERE s = 'a' => 1
            SELECT s, COUNT(*) FROM m.folded GROUP BY s ORDER BY s => A,1; B,1; a,1
            SELECT id FROM m.seen WHERE id > 2 => 3
            SELECT id FROM lax.mixed WHERE v IS NULL ORDER BY id => 2; 4
            SELECT id FROM lax.mixed WHERE v = 3 => 3
            SELECT id FROM lax.mixed WHERE s = 'a' ORDER BY id => 1; 4
            SELECT SUM(v), COUNT(v), MAX(v) FROM lax.mixed => 9,3,5
            SELECT v FROM lax.halves ORDER BY v => -0.13; 0.13; 0.14; NULL; NULL
            SELECT SUM(v) FROM lax.halves WHERE v >= 0.13 => 0.27
            """)
    void isPushedWhole(String query, String rows) {
        assertThat(desk.answer(query)).isEqualTo(rows);
        assertThat(desk.kept(query)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            SELECT id FROM m.seen WHERE s = 'a' => 1 => its own collation
            SELECT id FROM m.t WHERE upper(s) = 'P' => 1 => only ASCII
            SELECT SUM(v) FROM m.wide => 1234567890123456789012345679.123456 => 34 digits
            SELECT COUNT(DISTINCT n) FROM m.t => 3 => cannot spill
            SELECT id FROM lax.t WHERE o.city = 'Oslo' => 1 => nested values are read in the engine
            SELECT id FROM off.folded ORDER BY id DESC => 3; 2; 1 => disable: [clause.sort]
            SELECT MAX(id) OVER () FROM off.folded => 3; 3; 3 => always run in the engine
            SELECT COUNT(*) FROM m.t a JOIN m.folded b ON a.id = b.id => 3 => join
            """)
    void staysInTheEngine(String query, String rows, String reason) {
        assertThat(desk.answer(query)).isEqualTo(rows);
        assertThat(desk.kept(query)).anyMatch(each -> each.contains(reason));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            SELECT v FROM m.mixed
            SELECT SUM(v) FROM m.mixed
            SELECT id FROM m.mixed WHERE v > 4
            SELECT id FROM m.mixed WHERE v IS NULL
            SELECT id FROM m.mixed ORDER BY v LIMIT 1
            """)
    void aStrayTypeIsAMisfit(String query) {
        assertThat(desk.answer(query))
                .isEqualTo(
                        "MISFIT: column v of m.mixed holds 'two', which is not BIGINT; on_misfit: as_null reads such values as NULL");
    }

    @Test
    void anArrayDoesNotMatchAsItsElement() {
        assertThat(desk.answer("SELECT id FROM m.mixed WHERE s = 'a'", Pushdown.ALWAYS, new QueryScope()))
                .startsWith("MISFIT: column s");
    }

    @Test
    void anOverflowIsAnError() {
        String query = "SELECT n + 1 FROM m.t";
        assertThat(desk.kept(query)).isEmpty();
        assertThat(Pushdown.values())
                .allMatch(
                        setting -> desk.answer(query, setting, new QueryScope()).startsWith("OVERFLOW"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            id = 7
            id BETWEEN 100 AND 105
            id IN (1, 2) OR s = 'k9'
            id IS NULL
            s >= 'k998'
            s LIKE 'k499%'
            f > 4995
            d = 7.25
            o.n < 3
            at < TIMESTAMP '1970-01-01 00:00:00.005'
            _id = '0123456789abcdef01234567'
            """)
    void aFilterUsesAnIndex(String condition) {
        String query = "SELECT id FROM m.big WHERE " + condition;
        BsonDocument aggregate =
                BsonDocument.parse("{aggregate: 'big', cursor: {}, pipeline: " + desk.pipeline(query) + "}");
        BsonDocument explained = database.runCommand(
                new BsonDocument("explain", aggregate).append("verbosity", new BsonString("executionStats")),
                BsonDocument.class);
        Matcher examined = Pattern.compile("\"totalDocsExamined\": (\\d+)").matcher(explained.toJson());
        assertThat(examined.find()).isTrue();
        assertThat(Integer.parseInt(examined.group(1))).isLessThan(20);
        assertThat(desk.answer(query + " ORDER BY id")).doesNotContain(":");
    }

    @Test
    void aFilterOnAPartitionKeyReachesTheMatch() {
        String query = "query { π r (σ s = 'k7' (ROLLING SUM(id) OVER 2 ROWS SORT id PER s AS r (m.big))) }";
        assertThat(desk.answer(query)).isEqualTo("7");
        assertThat(desk.plan(query).get("rules").toString()).contains("WINDOW-001");
        assertThat(desk.pipeline(query)).startsWith("[{\"$match\": {\"$or\": [{\"s\": {\"$eq\": \"k7\"}}");
        assertThat(desk.kept(query)).anyMatch(reason -> reason.contains("always run in the engine"));
    }
}
