package dev.mullion.integration.rollup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.plan.type.Values;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Seeded queries that read one rollup several times, directly and through views, beside the same queries on the raw
 * table. -Dmullion.rollup.queries makes it longer, and -Dmullion.rollup.seed another run.
 */
class RandomQueriesTest {
    private static final long SEED = Long.getLong("mullion.rollup.seed", 1);
    private static final int QUERIES = Integer.getInteger("mullion.rollup.queries", 30);
    private static final LocalDateTime START = LocalDateTime.of(2026, 3, 1, 0, 0);
    private static final int HOURS = 96;

    private final Random random = new Random(SEED);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "sqlite"})
    void equalThoseOnTheRawTable(String database) {
        TestDatabase db = TestDatabases.create(database);
        db.createTable(
                "r",
                "t TIMESTAMP, device INTEGER, n INTEGER",
                IntStream.range(0, 400)
                        .mapToObj(row -> "(" + (row % 50 == 0 ? "NULL" : time(random.nextInt(HOURS * 60))) + ", "
                                + random.nextInt(3) + ", " + random.nextInt(1000) + ")")
                        .collect(Collectors.joining(", ")));
        try (Lab lab = new Lab(folder, db.config("db", Lab.WRITABLE))) {
            lab.run("CREATE ROLLUP hourly WITH (detect = 'triggers') AS SELECT date_trunc('hour', t) AS bucket, device,"
                    + " avg(n) AS mean, min(n) AS least FROM db.r GROUP BY 1, 2");
            lab.run("CREATE VIEW early AS SELECT * FROM db.r WHERE t < " + time(HOURS * 45));
            lab.run("CREATE VIEW by_device AS " + grouped("db.r"));
            db.execute("UPDATE r SET n = n + 1 WHERE n < 20");
            int rewritten = 0;
            for (int count = 0; count < QUERIES; count++) {
                String query = "SELECT * FROM (" + combined(2) + ") q ORDER BY 1, 2";
                assertThat(lab.run(query)).as("seed %d: %s", SEED, query).isEqualTo(lab.raw(query));
                rewritten += lab.run("EXPLAIN " + query).contains("hourly was used") ? 1 : 0;
            }
            assertThat(rewritten).isGreaterThan(QUERIES / 2);
        }
    }

    /** A query with the columns k and v. */
    private String combined(int depth) {
        if (depth == 0) {
            return random.nextInt(6) == 0 ? "SELECT k, v FROM views.by_device" : grouped(pick("db.r", "views.early"));
        }
        String left = combined(depth - 1);
        String right = combined(random.nextInt(depth));
        return pick(
                        "SELECT * FROM (%s) a UNION ALL SELECT * FROM (%s) b",
                        "SELECT * FROM (%s) a " + pick("UNION", "EXCEPT", "INTERSECT") + " SELECT * FROM (%s) b",
                        "SELECT a.k, a.v - b.v AS v FROM (%s) a " + pick("", "LEFT") + " JOIN (%s) b ON a.k = b.k",
                        "SELECT k, v - (SELECT max(v) FROM (%s) a) AS v FROM (%s) b",
                        "WITH w AS (%s) SELECT * FROM w UNION ALL SELECT * FROM (%s) b WHERE v NOT IN (SELECT v FROM w)")
                .formatted(left, right);
    }

    /** Few shapes, so that two reads often differ in nothing but their bounds. */
    private String grouped(String table) {
        int step = random.nextInt(3) == 0 ? 1 : 60;
        int from = random.nextInt(HOURS * 30 / step) * step;
        int to = from + 180 + random.nextInt(HOURS * 30 / step) * step;
        return "SELECT device AS k, " + pick("sum(n)", "sum(n)", "sum(n)", "count(*)", "min(n)") + " AS v FROM " + table
                + " WHERE t >= " + time(from) + " AND t < " + time(to) + " GROUP BY 1";
    }

    private String pick(String... choices) {
        return List.of(choices).get(random.nextInt(choices.length));
    }

    private static String time(int minutes) {
        return "'" + Values.text(START.plusMinutes(minutes)) + "'";
    }
}
