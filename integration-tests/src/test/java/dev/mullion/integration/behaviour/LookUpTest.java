package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** PostgreSQL is asked for a small result in one round trip, which also ends the transaction. */
class LookUpTest {
    @Test
    void statisticsThatPromiseFewRowsCannotCutAResultShort() {
        TestDatabase database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE TABLE t (k integer, wide text) WITH (autovacuum_enabled = false)",
                "INSERT INTO t SELECT i, '' FROM generate_series(1, 1000) i",
                "ANALYZE t",
                "INSERT INTO t SELECT -n, '' FROM unnest(ARRAY[2047, 2048, 5000]) n, generate_series(1, n)",
                "INSERT INTO t SELECT 0, repeat('x', 100000) FROM generate_series(1, 30)");
        try (Federation federation = new Federation(database.config("db"))) {
            assertThat(federation.rows("auto", "SELECT k FROM db.t WHERE k = 7"))
                    .isEqualTo("7");
            assertThat(federation.rows("auto", "SELECT k FROM db.t WHERE k = 1001"))
                    .isEmpty();
            for (int count : new int[] {2047, 2048, 5000}) {
                assertThat(federation
                                .rows("auto", "SELECT k FROM db.t WHERE k = -" + count)
                                .split(", ", -1))
                        .hasSize(count);
            }
            assertThat(federation
                            .rows("auto", "SELECT wide FROM db.t WHERE k = 0")
                            .split(", ", -1))
                    .hasSize(30);
        }
    }

    /** Left to itself it gathers them by a bitmap and sorts them. Only a plain index scan counts as fetching. */
    @Test
    @Timeout(60)
    void aWindowOverOneKeysRowsIsReadInItsIndexsOrder() throws Exception {
        TestDatabase database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE TABLE t AS SELECT i, i % 100 AS k FROM generate_series(1, 300000) i",
                "ALTER TABLE t ADD PRIMARY KEY (k, i), ADD v integer DEFAULT 1", "ANALYZE t");
        try (Federation federation = new Federation(database.config("db"))) {
            String query = "SELECT SUM(v) OVER (ORDER BY i ROWS UNBOUNDED PRECEDING) FROM db.t WHERE k = 7";
            assertThat(federation.rows("auto", query).split(", ", -1))
                    .hasSize(3000)
                    .doesNotHaveDuplicates()
                    .contains("1", "3000");
        }
        // The server counts them once the connection has ended.
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            while (!statement
                    .executeQuery("SELECT FROM pg_stat_user_indexes WHERE relname = 't' AND idx_tup_fetch >= 3000")
                    .next()) {
                Thread.sleep(20);
            }
        }
    }

    @Test
    void theStatementIsReadOnlyAndAFailureLeavesItsConnectionUsable() {
        TestDatabase database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE TABLE t AS SELECT 0 AS k",
                "ANALYZE t",
                "CREATE VIEW mode AS SELECT current_setting('transaction_read_only') AS read_only");
        try (Federation federation = new Federation(database.config("db", Map.of("pool_size", 1)))) {
            federation.fails("SELECT 1 / k FROM db.t", ErrorCode.DIVISION_BY_ZERO);
            federation.pushes("SELECT k FROM db.t", "0");
            federation.pushes("SELECT read_only FROM db.mode LIMIT 1", "on");
        }
    }
}
