package dev.mullion.integration.serving;

import dev.mullion.integration.database.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Many clients with mixed queries, each answer checked against one worked out here. */
final class Workload {
    static final int CLIENTS = 64;

    private static final int ROWS = 40_000;
    private static final int KEYS = 200;
    private static final int STEPS_PER_CONNECTION = 40;
    private static final long STALL_MILLIS = 4_000;

    enum Step {
        LOOKUP,
        GROUP,
        WINDOW,
        JOIN,
        SCAN,
        FAULT,
        BROWSE,
        ABANDON,
        SLOW,
        TIMEOUT,
        STALL
    }

    private static final List<Step> QUICK =
            Stream.of(Step.values()).takeWhile(step -> step != Step.SLOW).toList();

    private final Served server;
    private final Map<Step, LongAdder> done = new ConcurrentHashMap<>();
    private final LongAdder busy = new LongAdder();
    private final LongAdder rowsChecked = new LongAdder();
    private final Collection<String> faults = new ConcurrentLinkedQueue<>();

    Workload(Served server) {
        this.server = server;
    }

    /** Makes the data, and gives the config that serves it. */
    static String prepare(TestDatabase database, Path folder) throws IOException {
        database.execute(
                "CREATE TABLE ticks (id int PRIMARY KEY, k int NOT NULL, v int NOT NULL, label text NOT NULL)",
                "INSERT INTO ticks SELECT n, n % " + KEYS + ", n * 7 % 1009, 'row ' || n FROM generate_series(1, "
                        + ROWS + ") n",
                "CREATE INDEX ON ticks (k)",
                "ANALYZE ticks",
                "CREATE VIEW drowsy AS SELECT 1 AS n FROM pg_sleep(1)",
                "CREATE VIEW asleep AS SELECT 1 AS n FROM pg_sleep(3600)");
        Path names = Files.writeString(
                folder.resolve("names.csv"),
                IntStream.range(0, KEYS)
                        .mapToObj(key -> key + ",key " + key + "\n")
                        .collect(Collectors.joining("", "k,name\n", "")));
        return """
                limits: {memory: 256MB}
                sources:
                  pg: {url: '%1$s'}
                  slow: {url: '%1$s', pool_size: 2}
                  files: {path: '%2$s'}
                users:
                  ana: {password_hash: HASH(ana-secret), sources: [pg.ticks, slow, files]}
                  hasty: {password_hash: HASH(hasty-secret), sources: [slow], query_timeout: 1s}
                  careless0: {password_hash: HASH(careless0-secret), sources: [pg.ticks]}
                  careless1: {password_hash: HASH(careless1-secret), sources: [pg.ticks]}
                  careless2: {password_hash: HASH(careless2-secret), sources: [pg.ticks]}
                  ops: {password_hash: HASH(ops-secret), admin: true}
                """.formatted(database.url(), names);
    }

    /** Runs every client for as long as the condition holds of its count of steps. The last six are the awkward ones. */
    void run(IntPredicate goOn) throws Exception {
        List<Future<Object>> clients = IntStream.range(0, CLIENTS)
                .mapToObj(client -> Sql.start(() -> client(client, goOn)))
                .toList();
        for (Future<Object> client : clients) {
            client.get();
        }
    }

    /** Has one of the three careless users do one thing after another, by each protocol in turn, and gives how many. */
    int beCareless(int number, BooleanSupplier goOn) throws SQLException {
        Carelessness[] ways = Carelessness.values();
        int round = 0;
        for (; goOn.getAsBoolean(); round++) {
            try (Connection connection = server.connect("careless" + number, (number + round / ways.length) % 2 == 0)) {
                Carelessness way = ways[(3 * number + round) % ways.length];
                String refusal = way.refusal(connection);
                if (!refusal.matches("(?s)\\[(LIMIT_EXCEEDED|BUSY)].*")) {
                    faults.add(way + " ended with: " + refusal);
                }
            }
        }
        return round;
    }

    List<String> faults() {
        return List.copyOf(faults);
    }

    /** The steps that gave the right answer. */
    Map<Step, Long> done() {
        Map<Step, Long> counts = new TreeMap<>();
        done.forEach((step, count) -> counts.put(step, count.sum()));
        return counts;
    }

    long busy() {
        return busy.sum();
    }

    long rowsChecked() {
        return rowsChecked.sum();
    }

    private Object client(int number, IntPredicate goOn) throws SQLException, InterruptedException {
        Random random = new Random(31L * number + rowsChecked.sum());
        int awkward = CLIENTS - 1 - number;
        Optional<Step> only = awkward < 6
                ? Optional.of(List.of(Step.SLOW, Step.TIMEOUT, Step.STALL).get(awkward % 3))
                : Optional.empty();
        String user = only.equals(Optional.of(Step.TIMEOUT)) ? "hasty" : number % 4 == 0 ? "ops" : "ana";
        String url = Served.jdbcUrl(server.httpUrl());
        int steps = 0;
        while (goOn.test(steps)) {
            String address = number % 8 == 1
                    ? url.replace("protobuf", "json")
                    : number % 3 == 2 ? server.postgresUrl("mullion") : url;
            try (Connection connection = DriverManager.getConnection(address, user, user + "-secret")) {
                do {
                    attempt(only.orElse(QUICK.get((number + steps) % QUICK.size())), connection, random);
                    steps += only.isPresent() ? QUICK.size() : 1;
                } while (steps % STEPS_PER_CONNECTION != 0 && goOn.test(steps));
            }
        }
        return steps;
    }

