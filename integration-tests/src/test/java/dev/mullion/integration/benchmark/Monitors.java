package dev.mullion.integration.benchmark;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times the monitors on a server with a 128 MB heap, through Avatica's driver. Every answer is checked. */
public final class Monitors {
    private static final int RUNS = 15;
    private static final long ENDLESS_ROWS = 100_000_000;
    private static final String VALUES = "π n, 1e9 + CAST(n * 7919 % 1000 AS DOUBLE) / 1000 -> x (SERIES(0, 39999))";
    private static final String ENDLESS = "ROLLING MAX(n) OVER 1000 ROWS SORT n AS m (NATURALS())";

    private final Connection connection;

    private Monitors(Connection connection) {
        this.connection = connection;
    }

    public static void main(String[] arguments) throws SQLException, InterruptedException {
        System.out.println(Machine.describe() + "\n\n| measurement | result |\n|---|---|");
        try (ServedMullion server = new ServedMullion(Map.of(), "-Xmx128m", "{}");
                Connection connection = DriverManager.getConnection(server.url())) {
            Monitors monitors = new Monitors(connection);
            monitors.firstRows("as the server's first query", ENDLESS);
            monitors.firstRows("under a filter, which starts the executor", "σ m % 2 = 0 (" + ENDLESS + ")");
            monitors.awaitIdle();
            monitors.firstRows("later", ENDLESS);
            long closed = System.nanoTime();
            monitors.awaitIdle();
            print("From closing it until `system.queries` shows it ended", "%.0f ms", millisSince(closed));
            monitors.frames("in order", "n");
            monitors.frames("sorted first", "n DESC");
            monitors.endless();
            monitors.orderedBesideExecutor();
        }
    }

    private void firstRows(String how, String query) throws SQLException {
        long start = System.nanoTime();
        try (Statement statement = connection.createStatement()) {
            ResultSet rows = statement.executeQuery(query);
            require(rows.next() && rows.getLong("m") == 0, query);
            print("First row of an endless query, " + how, "%.0f ms", millisSince(start));
        }
    }

    /** Waits until the query that asks is the only one running. */
    private void awaitIdle() throws SQLException, InterruptedException {
        while (value("SELECT COUNT(*) FROM system.queries WHERE state = 'running'") > 1) {
            Thread.sleep(1);
        }
    }

    private void frames(String how, String order) throws SQLException {
        double[] medians = medians(
                IntStream.of(20, 20_000)
                        .mapToObj(width -> "γ COUNT(s) (ROLLING STDDEV(x) OVER " + width + " ROWS SORT " + order
                                + " AS s (" + VALUES + "))")
                        .toList(),
                40_000,
                RUNS);
        print(
                "STDDEV of 40,000 values " + how + ", over 20 and 20,000 rows",
                "%.1f and %.1f ms: %.2f times",
                medians[0],
                medians[1],
                medians[1] / medians[0]);
    }

    private void endless() throws SQLException {
        String query = "γ SUM(m) (λ " + ENDLESS_ROWS + " (" + ENDLESS + "))";
        double millis = medians(List.of(query), ENDLESS_ROWS * (ENDLESS_ROWS - 1) / 2, 1)[0];
        print("100 million rows of NATURALS through a 1,000-row MAX", "%.1f s", millis / 1000);
    }

    /** A descending key makes the executor sort and compute a window that the operator takes as its rows come. */
    private void orderedBesideExecutor() throws SQLException {
        for (String function : List.of("MAX", "AVG")) {
            double[] medians = medians(
                    Stream.of("n", "n DESC")
                            .map(order -> "γ COUNT(m) (ROLLING " + function + "(n) OVER 1000 ROWS SORT " + order
                                    + " AS m (SERIES(1, 2000000)))")
                            .toList(),
                    2_000_000,
                    3);
            print(
                    "1,000-row " + function + " of a SERIES of 2 million: the operator, and the executor",
                    "%.0f and %.0f ms",
                    medians[0],
                    medians[1]);
        }
    }

    /** The queries take turns, so that a change in the machine's load falls on all alike. A third as many runs warm up. */
    private double[] medians(List<String> queries, long expected, int runs) throws SQLException {
        double[][] millis = new double[queries.size()][runs];
        for (int run = -runs / 3; run < runs; run++) {
            for (int index = 0; index < queries.size(); index++) {
                long start = System.nanoTime();
                require(value(queries.get(index)) == expected, queries.get(index));
                millis[index][Math.max(0, run)] = millisSince(start);
            }
        }
        return Stream.of(millis)
                .mapToDouble(times -> Arrays.stream(times).sorted().toArray()[runs / 2])
                .toArray();
    }

    private long value(String query) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            ResultSet rows = statement.executeQuery(query);
            require(rows.next(), query);
            return rows.getLong(1);
        }
    }

    private static void require(boolean right, String query) {
        if (!right) {
            throw new IllegalStateException("a wrong answer to " + query);
        }
    }

    private static double millisSince(long start) {
        return (System.nanoTime() - start) / 1e6;
    }

    private static void print(String measurement, String format, Object... figures) {
        System.out.println("| " + measurement + " | " + String.format(Locale.ROOT, format, figures) + " |");
    }
}
