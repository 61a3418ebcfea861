package dev.mullion.integration.benchmark;

import com.google.common.math.Quantiles;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Shows how time grows with a table's rows, and with a window's frame, in a server with little memory. */
@Command(name = "bin/benchmark scaling", description = "Times windows at two sizes, and at two widths of frame.")
public final class Scaling implements Callable<Integer> {
    private static final Duration CAP = Duration.ofMinutes(10);
    private static final int GROWTH = 10;
    private static final double MOST_FOR_ROWS = 12;
    private static final double MOST_FOR_FRAME = 2;

    private static final String FRAMED = """
            SELECT SUM(w) FROM (
              SELECT %s(price) OVER (PARTITION BY ticker ORDER BY t ROWS BETWEEN %d PRECEDING AND CURRENT ROW) AS w
              FROM ticks) w""";

    /** Fetches the columns that those windows read. */
    private static final String READ = "SELECT COUNT(ticker), MAX(t), SUM(price) FROM ticks";

    @Option(names = "--rows", description = "Of the smaller table; ${DEFAULT-VALUE} by default.")
    private long rows = Databases.TICKS;

    @Option(names = "--runs", description = "Of each query, for the median; ${DEFAULT-VALUE} by default.")
    private int runs = 3;

    @Option(names = "--postgresql", paramLabel = "URL", description = "A database to use and keep.")
    private String postgresUrl;

    @Option(names = "--help", usageHelp = true, description = "Shows this text.")
    boolean help;

    private record Timed(double millis, Answer answer) {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Scaling()).execute(arguments));
    }

    /** Fails if a query does, or if the engine's answer is not the source's. A missed target is no failure. */
    @Override
    public Integer call() {
        String machine = Machine.describe();
        TestDatabase postgres = postgresUrl == null
                ? TestDatabases.create("postgresql")
                : new Databases.Given("postgresql", postgresUrl);
        for (long size : List.of(rows, rows * GROWTH)) {
            if (Databases.lacks(postgres, table(size))) {
                Databases.loadTicks(postgres, table(size), size);
            }
        }
        System.out.println(machine + " A 512 MB heap, and `limits.memory: 1GB`.");
        try (ServedMullion server = new ServedMullion(Map.of("pg", postgres.url()), "-Xmx512m", "{memory: 1GB}");
                Client pushed = new JdbcClient(server.url(), Map.of());
                Client local = new JdbcClient(server.url(), Map.of(), "SET pushdown = 'never'")) {
            // A cold first run would flatter the larger table.
            time(local, Workload.TOP_TEN, rows);
            byRows(pushed, local);
            byFrame(local);
        }
        return 0;
    }

    private void byRows(Client pushed, Client local) {
        System.out.printf(
                Locale.ROOT, "%n| query | %,d rows | %,d rows | ratio |%n|---|---|---|---|%n", rows, rows * GROWTH);
        List<Answer> source = grown("20-row average, top 10", pushed, Workload.TOP_TEN);
        List<Answer> engine = grown("the same with `pushdown = 'never'`", local, Workload.TOP_TEN);
        if (!source.equals(engine)) {
            throw new IllegalStateException("the source gave " + source + ", and the engine " + engine);
        }
        grown("1,000-row MAX, summed", pushed, FRAMED.formatted("MAX", 999));
        grown("reading three columns into the engine", local, READ);
    }

    private List<Answer> grown(String title, Client client, String query) {
        Timed small = time(client, query, rows);
        Timed large = time(client, query, rows * GROWTH);
        print(title, small.millis(), large.millis(), MOST_FOR_ROWS);
        return List.of(small.answer(), large.answer());
    }

    /** On the larger table, since a partition must be longer than the frame. */
    private void byFrame(Client local) {
        double reading = time(local, READ, rows * GROWTH).millis();
        System.out.printf(
                Locale.ROOT,
                "%nIn the engine, over %,d rows, less the %s that reading them takes:%n%n",
                rows * GROWTH,
                Cell.time(reading));
        System.out.println("| function | 10-row frame | 10,000-row frame | ratio |\n|---|---|---|---|");
        for (String function : List.of("MAX", "AVG")) {
            double narrow =
                    time(local, FRAMED.formatted(function, 9), rows * GROWTH).millis();
            double wide =
                    time(local, FRAMED.formatted(function, 9999), rows * GROWTH).millis();
            print(function, narrow - reading, wide - reading, MOST_FOR_FRAME);
        }
    }

    private Timed time(Client client, String query, long size) {
        List<Double> times = new ArrayList<>();
        while (true) {
            Run run = client.run(query.replace("FROM ticks", "FROM " + table(size)), CAP);
            if (!(run instanceof Run.Answered answered)) {
                throw new IllegalStateException(run + ": " + query);
            }
            times.add(answered.millis());
            if (times.size() >= runs) {
                return new Timed(Quantiles.median().compute(times), Answer.of(answered.rows(), false));
            }
        }
    }

    private static String table(long size) {
        return "ticks_" + size;
    }

    private static void print(String title, double first, double second, double most) {
        String ratio = String.format(Locale.ROOT, "%.1f", second / first);
        System.out.println("| " + title + " | " + Cell.time(first) + " | " + Cell.time(second) + " | "
                + (second / first > most ? "**" + ratio + "**" : ratio) + " |");
    }
}
