package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.util.Map;
import org.junit.jupiter.api.Test;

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
