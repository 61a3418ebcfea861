package dev.mullion.integration.benchmark;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** How soon a closed window reaches its sink, and what a poll costs, with and without a long history in the table. */
final class ContinuousBenchmark {
    private static final int ROWS_A_SECOND = 20_000;
    private static final int BATCH_MILLIS = 50;
    private static final int POLL_MILLIS = 1000;
    private static final int LATENESS_MILLIS = 500;

    /** No multiple of the poll, so that windows close at every moment between two polls. */
    private static final int WINDOW_MILLIS = 1300;

    private final TestDatabase source;
    private final Connection sink;
    private final Connection mullion;

    /** For each window's end, in milliseconds, when the row that closes it was committed. */
    private final Map<Long, Long> closedAt = new ConcurrentHashMap<>();

    private ContinuousBenchmark(TestDatabase source, Connection sink, Connection mullion) {
        this.source = source;
        this.sink = sink;
        this.mullion = mullion;
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 1 || (arguments.length == 1 && !arguments[0].matches("[1-9]\\d{0,9}"))) {
            System.err.println("usage: bin/benchmark continuous [ROWS]   (of history; 5000000 unless given)");
            System.exit(2);
        }
        long history = arguments.length == 0 ? 5_000_000 : Long.parseLong(arguments[0]);
        System.out.println(Machine.describe());
        TestDatabase source = TestDatabases.create("postgresql");
        TestDatabase warehouse = TestDatabases.create("postgresql");
        Map<String, Long> tables = Map.of("warm", 0L, "fresh", 0L, "old", history);
        tables.forEach((table, rows) -> source.execute(
                "CREATE TABLE " + table
                        + " AS SELECT now() - interval '1 day' - i * interval '10 ms' AS t, (i % 100)::int AS device,"
                        + " (i % 997)::int AS n FROM generate_series(" + rows + "::bigint, 1, -1) i",
                "CREATE INDEX ON " + table + " (t)",
                "VACUUM ANALYZE " + table));
        String config = "sources: {pg: {url: '" + source.url() + "', change_time: t}, out: {url: '" + warehouse.url()
                + "', writable: true}}";
        try (ServedMullion server = new ServedMullion(config);
                Connection sink = warehouse.connect();
                Connection mullion = DriverManager.getConnection(server.url())) {
            ContinuousBenchmark benchmark = new ContinuousBenchmark(source, sink, mullion);
            benchmark.measure("warm", 8);
            System.out.println(Machine.product(source.url()) + "; a poll every " + POLL_MILLIS + " ms.\n");
            System.out.println(
                    "| history, rows | rows a second | windows | delay, median | delay, worst | poll, median | poll, worst | late rows |");
            System.out.println("|---:|---:|---:|---:|---:|---:|---:|---:|");
            for (String table : List.of("fresh", "old")) {
                System.out.printf(Locale.ROOT, "| %,d | %s |%n", tables.get(table), benchmark.measure(table, 25));
            }
        }
        System.exit(0);
    }

    private String measure(String table, int seconds) throws Exception {
        // The history is left out of the sink, not out of the table that each poll asks.
        values(
                mullion,
                "CREATE CONTINUOUS QUERY q WITH (poll = '" + POLL_MILLIS + "ms', lateness = '" + LATENESS_MILLIS
                        + "ms') AS INSERT INTO out." + table
                        + " SELECT window_end, device, count(*) AS samples, avg(n) AS mean"
                        + " FROM TUMBLE(APPENDS(TABLE pg." + table + ", now()), 't', '" + WINDOW_MILLIS
                        + "ms') GROUP BY 1, 2");
        closedAt.clear();
        FutureTask<Double> feeding = new FutureTask<>(() -> feed(table, seconds));
        new Thread(feeding).start();
        Map<Long, Long> seenAt = new HashMap<>();
        Map<Double, Double> polls = new HashMap<>();
        String ends = "SELECT DISTINCT extract(epoch FROM window_end) * 1000 FROM " + table;
        long stopAt = Long.MAX_VALUE;
        for (int look = 0; System.currentTimeMillis() < stopAt; look++) {
            values(sink, ends).forEach(end -> seenAt.putIfAbsent(Math.round(end), System.currentTimeMillis()));
            if (look % 20 == 0 && !feeding.isDone()) {
                List<Double> status = values(mullion, "SELECT polls, poll_ms FROM system.continuous_queries");
                polls.put(status.get(0), status.get(1));
            }
            stopAt = feeding.isDone() ? Math.min(stopAt, System.currentTimeMillis() + 4 * POLL_MILLIS) : stopAt;
            TimeUnit.MILLISECONDS.sleep(20);
        }
        double rate = feeding.get();
        double late = values(mullion, "SELECT late_rows FROM system.continuous_queries")
                .get(0);
        values(mullion, "DROP CONTINUOUS QUERY q");
        List<Double> delays = closedAt.entrySet().stream()
                .map(closed -> seenAt.containsKey(closed.getKey())
                        ? (double) seenAt.get(closed.getKey()) - closed.getValue()
                        : Double.POSITIVE_INFINITY)
                .toList();
        return String.format(
                Locale.ROOT,
                "%,.0f | %d | %s | %s | %.0f",
                rate,
                delays.size(),
                spread(delays),
                spread(polls.values()),
                late);
    }

    /** Adds rows at the set rate, and gives the rate that was reached. */
    private double feed(String table, int seconds) throws SQLException, InterruptedException {
        int rows = ROWS_A_SECOND * BATCH_MILLIS / 1000;
        int batches = seconds * 1000 / BATCH_MILLIS;
        String insert = "WITH added AS (INSERT INTO " + table
                + " SELECT clock_timestamp(), i % 100, i FROM generate_series(1, " + rows
                + ") i RETURNING t) SELECT extract(epoch FROM min(t)) * 1000, extract(epoch FROM max(t)) * 1000 FROM added";
        try (Connection connection = source.connect()) {
            long started = System.currentTimeMillis();
            long open = 0;
            for (int batch = 1; batch <= batches; batch++) {
                List<Double> times = values(connection, insert);
                open = batch == 1 ? (times.get(0).longValue() / WINDOW_MILLIS + 1) * WINDOW_MILLIS : open;
                for (; open + LATENESS_MILLIS <= times.get(1); open += WINDOW_MILLIS) {
                    closedAt.put(open, System.currentTimeMillis());
                }
                TimeUnit.MILLISECONDS.sleep(started + (long) batch * BATCH_MILLIS - System.currentTimeMillis());
            }
            return 1000.0 * rows * batches / (System.currentTimeMillis() - started);
        }
    }

    private static String spread(Collection<Double> millis) {
        List<Double> sorted = millis.stream().sorted().toList();
        return String.format(
                Locale.ROOT, "%.0f ms | %.0f ms", sorted.get(sorted.size() / 2), sorted.get(sorted.size() - 1));
    }

    /** Every value of a result, row by row. */
    private static List<Double> values(Connection connection, String sql) throws SQLException {
        List<Double> values = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return values;
            }
            ResultSet rows = statement.getResultSet();
            int width = rows.getMetaData().getColumnCount();
            while (rows.next()) {
                for (int column = 1; column <= width; column++) {
                    values.add(rows.getDouble(column));
                }
            }
            return values;
        }
    }
}
