package dev.mullion.integration.serving;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two servers whose data differ in all that a policy hides, and in nothing else, must be the same to its user. A third
 * database holds only what the user may see, and PostgreSQL's own answer from that is the oracle.
 */
class NonInterferenceTest {
    private static final long SEED = Long.getLong("mullion.test.seed", 1);
    private static final int QUERIES = Integer.getInteger("mullion.test.queries", 100);

    private static final String TABLE =
            "CREATE TABLE orders (id int PRIMARY KEY, region text, k int, amount int, code text, card text, cost int, t timestamp)";
    private static final String VISIBLE =
            "INSERT INTO orders SELECT 2 * n, 'EMEA', n % 5, 1 + n % 17, n % 7, @CARD || (1000 + n), @COST,"
                    + " timestamp '2026-01-01' + n * interval '5 hours' FROM generate_series(1, 60) n";
    private static final String HIDDEN =
            "INSERT INTO orders SELECT 2 * n + 1, 'APAC', n % 900, 0, 'secret' || n, 'none', n,"
                    + " timestamp '2025-06-01' + n * interval '1 minute' FROM generate_series(1, 250000) n";

    private static final List<String> NUMBERS = List.of(
            "amount",
            "k",
            "id",
            "100 / amount",
            "CAST(code AS INTEGER)",
            "length(card)",
            "CAST(right(card, 4) AS INTEGER)",
            "100 / (id % 2 - 1)",
            "amount % (k + 1)",
            "CAST(left(card, 3) AS INTEGER)");
    private static final List<String> TESTS = List.of(
            "card LIKE '4%'",
            "region <> 'EMEA'",
            "code = 'secret7'",
            "t < TIMESTAMP '2026-01-04 00:00:00'",
            "cost > 5",
            "k IN (SELECT k + 1 FROM pg.orders WHERE 10 / amount > 0)");

    @Test
    void aUserCannotTellTheTwoApart(@TempDir Path folder) throws Exception {
        TestDatabase seen = database("'***'", "NULL");
        seen.execute("ALTER TABLE orders DROP cost", "CREATE SCHEMA pg", "ALTER TABLE orders SET SCHEMA pg");
        TestDatabase large = database("'555'", "n");
        large.execute(HIDDEN, "ANALYZE");
        Random random = new Random(SEED);
        int answered = 0;
        try (Served one = server(folder, database("'4111'", "0"));
                Served other = server(folder, large);
                Connection oracle = seen.connect()) {
            for (boolean postgres : List.of(false, true)) {
                try (Connection first = one.connect("ana", postgres);
                        Connection second = other.connect("ana", postgres)) {
                    for (int count = 0; count < QUERIES / 2; count++) {
                        String setting = "SET pushdown = '" + pick(random, List.of("auto", "always", "never")) + "'";
                        String query = query(random);
                        for (String sql : List.of(setting, "EXPLAIN " + query)) {
                            assertThat(Sql.outcome(second, sql)).as(sql).isEqualTo(Sql.outcome(first, sql));
                        }
                        String outcome = Sql.outcome(first, query);
                        assertThat(Sql.outcome(second, query))
                                .as("%s; %s", setting, query)
                                .isEqualTo(outcome);
                        // The one expression that fails on the rows that are seen, if it is computed for any.
                        if (!query.contains("CAST(left") && !query.contains("cost")) {
                            answered++;
                            assertThat(outcome).as(query).isEqualTo(Sql.outcome(oracle, query));
                        }
                    }
                }
            }
        }
        assertThat(answered).isGreaterThan(QUERIES / 2);
    }

    private static TestDatabase database(String card, String cost) {
        TestDatabase database = TestDatabases.create("postgresql");
        database.execute(
                TABLE,
                VISIBLE.replace("@CARD", card).replace("@COST", cost),
                "CREATE INDEX ON orders (k, t)",
                "CREATE INDEX ON orders (region)",
                "ANALYZE");
        return database;
    }

    private static Served server(Path folder, TestDatabase database) throws IOException, SQLException {
        Served server = new Served(folder, """
                defaults: {rollup_staleness: 1h}
                sources: {pg: {url: '%s'}}
                roles:
                  emea:
                    sources: [pg]
                    rows: {pg.orders: "region = 'EMEA'"}
                    masks: {pg.orders.card: "'***' || right(card, 4)"}
                    hide: [pg.orders.cost]
                users:
                  ana: {password_hash: HASH(ana-secret), roles: [emea]}
                  ops: {password_hash: HASH(ops-secret), admin: true}
                """.formatted(database.url()));
        try (Connection ops = server.connect("ops")) {
            Sql.rows(
                    ops,
                    "CREATE ROLLUP daily AS SELECT date_trunc('day', t) AS d, k, sum(amount) AS s, count(*) AS n FROM pg.orders GROUP BY 1, 2");
            Sql.rows(ops, "SELECT * FROM pg.orders WHERE k = 1");
        }
        return server;
    }

    private static String query(Random random) {
        String number = pick(random, NUMBERS);
        String test = random.nextInt(3) == 0
                ? pick(random, TESTS)
                : pick(random, NUMBERS) + pick(random, List.of(" > ", " <= ", " = ")) + random.nextInt(9);
        String from = " FROM pg.orders WHERE " + test;
        return pick(
                random,
                List.of(
                        "SELECT id, card, " + number + from + " ORDER BY id",
                        "SELECT count(*), max(" + number + "), min(card)" + from,
                        "SELECT k, sum(amount), count(*) FROM pg.orders GROUP BY date_trunc('day', t), k ORDER BY 1, 2, 3",
                        "SELECT k, sum(" + number + ")" + from + " GROUP BY k HAVING 100 / min(amount) > 1 ORDER BY k",
                        "SELECT id, sum(" + number + ") OVER (PARTITION BY k ORDER BY id ROWS 2 PRECEDING)" + from
                                + " ORDER BY id LIMIT 9",
                        "SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY k ORDER BY t DESC) AS n" + from
                                + ") r WHERE n = 1 ORDER BY id",
                        "SELECT count(*) FROM pg.orders a JOIN (SELECT " + number + " AS n" + from
                                + ") b ON b.n = CAST(a.code AS INTEGER)",
                        "SELECT k" + from + " EXCEPT SELECT " + number + " FROM pg.orders ORDER BY 1",
                        "SELECT (SELECT max(" + number
                                + ") FROM pg.orders i WHERE i.id = o.id + 1) FROM pg.orders o ORDER BY id LIMIT 3"));
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
