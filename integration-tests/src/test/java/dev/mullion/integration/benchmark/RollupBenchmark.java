package dev.mullion.integration.benchmark;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.plan.type.Values;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.postgresql.PGConnection;

/** A rollup of 1,000 hours and 100 devices beside PostgreSQL's own ways, and what its triggers cost a COPY. */
final class RollupBenchmark {
    private static final int BUCKETS = 1000;
    private static final int DEVICES = 100;
    private static final int WARM_UPS = 40;
    private static final int QUICK_RUNS = 21;
    private static final int SLOW_RUNS = 3;
    private static final LocalDateTime START = LocalDateTime.of(2026, 1, 1, 0, 0);
    private static final String COLUMNS =
            " (time timestamp NOT NULL, device_id integer NOT NULL, temperature numeric(5, 2))";
    private static final String HOURLY =
            "SELECT date_trunc('hour', time) AS bucket, device_id, avg(temperature) AS avg_temp,"
                    + " count(*) AS samples FROM %s GROUP BY 1, 2";
    private static final String DAILY =
            "SELECT date_trunc('day', time), round(avg(temperature), 6), count(*) FROM %s GROUP BY 1 ORDER BY 1";

    private final Connection postgres;
    private final Connection mullion;
    private final Random random = new Random(1);

    private interface Step {
        void run() throws SQLException, IOException;
    }

    private RollupBenchmark(Connection postgres, Connection mullion) {
        this.postgres = postgres;
        this.mullion = mullion;
    }

    public static void main(String[] arguments) throws SQLException, IOException {
        if (arguments.length > 1 || (arguments.length == 1 && !arguments[0].matches("[1-9]\\d{3,9}"))) {
            System.err.println("usage: bin/benchmark rollups [ROWS]   (at least 1000; 10000000 unless given)");
            System.exit(2);
        }
        long rows = arguments.length == 0 ? 10_000_000 : Long.parseLong(arguments[0]);
        System.out.println(Machine.describe());
        TestDatabase database = TestDatabases.create("postgresql");
        System.err.println("Loading " + rows + " rows");
        database.execute(
                "CREATE TABLE sensor_data" + COLUMNS,
                "INSERT INTO sensor_data SELECT timestamp '" + START + "' + i * " + BUCKETS * 3600.0 / rows
                        + "::float8 * interval '1 second', i % " + DEVICES
                        + ", i * 7919 % 4001 * 0.01 FROM generate_series(0::bigint, " + (rows - 1) + ") i",
                "CREATE INDEX ON sensor_data (time)",
                "VACUUM ANALYZE sensor_data",
                "CREATE MATERIALIZED VIEW hourly AS " + HOURLY.formatted("sensor_data") + " WITH NO DATA",
                "CREATE TABLE plain" + COLUMNS,
                "CREATE INDEX ON plain (time)",
                "CREATE TABLE watched (LIKE plain INCLUDING ALL)");
        String sources = "sources: {pg: {url: '" + database.url() + "', writable: true}}";
        try (ServedMullion server = new ServedMullion(sources);
                Connection postgres = database.connect();
                Connection mullion = DriverManager.getConnection(server.url())) {
            System.out.println(
                    Machine.product(database.url()) + ", " + rows + " rows in " + BUCKETS + " buckets; medians.\n");
            new RollupBenchmark(postgres, mullion).run((int) Math.min(rows, 1_000_000));
        }
        System.exit(0);
    }