    private void attempt(Step step, Connection connection, Random random) throws InterruptedException {
        try {
            Answer answer = take(step, connection, random);
            if (!answer.given().equals(answer.expected())) {
                faults.add(step + " gave " + answer.given().size() + " rows, not the right "
                        + answer.expected().size() + "; the first: "
                        + answer.given().stream().findFirst().orElse(""));
                return;
            }
            rowsChecked.add(answer.given().size());
            done.computeIfAbsent(step, unused -> new LongAdder()).increment();
        } catch (SQLException | RuntimeException failure) {
            if (Sql.said(failure).startsWith("[BUSY]")) {
                busy.increment();
            } else {
                faults.add(step + " failed: " + Sql.said(failure));
            }
        }
    }

    private record Answer(List<String> given, List<String> expected) {}

    private static Answer take(Step step, Connection connection, Random random)
            throws SQLException, InterruptedException {
        int id = 1 + random.nextInt(ROWS - 5_000);
        int key = random.nextInt(KEYS);
        String mode = "SET pushdown = '" + (random.nextInt(4) == 0 ? "never" : "auto") + "'; ";
        return switch (step) {
            case LOOKUP -> new Answer(lookUp(connection, id), List.of(whole(id)));
            case GROUP ->
                new Answer(
                        Sql.rows(connection, mode + "SELECT k, SUM(v) FROM pg.ticks WHERE k = " + key + " GROUP BY k"),
                        List.of(key + " " + sum(key)));
            case WINDOW ->
                new Answer(
                        Sql.rows(
                                connection,
                                mode + "π id, s (τ id (ROLLING SUM(v) OVER 2 ROWS SORT id AS s (σ k = " + key
                                        + " (pg.ticks))))"),
                        ids(key).mapToObj(each -> each + " " + (value(each) + (each > KEYS ? value(each - KEYS) : 0)))
                                .toList());
            case JOIN ->
                new Answer(
                        Sql.rows(
                                connection,
                                mode + "SELECT name, SUM(v) FROM pg.ticks t JOIN files.names n ON n.k = t.k"
                                        + " WHERE name = 'key " + key + "' GROUP BY name"),
                        List.of("key " + key + " " + sum(key)));
            case SCAN ->
                new Answer(
                        Sql.rows(
                                connection,
                                mode + "SELECT * FROM pg.ticks WHERE id >= " + id + " ORDER BY id LIMIT 5000"),
                        IntStream.range(id, id + 5_000)
                                .mapToObj(Workload::whole)
                                .toList());
            case FAULT ->
                failure(connection, mode + "SELECT 1 / (id - id) FROM pg.ticks WHERE id = " + id, "[DIVISION_BY_ZERO]");
            case BROWSE ->
                new Answer(
                        Sql.rows(
                                        Sql.isPostgres(connection)
                                                ? connection.getMetaData().getColumns(null, "pg", "ticks", null)
                                                : connection.getMetaData().getColumns("pg", "public", "ticks", null))
                                .stream()
                                .map(row -> row.split(" ", -1)[3])
                                .toList(),
                        List.of("id", "k", "v", "label"));
            case ABANDON -> new Answer(readAll(connection, 1, 0), List.of(whole(1)));
            case SLOW -> new Answer(Sql.rows(connection, "SELECT n FROM slow.drowsy"), List.of("1"));
            case TIMEOUT -> failure(connection, "SELECT n FROM slow.asleep", "[TIMEOUT]");
            case STALL ->
                new Answer(
                        readAll(connection, ROWS, STALL_MILLIS),
                        IntStream.rangeClosed(1, ROWS).mapToObj(Workload::whole).toList());
        };
    }

    private static List<String> lookUp(Connection connection, int id) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("SELECT * FROM pg.ticks WHERE id = ?")) {
            statement.setInt(1, id);
            return Sql.rows(statement.executeQuery());
        }
    }

    /** Asks for the whole table, waits, and reads so many rows of it. */
    private static List<String> readAll(Connection connection, int count, long stallMillis)
            throws SQLException, InterruptedException {
        try (Statement statement = connection.createStatement()) {
            ResultSet rows = statement.executeQuery("SELECT * FROM pg.ticks ORDER BY id");
            Thread.sleep(stallMillis);
            List<String> lines = new ArrayList<>();
            while (lines.size() < count && rows.next()) {
                lines.add(rows.getInt(1) + " " + rows.getInt(2) + " " + rows.getInt(3) + " " + rows.getString(4));
            }
            return lines;
        }
    }

    private static Answer failure(Connection connection, String query, String code) throws SQLException {
        try {
            return new Answer(Sql.rows(connection, query), List.of(code));
        } catch (SQLException failure) {
            if (!Sql.said(failure).startsWith(code)) {
                throw failure;
            }
            return new Answer(List.of(), List.of());
        }
    }

    private static int value(int id) {
        return id * 7 % 1009;
    }

    private static String whole(int id) {
        return id + " " + id % KEYS + " " + value(id) + " row " + id;
    }

    private static IntStream ids(int key) {
        return IntStream.rangeClosed(1, ROWS).filter(id -> id % KEYS == key);
    }

    private static int sum(int key) {
        return ids(key).map(Workload::value).sum();
    }
}
