package dev.mullion.integration.browse;

import static dev.mullion.integration.browse.Served.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.source.Source;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Browses a schema of many tables and prints how long each step takes, with nothing cached. -Dbrowse.tables and
 * -Dbrowse.databases say how many, and where.
 */
class ManyTablesTest {
    private static final int TABLES = Integer.getInteger("browse.tables", 200);
    private static final int COLUMNS = 8;

    static String[] databases() {
        return System.getProperty("browse.databases", "sqlite").split(",", -1);
    }

    @ParameterizedTest
    @MethodSource("databases")
    void listsEveryTableAndColumn(String name) throws Exception {
        TestDatabase database = TestDatabases.create(name);
        fill(database);
        try (Served served = Served.over(database);
                Connection connection = served.connect("protobuf");
                Statement statement = connection.createStatement()) {
            DatabaseMetaData metadata = connection.getMetaData();
            String schema = connection.getSchema();
            Timer timer = new Timer(name, served.engine().catalog().source("db"));
            assertThat(timer.rows("getTables", () -> metadata.getTables("db", schema, "%", null)))
                    .isEqualTo(TABLES);
            assertThat(timer.rows("getColumns, one table", () -> metadata.getColumns("db", schema, "t7", "%")))
                    .isEqualTo(COLUMNS);
            assertThat(timer.rows("getColumns, all tables", () -> metadata.getColumns("db", schema, "%", "%")))
                    .isEqualTo(TABLES * COLUMNS);
            try (Connection json = served.connect("json")) {
                assertThat(timer.rows(
                                "the same in JSON", () -> json.getMetaData().getColumns("db", schema, "%", "%")))
                        .isEqualTo(TABLES * COLUMNS);
            }
            assertThat(timer.rows("SHOW TABLES", () -> statement.executeQuery("SHOW TABLES FROM db." + schema)))
                    .isEqualTo(TABLES);
            assertThat(timer.rows("WHERE 1 = 0", () -> statement.executeQuery("SELECT * FROM t9 WHERE 1 = 0")))
                    .isZero();
        }
    }

    private record Timer(String database, Source source) {
        /** Asks twice and times the second, which runs compiled code. The CPU time is the client's and the server's. */
        int rows(String step, Callable<ResultSet> ask) throws Exception {
            read(ask.call());
            source.refresh();
            long cpu = cpuMillis();
            long start = System.nanoTime();
            int rows = read(ask.call()).size();
            long millis = (System.nanoTime() - start) / 1_000_000;
            System.out.printf(
                    "%-10s %-24s %6d rows %6d ms %6d ms of CPU%n", database, step, rows, millis, cpuMillis() - cpu);
            return rows;
        }

        private static long cpuMillis() {
            return ProcessHandle.current()
                    .info()
                    .totalCpuDuration()
                    .orElse(Duration.ZERO)
                    .toMillis();
        }
    }

    private static void fill(TestDatabase database) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            for (int table = 0; table < TABLES; table++) {
                statement.execute(
                        "CREATE TABLE t" + table
                                + " (a INTEGER NOT NULL, b BIGINT, c DECIMAL(10, 2), d VARCHAR(20), e DATE, f REAL, g SMALLINT, h CHAR(3))");
                // PostgreSQL holds a lock for each table that a transaction makes.
                if (table % 500 == 0) {
                    connection.commit();
                }
            }
            connection.commit();
        }
    }
}