    private void run(int copied) throws SQLException, IOException {
        String create = "CREATE ROLLUP %s WITH (detect = 'triggers') AS ";
        double load = median(
                1, () -> {}, () -> rows(mullion, create.formatted("hourly") + HOURLY.formatted("pg.sensor_data")));
        System.out.println("| | PostgreSQL | Mullion | ratio |\n|---|---:|---:|---:|");
        double view = median(SLOW_RUNS, this::addLateRow, () -> rows(postgres, "REFRESH MATERIALIZED VIEW hourly"));
        print("first load", view, load);
        rows(mullion, "REFRESH ROLLUP hourly");
        print("refresh after one late row", view, warm(this::addLateRow, () -> {
            String outcome = rows(mullion, "REFRESH ROLLUP hourly").get(0);
            require(outcome.startsWith("hourly true 1 "), outcome);
        }));
        List<String> expected = new ArrayList<>();
        double raw = median(
                SLOW_RUNS, expected::clear, () -> expected.addAll(rows(postgres, DAILY.formatted("sensor_data"))));
        String daily = DAILY.formatted("pg.sensor_data");
        require(rows(mullion, daily).equals(expected), "the daily rows differ from PostgreSQL's");
        print("daily query", raw, warm(() -> {}, () -> rows(mullion, daily)));
        addLateRow();
        print("daily query, with one bucket dirty", raw, warm(() -> {}, () -> rows(mullion, daily)));

        rows(mullion, "DROP ROLLUP hourly");
        rows(mullion, "CREATE ROLLUP plain AS " + HOURLY.formatted("pg.sensor_data"));
        print("refresh after one late row, with no triggers", view, median(SLOW_RUNS, this::addLateRow, () -> {
            String outcome = rows(mullion, "REFRESH ROLLUP plain").get(0);
            require(outcome.startsWith("plain true 1 "), outcome);
        }));
        rows(mullion, create.formatted("watched") + HOURLY.formatted("pg.watched"));
        copy(copied);
    }

    /** The two tables take turns, so that a change in the machine's load falls on both. */
    private void copy(int count) throws SQLException, IOException {
        byte[] lines = IntStream.range(0, count)
                .mapToObj(row -> Values.text(START.plusSeconds(row * (BUCKETS * 3600L) / count)) + "\t" + row % DEVICES
                        + "\t21.5\n")
                .collect(Collectors.joining())
                .getBytes(StandardCharsets.UTF_8);
        Map<String, List<Double>> times = Map.of("plain", new ArrayList<>(), "watched", new ArrayList<>());
        for (int run = 0; run < SLOW_RUNS; run++) {
            for (String table : times.keySet()) {
                times.get(table)
                        .add(median(
                                1,
                                () -> rows(postgres, "TRUNCATE " + table),
                                () -> postgres.unwrap(PGConnection.class)
                                        .getCopyAPI()
                                        .copyIn("COPY " + table + " FROM STDIN", new ByteArrayInputStream(lines))));
            }
        }
        double plain = middle(times.get("plain"));
        double watched = middle(times.get("watched"));
        System.out.printf(
                Locale.ROOT,
                "%nCOPY of %d rows: %.0f ms, and %.0f ms with the triggers (%+.0f%%).%n",
                count,
                plain,
                watched,
                (watched / plain - 1) * 100);
    }

    private void addLateRow() throws SQLException {
        rows(postgres, "INSERT INTO sensor_data VALUES ('" + START.plusHours(random.nextInt(BUCKETS)) + "', 1, 20)");
    }

    private static double warm(Step before, Step timed) throws SQLException, IOException {
        median(WARM_UPS, before, timed);
        return median(QUICK_RUNS, before, timed);
    }

    private static double median(int runs, Step before, Step timed) throws SQLException, IOException {
        List<Double> millis = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            before.run();
            long started = System.nanoTime();
            timed.run();
            millis.add((System.nanoTime() - started) / 1e6);
        }
        return middle(millis);
    }

    private static double middle(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    private static List<String> rows(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            List<String> rows = new ArrayList<>();
            ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
            while (result != null && result.next()) {
                StringJoiner row = new StringJoiner(" ");
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column).replaceFirst("\\.0*$|(\\.\\d*?)0+$", "$1"));
                }
                rows.add(row.toString());
            }
            return rows;
        }
    }

    private static void print(String what, double theirs, double ours) {
        System.out.printf(Locale.ROOT, "| %s | %.0f ms | %.1f ms | %.1f |%n", what, theirs, ours, theirs / ours);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalStateException(otherwise);
        }
    }
}
