package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.rollup.Lab;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a source is asked for when it takes the first step of a grouping. */
class GroupingInStepsTest {
    private static final String ALWAYS = "SET join_reduction = 'always'; ";

    @Test
    void anAverageSharesItsSumAndCountWithTheAggregatesBesideIt(@TempDir Path folder) {
        TestDatabase sales = TestDatabases.create("duckdb");
        sales.execute("CREATE TABLE sales AS SELECT (i % 2)::INTEGER AS shop, nullif(i % 8, 3)::INTEGER AS units"
                + " FROM range(16) t(i)");
        String query = "SELECT town, avg(units), count(*), sum(units), count(DISTINCT shop), count(units)"
                + " FROM db.sales JOIN (VALUES (0, 'a'), (1, 'b')) h(id, town) ON id = shop GROUP BY town ORDER BY town";
        try (Lab lab = new Lab(folder, sales.config("db"))) {
            assertThat(lab.run(ALWAYS + query))
                    .isEqualTo("a 3 8 24 1 8, b 4.3333333333333333 8 26 1 6")
                    .isEqualTo(lab.run("SET pushdown = 'never'; " + query));
            assertThat(lab.run(ALWAYS + "EXPLAIN " + query))
                    .containsOnlyOnce("SUM(t0.\"units\")")
                    .containsOnlyOnce("COUNT(t0.\"units\")");
        }
    }
}
