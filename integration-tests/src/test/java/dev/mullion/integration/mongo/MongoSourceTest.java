package dev.mullion.integration.mongo;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.engine.admin.probe.Verdict;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.integration.database.LocalProcess;
import dev.mullion.integration.database.MongoServer;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.database.Tools;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class MongoSourceTest {
    /** The sample of two from each end misses the fifth of nine documents. */
    private static Desk missing(String fifth, Map<String, ?> options) {
        MongoDatabase database = MongoServer.create();
        String usual = "{v: 1, o: {a: 1}, items: [{k: 1}], later: null}, ".repeat(4);
        Desk.insert(database, "t", usual + fifth + ", " + usual);
        Map<String, Object> all = new HashMap<>(options);
        all.put("sample_size", 2);
        return new Desk(MongoServer.config("m", database, all));
    }

    private static Desk at(String url, Map<String, ?> options) {
        return new Desk(SourceConfig.read("m", url, Path.of(""), OptionMap.of(options)));
    }

    @Test
    void readsFieldsThatTheSampleMissed() {
        try (Desk desk = missing("{Rare: 2.5, 'Öl': 1, o: {b: 'x'}, items: [{z: true}], later: {deep: 7}}", Map.of())) {
            assertThat(desk.answer("SELECT SUM(rare), MAX(x.o.B), SUM(later.deep) FROM (SELECT * FROM m.t) x"))
                    .isEqualTo("2.5,x,7");
            assertThat(desk.warnings()).isEmpty();
            assertThat(desk.answer("SELECT SUM(öl) FROM m.t")).isEqualTo("1");
            assertThat(desk.answer("SELECT COUNT(i.z) FROM m.t, UNNEST(items) i"))
                    .isEqualTo("1");
            assertThat(desk.answer("SELECT COUNT(\"rare\") FROM m.t")).isEqualTo("0");
            assertThat(desk.warnings()).singleElement().asString().startsWith("no document of m.t has a field rare");
        }
    }

    @Test
    void reportsAValueThatContradictsTheSample() {
        try (Desk desk = missing("{v: 'n/a', o: {a: 'x'}}", Map.of())) {
            assertThat(desk.answer("SELECT SUM(v) FROM m.t")).startsWith("MISFIT: column v of m.t holds 'n/a'");
            assertThat(desk.answer("SELECT COUNT(*) FROM m.t WHERE v > 2")).startsWith("MISFIT");
            assertThat(desk.answer("SELECT SUM(o.a) FROM m.t")).startsWith("MISFIT: field o.a of m.t holds 'x'");
        }
    }

    @ParameterizedTest
    @EnumSource(Pushdown.class)
    void learnsWhatTheSampleMissedAndTriesAgain(Pushdown setting) {
        Map.of(
                        "SELECT SUM(v) FROM m.t", "10.5",
                        "SELECT * FROM m.t ORDER BY _id OFFSET 4 LIMIT 1", ",2.5,NULL,NULL,NULL,7",
                        "SELECT * FROM m.t WHERE o IS NULL", ",2.5,NULL,NULL,NULL,7",
                        "query { σ o IS NULL (m.t) }", ",2.5,NULL,NULL,NULL,7")
                .forEach((query, end) -> {
                    try (Desk desk = missing("{v: 2.5, rare: 7}", Map.of())) {
                        assertThat(desk.answer(query, setting, new QueryScope()))
                                .as(query)
                                .endsWith(end);
                    }
                });
    }

    @Test
    void waitsOutAnElection() {
        Path mongod = Tools.find("mongod").orElseThrow(() -> Tools.missing("MongoDB", "put mongod on the PATH", false));
        LocalProcess process = new LocalProcess("mongodb");
        int port = LocalProcess.freePort();
        String host = "127.0.0.1:" + port;
        try (MongoClient direct = MongoClients.create("mongodb://" + host + "/?directConnection=true")) {
            MongoDatabase admin = direct.getDatabase("admin");
            process.start(
                    () -> admin.runCommand(BsonDocument.parse("{ping: 1}")).containsKey("ok"),
                    mongod.toString(),
                    "--dbpath=" + process.folder(),
                    "--port=" + port,
                    "--bind_ip=127.0.0.1",
                    "--nounixsocket",
                    "--replSet=one",
                    "--wiredTigerCacheSizeGB=0.25");
            admin.runCommand(
                    BsonDocument.parse("{replSetInitiate: {_id: 'one', members: [{_id: 0, host: '" + host + "'}]}}"));
            try (MongoClient member = MongoClients.create("mongodb://" + host + "/?replicaSet=one");
                    Desk desk = at("mongodb://" + host + "/d?replicaSet=one", Map.of())) {
                Desk.insert(member.getDatabase("d"), "t", "{v: 1}");
                admin.runCommand(BsonDocument.parse("{replSetStepDown: 4, force: true}"));
                assertThat(desk.answer("SELECT v FROM m.t")).isEqualTo("1");
            }
        } finally {
            process.kill();
        }
    }

    @Test
    void declaredTypesWin() {
        Map<String, ?> columns = Map.of("v", "DOUBLE", "o.a", "DOUBLE", "w", "VARCHAR", "later", "JSON");
        try (Desk desk = missing(
                "{v: 2.5, o: {a: 0.5}, w: 12, later: 'x'}",
                Map.of("tables", Map.of("t", Map.of("columns", columns))))) {
            assertThat(desk.answer("SELECT SUM(v), SUM(o.a), MAX(w) FROM m.t")).isEqualTo("10.5,8.5,12");
            assertThat(desk.answer("SELECT later FROM m.t WHERE w = '12'")).isEqualTo("\"x\"");
        }
    }

    @Test
    void readsEveryTypeOfBson() {
        MongoDatabase database = MongoServer.create();
        String values = """
                u: {$uuid: '3b241101-e2bb-4255-8caf-4136c566a962'}, b: {$binary: {base64: 'AQI=', subType: '00'}},
                r: {$regularExpression: {pattern: 'a+', options: 'i'}}, k: {$minKey: 1}, x: {$undefined: true},
                d: {$date: '2026-01-01T00:00:00Z'}, z: {$numberDecimal: '-0.0'}, f: {$numberDouble: '-Infinity'}""";
        Desk.insert(database, "t", "{_id: 1, " + values + ", o: {" + values + "}}");
        try (Desk desk = new Desk(MongoServer.config("m", database, Map.of()))) {
            String row =
                    "3b241101-e2bb-4255-8caf-4136c566a962,0102,/a+/i,{\"$minKey\": 1},NULL,2026-01-01 00:00:00,0,-Infinity";
            assertThat(desk.answer("SELECT u, b, r, k, x, d, z, f FROM m.t WHERE u LIKE '3b%'"))
                    .isEqualTo(row);
            assertThat(desk.answer("SELECT o.u, o.b, o.r, o.k, o.x, o.d, o.z, o.f FROM m.t"))
                    .isEqualTo(row);
        }
    }

    @Test
    void everyClaimHoldsWhenProbed() {
        try (Desk desk = new Desk(MongoServer.config("m", MongoServer.create(), Map.of()))) {
            Map<Feature, Verdict> verdicts =
                    desk.engine().probe(desk.engine().catalog().source("m"));
            assertThat(verdicts.entrySet()).noneMatch(entry -> entry.getValue().status() == Verdict.Status.FAILED);
            assertThat(verdicts.values())
                    .filteredOn(verdict -> verdict.status() == Verdict.Status.VERIFIED)
                    .hasSizeGreaterThan(verdicts.size() * 9 / 10);
        }
    }

    @Test
    void logsInWithOptionsAndNeverShowsThePassword() {
        MongoDatabase database = MongoServer.create();
        Desk.insert(database, "t", "{v: 1}");
        String password = "p@ss:/w +%rd";
        database.runCommand(BsonDocument.parse("{createUser: 'reader', pwd: '" + password + "', roles: ['read']}"));
        String url = "mongodb://" + MongoServer.host() + "/" + database.getName();
        try (Desk right = at(url, Map.of("user", "reader", "password", password));
                Desk wrong = at(url, Map.of("user", "reader", "password", "Hunter22"));
                Desk malformed = at("mongodb://reader:Hunter22/x@" + MongoServer.host(), Map.of())) {
            assertThat(right.answer("SELECT v FROM m." + database.getName() + ".t"))
                    .isEqualTo("1");
            assertThat(wrong.answer("SELECT v FROM m.t"))
                    .startsWith("SOURCE_UNREACHABLE: source m refused the login")
                    .doesNotContain("Hunter22");
            assertThat(malformed.answer("SELECT v FROM m.t"))
                    .startsWith("CONFIG")
                    .doesNotContain("Hunter22");
        }
    }

    @Test
    void aServerThatHangsUpIsUnreachable() throws IOException {
        try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Desk desk = at(
                        "mongodb://a:Hunter22@127.0.0.1:" + mute.getLocalPort() + "/d?serverSelectionTimeoutMS=200",
                        Map.of())) {
            assertThat(desk.answer("SELECT 1 FROM m.t", Pushdown.AUTO, new QueryScope()))
                    .startsWith("SOURCE_UNREACHABLE: source m cannot be reached")
                    .doesNotContain("Hunter22");
        }
    }

    /** The second query searches for a field, which would give up by itself only after a minute. */
    @ParameterizedTest
    @ValueSource(strings = {"SELECT SUM(v) FROM m.endless", "SELECT absent FROM m.endless"})
    @Timeout(50)
    void cancelStopsTheOperation(String query) throws InterruptedException {
        MongoDatabase database = MongoServer.create();
        Desk.insert(database, "t", "{v: 1}");
        BsonDocument fan = BsonDocument.parse("{$set: {v: {$range: [0, 10000]}}}");
        BsonDocument out = BsonDocument.parse("{$unwind: '$v'}");
        database.createView("endless", "t", List.of(fan, out, fan, out, fan, out));
        try (Desk desk = new Desk(MongoServer.config("m", database, Map.of()))) {
            assertThat(desk.answer("SELECT v FROM m.endless LIMIT 1")).isEqualTo("0");
            QueryScope scope = new QueryScope();
            CompletableFuture<String> answer =
                    CompletableFuture.supplyAsync(() -> desk.answer(query, Pushdown.AUTO, scope));
            while (!isRunning("endless") && !answer.isDone()) {
                Thread.sleep(50);
            }
            scope.cancel();
            assertThat(answer.join()).startsWith("CANCELLED");
            while (isRunning("endless")) {
                Thread.sleep(50);
            }
        }
    }

    @Test
    void givesPostgreSqlsRowsAndJoinsThem() {
        MongoDatabase database = MongoServer.create();
        TestDatabase postgres = TestDatabases.create("postgresql");
        List<String> documents = new ArrayList<>();
        List<String> rows = new ArrayList<>();
        for (int id = 0; id < 40; id++) {
            String ticker = id % 3 == 0 ? "b" : "A";
            String at = "2026-01-01T10:%02d:00.125Z".formatted(id);
            String price = id % 7 == 0
                    ? "null"
                    : BigDecimal.valueOf(id * 137L % 1000, 2).toString();
            documents.add("{ticker: '%s', t: {$date: '%s'}, price: %s}"
                    .formatted(ticker, at, id % 7 == 0 ? price : "{$numberDecimal: '" + price + "'}"));
            rows.add("('%s', '%s', %s)".formatted(ticker, at, price));
        }
        Desk.insert(database, "ticks", String.join(",", documents));
        postgres.execute(
                "CREATE TABLE ticks (ticker text, t timestamptz, price numeric(10, 2))",
                "INSERT INTO ticks VALUES " + String.join(",", rows));
        try (Desk desk =
                new Desk(MongoServer.config("m", database, Map.of("numeric_scale", 2)), postgres.config("pg"))) {
            String rolling =
                    "query { π ticker, t, price, a (τ t (ROLLING AVG(price) OVER 3 ROWS SORT t PER ticker AS a (%s.ticks))) }";
            assertThat(desk.answer(rolling.formatted("m")))
                    .isEqualTo(desk.answer(rolling.formatted("pg")))
                    .contains("A,2026-01-01 10:04:00.125000,5.48,3.1966666666666667");
            assertThat(desk.answer("SELECT COUNT(*) FROM m.ticks a JOIN pg.ticks b ON a.t = b.t AND a.price = b.price"))
                    .isEqualTo("34");
        }
    }

    private static boolean isRunning(String view) {
        List<BsonDocument> stages = List.of(
                BsonDocument.parse("{$currentOp: {allUsers: true}}"),
                BsonDocument.parse("{$match: {active: true, 'command.aggregate': '" + view + "'}}"));
        return MongoServer.client().getDatabase("admin").aggregate(stages).first() != null;
    }
}
