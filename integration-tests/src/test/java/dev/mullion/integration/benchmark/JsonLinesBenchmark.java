package dev.mullion.integration.benchmark;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mullion.connectors.Sources;
import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Settings;
import dev.mullion.plan.type.Values;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/**
 * Times a window over a JSON Lines file in Mullion and in DuckDB alone, each with 512 MB of memory. Mullion's first
 * query includes the pass that finds the schema. Run it with {@code -Xmx256m}.
 */
public final class JsonLinesBenchmark {
    private static final long MEMORY = 512L << 20;
    private static final String QUERY = """
            SELECT id, AVG(price) OVER (PARTITION BY ticker ORDER BY t ROWS BETWEEN 19 PRECEDING AND CURRENT ROW) AS average
            FROM %s ORDER BY average DESC, id LIMIT 10""";

    /** Processor time says more than the clock when the machine has other work. */
    private record Timed(double seconds, double processorSeconds, List<Long> ids) {
        static Timed now() {
            Duration used = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
            return new Timed(System.nanoTime() / 1e9, used.toNanos() / 1e9, List.of());
        }

        Timed until(List<Long> answer) {
            Timed end = now();
            return new Timed(end.seconds - seconds, end.processorSeconds - processorSeconds, answer);
        }

        void print(String title, Timed base) {
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.1f s | %.2f | %.1f s | %.2f |%n",
                    title,
                    seconds,
                    seconds / base.seconds,
                    processorSeconds,
                    processorSeconds / base.processorSeconds);
        }
    }

    private JsonLinesBenchmark() {}

    /** Takes the file's size, such as {@code 200MB}; 2GB if absent. */
    public static void main(String[] arguments) throws IOException, SQLException {
        long size = OptionMap.of(Map.of("size", arguments.length > 0 ? arguments[0] : "2GB"))
                .size("size")
                .orElseThrow();
        Path folder = Files.createTempDirectory("mullion-benchmark-");
        try {
            Path file = folder.resolve("ticks.jsonl");
            long records = generate(file, size);
            Timed alone = duckDb(file);
            Limits limits = new Limits(MEMORY, Duration.ofHours(1), 1, folder);
            try (Engine engine = new Engine(
                    List.of(Sources.open(SourceConfig.of("t", file.toString()))), limits, Settings.DEFAULTS)) {
                System.out.printf(
                        Locale.ROOT,
                        "%,d MB, %,d records, %d cores, a heap of %d MB%n%n",
                        Files.size(file) >> 20,
                        records,
                        Runtime.getRuntime().availableProcessors(),
                        Runtime.getRuntime().maxMemory() >> 20);
                System.out.println("| run | time | ratio | processor time | ratio |\n|---|---|---|---|---|");
                alone.print("DuckDB alone", alone);
                for (String turn : List.of("first", "second")) {
                    Timed ours = mullion(engine);
                    if (!ours.ids().equals(alone.ids())) {
                        throw new IllegalStateException("the answers differ: " + ours.ids() + " and " + alone.ids());
                    }
                    ours.print("Mullion, " + turn + " query", alone);
                }
            }
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private static long generate(Path file, long size) throws IOException {
        Random random = new Random(1);
        LocalDateTime start = LocalDateTime.of(2026, 1, 1, 0, 0);
        long records = 0;
        try (Writer lines = Files.newBufferedWriter(file)) {
            for (long written = 0; written < size; records++) {
                String line = "{\"id\":" + records + ",\"ticker\":\"T" + (100 + records % 500) + "\",\"t\":\""
                        + Values.text(start.plusSeconds(records)).replace(' ', 'T') + "\",\"price\":"
                        + BigDecimal.valueOf(5_000 + random.nextInt(1_000_000), 2) + ",\"qty\":"
                        + (1 + random.nextInt(999)) + "}\n";
                lines.write(line);
                written += line.length();
            }
        }
        return records;
    }

    private static Timed duckDb(Path file) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("SET memory_limit = '" + MEMORY + "B'");
            statement.execute("SET temp_directory = '" + file.resolveSibling("spill") + "'");
            Timed start = Timed.now();
            List<Long> ids = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery(QUERY.formatted("read_json('" + file + "')"))) {
                while (rows.next()) {
                    ids.add(rows.getLong(1));
                }
            }
            return start.until(ids);
        }
    }

    private static Timed mullion(Engine engine) {
        Timed start = Timed.now();
        List<Long> ids = new ArrayList<>();
        Result.Rows result =
                (Result.Rows) engine.openSession().execute(QUERY.formatted("t.ticks"), List.of(), new QueryScope());
        try (BatchStream rows = result.stream()) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    ids.add((Long) batch.get(row, 0));
                }
            }
        }
        return start.until(ids);
    }
}
