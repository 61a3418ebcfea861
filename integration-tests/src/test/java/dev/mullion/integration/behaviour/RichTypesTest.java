package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoDatabase;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.integration.database.MongoServer;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.serving.Served;
import dev.mullion.integration.serving.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The types that mean more than their text, from real sources and through all that stores or passes on a value. */
class RichTypesTest {
    private static final String KEY = "0a1b2c3d-0000-4000-8000-00000000abcd";

    private static TestDatabase postgres() {
        TestDatabase database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE EXTENSION citext",
                "CREATE TYPE level AS ENUM ('low', 'medium', 'high')",
                "CREATE DOMAIN graded AS level",
                "CREATE TYPE item AS (qty int, \"unitPrice\" numeric(6, 2), at level)",
                "CREATE TABLE t (id int, ts timestamp, u uuid, ip inet, v level, g graded, mail citext, d interval, ns int[], grid int[][], xs numeric[], l item, ls item[], j jsonb, p point)",
                """
        INSERT INTO t VALUES
        (1, '2020-01-01', '%s', '10.0.0.9', 'high', 'high', 'Ana', '1 mon', '{9,10}', '{{1,2},{3,4}}', '{0.000000000000000001}',
          (9, 1.5, 'high'), ARRAY[(9, 1.5, 'low')::item, (10, 2, 'medium')::item], '9', '(1,2)'),
        (2, '2020-01-01', NULL, '10.0.0.10', 'medium', 'low', 'ANA', '2 days', '{100}', NULL, '{5}', (10, 2, 'low'), '{}', '10', '(1,2)')""".formatted(KEY));
        return database;
    }

    @Test
    void postgreSqlsTypesKeepTheirMeaning() {
        try (Federation federation = new Federation(postgres().config("db"))) {
            federation.pushes(
                    "SELECT MAX(ip), MAX(v), MAX(d), SUM(d), COUNT(DISTINCT mail), MIN(g) FROM db.t",
                    "10.0.0.10 high 1 mon 1 mon 2 days 1 low");
            federation.pushes(
                    "SELECT id FROM db.t WHERE g > 'low' AND 10 = ANY(ns) AND ns && '{9,1}' AND ip << '10.0.0.0/8'",
                    "1");
            federation.answers(
                    "SELECT AVG(d), MAX(l.qty), MAX(l.unitprice), MAX(l.at), MAX(j), MAX(ns), MIN(xs[1]) FROM db.t",
                    "16 days 10 2 high 10 [100] 0.000000000000000001");
            federation.answers("SELECT SUM(e.qty * e.unitPrice), MAX(e.at) FROM db.t, UNNEST(ls) x (e)", "33.5 medium");
            federation.answers(
                    "SELECT grid[2][1], 4 = ANY(grid), ns -> 0, ns[1:1], ts + d, l FROM db.t WHERE id = 1",
                    "3 true 9 [9] 2020-02-01 00:00:00 {\"qty\":9,\"unitPrice\":1.50,\"at\":\"high\"}");
            federation.answers(
                    "SELECT p, COUNT(*), MAX(CAST(p AS VARCHAR)) FROM db.t WHERE p = '(1,2)' GROUP BY p",
                    "(1,2) 2 (1,2)");
            federation.fails("SELECT id FROM db.t ORDER BY p", ErrorCode.TYPE_MISMATCH, "CAST");
            federation.fails("SELECT id FROM db.t WHERE v = 'hgih'", ErrorCode.INVALID_VALUE, "hgih");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void theyJoinToAnotherSourcesOwnTypesAndToText(String name) {
        TestDatabase other = TestDatabases.create(name);
        other.createTable(
                "o",
                "n INT, spelled VARCHAR(40), packed BINARY(16), v ENUM('high', 'medium'), mail VARCHAR(9), ip VARCHAR(20), took TIME, ok TINYINT(1)",
                "(7, '%s', UNHEX('%s'), 'high', 'aNa', '10.0.0.9/32', '100:00:00', 1), (8, NULL, NULL, 'medium', 'bo', NULL, '-01:00:00', 0)"
                        .formatted(KEY.toUpperCase(Locale.ROOT), KEY.replace("-", "")));
        try (Federation federation = new Federation(
                postgres().config("db"),
                other.config(
                        "my",
                        Map.of(
                                "tables",
                                Map.of("o", Map.of("columns", Map.of("packed", "UUID", "took", "INTERVAL"))))))) {
            for (String on : List.of(
                    "t.u = o.spelled",
                    "t.u = o.packed",
                    "t.ip = o.ip",
                    "t.v = o.v AND o.ok = TRUE",
                    "t.mail = o.mail AND t.d > o.took")) {
                federation.answers("SELECT t.id, o.n FROM db.t JOIN my.o ON " + on, "1 7");
            }
            federation.answers("SELECT MAX(v), SUM(took), COUNT(*) FILTER (WHERE ok) FROM my.o", "medium 99:00:00 1");
        }
    }

    @Test
    void theyLastThroughViewsRollupsAndTables(@TempDir Path folder) throws Exception {
        TestDatabase database = postgres();
        try (Served server = new Served(
                        folder,
                        "sources: {db: {url: '" + database.url()
                                + "', writable: true, tables: {t: {change_time: ts}}}}");
                Connection client = server.connect()) {
            String kept =
                    "SELECT date_trunc('day', ts) AS day, id, MAX(v) AS v, MAX(ns) AS ns, MAX(l) AS l, SUM(d) AS d, MAX(ip) AS ip FROM %s GROUP BY 1, 2";
            for (String statement : List.of(
                    "CREATE VIEW seen AS " + kept.formatted("db.t"),
                    "CREATE ROLLUP daily AS " + kept.formatted("db.t"))) {
                client.createStatement().execute(statement);
            }
            for (String table : List.of("views.seen", "rollups.daily", "rollups.daily_live")) {
                assertThat(Sql.rows(client, "SELECT MAX(v), MAX(ns[1]), MAX(l.qty), MAX(d), MAX(ip) FROM " + table))
                        .containsExactly("high 100 10 1 mon 10.0.0.10");
            }
            database.execute("ALTER TYPE level ADD VALUE 'top'", "UPDATE t SET v = 'top' WHERE id = 2");
            assertThat(Sql.rows(client, "SELECT MAX(v) FROM db.t")).containsExactly("top");
            client.createStatement().execute("REFRESH ROLLUP daily");
            assertThat(Sql.rows(client, "SELECT MAX(v) FROM rollups.daily")).containsExactly("top");
        }
    }

    @Test
    void whatWasStoredAsTextTakesItsTypeAndKeepsItsFrozenBuckets(@TempDir Path folder) throws Exception {
        TestDatabase database = postgres();
        database.execute(
                "CREATE VIEW w AS SELECT id, ts, v::text, ip::text, l::text, d::text, to_json(ns) AS ns FROM t");
        String config = "data_dir: '" + folder.resolve("data") + "'\nsources: {db: {url: '" + database.url() + "'}}";
        try (Served server = new Served(folder, config);
                Connection client = server.connect()) {
            Sql.rows(
                    client,
                    "CREATE ROLLUP old WITH (freeze_after = '1 day') AS SELECT date_trunc('day', ts) AS day, v, ip, l, d, ns, COUNT(*) AS n FROM db.w GROUP BY 1, 2, 3, 4, 5, 6");
        }
        database.execute("DROP VIEW w", "CREATE VIEW w AS SELECT id, ts, v, ip, l, d, ns FROM t", "DELETE FROM t");
        try (Served server = new Served(folder, config);
                Connection client = server.connect()) {
            assertThat(Sql.rows(client, "SELECT MAX(v), MAX(ip) FROM rollups.old"))
                    .containsExactly("medium 10.0.0.9/32");
            String typed = "SELECT MAX(v), MAX(ip), MAX(l.qty), MAX(d), MAX(ns[1]) FROM rollups.old";
            assertThat(Sql.rows(client, "SELECT MAX(v) FROM rollups.old_live")).containsExactly("high");
            Sql.rows(client, "REFRESH ROLLUP old");
            assertThat(Sql.rows(client, typed)).containsExactly("high 10.0.0.10 10 1 mon 100");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"error", "as_null"})
    void aGuessedTypeIsWidenedForAValueThatTheSampleMissed(String onMisfit) {
        MongoDatabase database = MongoServer.create();
        List<String> documents = new ArrayList<>(Collections.nCopies(
                21,
                "{n: 1, title: 'Emma', x: {$numberDecimal: '1.5'}, o: {n: 1, later: null}, u: {$uuid: '" + KEY
                        + "'}}"));
        documents.set(
                10, "{n: 2.5, title: 1984, x: {$numberDecimal: '1E-18'}, o: {n: {$numberDecimal: '0.25'}, later: 10}}");
        documents.set(11, "{n: 1, o: {later: 9}}");
        database.getCollection("t", BsonDocument.class)
                .insertMany(documents.stream().map(BsonDocument::parse).toList());
        for (String pushdown : Federation.PUSHDOWNS) {
            try (Federation federation = new Federation(
                    MongoServer.config("m", database, Map.of("sample_size", 3, "on_misfit", onMisfit)))) {
                assertThat(federation.rows(pushdown, "SELECT COUNT(*) FROM m.t WHERE title = '1984'"))
                        .isEqualTo("1");
                assertThat(federation.rows(pushdown, "SELECT SUM(n), SUM(x), SUM(o.n), MAX(o.later) FROM m.t"))
                        .isEqualTo("22.5 28.500000000000000001 19.25 10");
                assertThat(federation.rows(
                                pushdown, "SELECT COUNT(*) FROM m.t WHERE u = '" + KEY.toUpperCase(Locale.ROOT) + "'"))
                        .isEqualTo("19");
            }
        }
    }

    @Test
    void valuesThatSpanTooManyDigitsAreRefusedByName() {
        TestDatabase database = TestDatabases.create("postgresql");
        database.createTable("t", "x NUMERIC, y DECIMAL(30, 0)", "(1e30, 1), (1e-30, 3e29)");
        try (Federation federation = new Federation(database.config("db"))) {
            federation.fails("SELECT x FROM db.t", ErrorCode.OVERFLOW, "column x of db.t", "38 digits", "columns");
            federation.fails("SELECT 1, 1.0 / y FROM db.t", ErrorCode.OVERFLOW, "DOUBLE");
            assertThat(federation.rows("auto", "SELECT x FROM db.t WHERE y = 1"))
                    .isEqualTo("1" + "0".repeat(30));
        }
    }
}
