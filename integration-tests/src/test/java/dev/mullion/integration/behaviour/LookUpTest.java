package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.plan.Each;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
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

    /** The driver prepares a statement at its fifth run, and from then on takes most types in binary. */
    @Test
    void aRepeatedLookUpIsPreparedAndGivesTheSameValues() {
        TestDatabase database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE TYPE mood AS ENUM ('sad', 'glad')",
                """
                CREATE TABLE t (id bigint PRIMARY KEY, small smallint, exact numeric(38, 12), free numeric, r real, d float8,
                  flag bool, words char(4), bytes bytea, dated date, clock time, zoned_clock timetz, moment timestamp,
                  zoned timestamptz, uid uuid, doc jsonb, nums int[], reals float8[], tags text[], address inet, span interval,
                  feeling mood, spot point, area box, price money, number oid, bits varbit)""",
                """
                INSERT INTO t VALUES (1, -32768, -12345678901234567890123456.123456789012, 0.00010, 0.1, 0.30000000000000004,
                  true, 'é𝄞', '\\x00ff5c', '1582-10-10', '23:59:59.999999', '01:02:03.5+05:30', '1500-02-28 00:00:00.000001',
                  '1883-11-18 12:00:00.5+02', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a":[1.10,null]}', '{1,NULL}',
                  '{1e300,NaN}', '{"a,b",NULL,"\\""}', '10.0.0.0/8', '1 month -2 days 00:00:03', 'glad', '(1,2e20)',
                  '(1,2),(3,4)', 1234.5, 4294967295, '101')""",
                "INSERT INTO t (id, r, d, dated, moment, zoned) VALUES (2, 'NaN', '-Infinity', 'infinity', '-infinity', 'infinity')",
                "INSERT INTO t (id, r, d, dated, moment, zoned) VALUES (3, '-0', 5e-324, '0044-03-15 BC', '0044-03-15 1:00 BC', '0044-03-15 1:00+00 BC')",
                "INSERT INTO t (id) VALUES (4)",
                "ANALYZE t",
                "CREATE VIEW prepared AS SELECT statement FROM pg_prepared_statements");

        try (Federation federation = new Federation(database.config("db", Map.of("pool_size", 1)))) {
            List<String> queries = Each.index(5, id -> "SELECT * FROM db.t WHERE id = " + id);
            List<String> first = Each.map(queries, query -> federation.rows("never", query));
            for (int round = 0; round < 4; round++) {
                assertThat(Each.map(queries, federation::rows)).isEqualTo(first);
            }
            assertThat(federation.rows("auto", "SELECT statement FROM db.prepared"))
                    .contains("\"id\" = $1");
        }
    }

    @Test
    void aPreparedLookUpOutlastsAChangeOfItsColumnsAndKeepsAQuestionMark() {
        TestDatabase database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE TABLE t AS SELECT n AS id, CAST('v' || n AS varchar(9)) AS v, n AS \"odd?\" FROM generate_series(1, 30) n",
                "ANALYZE t");

        try (Federation federation = new Federation(database.config("db", Map.of("pool_size", 1)))) {
            for (int id = 1; id <= 30; id++) {
                assertThat(federation.rows("SELECT v FROM db.t WHERE id = " + id))
                        .isEqualTo("v" + id);
                assertThat(federation.rows("SELECT \"odd?\" FROM db.t WHERE id = " + id))
                        .isEqualTo("" + id);
                if (id == 15) {
                    database.execute("ALTER TABLE t ALTER v TYPE varchar(20)");
                }
            }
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
