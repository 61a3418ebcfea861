package dev.mullion.integration.benchmark;

import com.google.common.base.Throwables;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.database.TrinoCluster;
import dev.mullion.integration.tpch.TpchData;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs each workload in each contender, checks that the answers agree, and prints the table. */
@Command(
        name = "bin/benchmark",
        sortOptions = false,
        description = "Times Mullion beside Trino, direct JDBC and stock Calcite.")
public final class Comparison implements Callable<Integer> {
    private static final String NEVER = "SET pushdown = 'never'";
    private static final String TRINO_HEAP = "8g";

    /** Between them they scan, join and group tables of both databases. */
    private static final List<Integer> TPCH_WARM_UP = List.of(3, 10);

    @Option(
            names = "--rows",
            split = ",",
            paramLabel = "ROW",
            defaultValue = "a,b,c,d,e,f,g,h,i,j,heap,planning",
            description = "a to j, one TPC-H query such as j5, heap or planning. All by default.")
    private List<String> rows;

    @Option(
            names = "--contenders",
            split = ",",
            paramLabel = "NAME",
            defaultValue = "mullion,trino,direct,calcite",
            description = "Of ${DEFAULT-VALUE}. All by default.")
    private Set<Contender> contenders;

    @Option(
            names = "--postgresql",
            paramLabel = "URL",
            description = "A database to use and keep. Tables that it lacks are loaded.")
    private String postgresUrl;

    @Option(names = "--mysql", paramLabel = "URL", description = "The same, for MySQL.")
    private String mysqlUrl;

    @Option(
            names = "--mullion",
            paramLabel = "URL",
            description = "A running Mullion that has both databases as sources.")
    private String mullionUrl;

    @Option(
            names = "--trino",
            paramLabel = "URL",
            description = "A running Trino that has them as the catalogs pg and my.")
    private String trinoUrl;

    @Option(names = "--help", usageHelp = true, description = "Shows this text.")
    boolean help;

    private Databases databases;
    private boolean sound = true;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Comparison())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    Throwables.getCausalChain(failure).forEach(cause -> System.err.println(cause.getMessage()));
                    return 2;
                })
                .execute(arguments));
    }

    /** Gives 1 if Mullion fails a query, or if Trino or direct JDBC has another answer. A missed target is no failure. */
    @Override
    public Integer call() throws SQLException {
        List<Workload> chosen = chosen();
        if (contenders.contains(Contender.TRINO) && trinoUrl == null) {
            // Finding Trino missing after minutes of loading would waste them.
            TrinoCluster.home();
        }
        String machine = Machine.describe();
        databases = new Databases(database("postgresql", postgresUrl), database("mysql", mysqlUrl));
        databases.fill(
                rows.stream().anyMatch(row -> !row.startsWith("j")),
                rows.stream().anyMatch(row -> row.startsWith("j") || row.equals("planning")));
        Map<Contender, Client> clients = new EnumMap<>(Contender.class);
        for (Contender contender : contenders) {
            clients.put(contender, connect(contender));
        }
        System.out.println(machine + " " + products() + ".\n");
        if (!chosen.isEmpty()) {
            compare(chosen, clients);
        }
        clients.values().forEach(Client::close);
        if (rows.contains("heap") && contenders.contains(Contender.MULLION)) {
            checkSmallHeap();
        }
        if (rows.contains("planning") && contenders.contains(Contender.MULLION)) {
            System.out.println("\n" + PlanningTimes.measure(databases));
        }
        System.out.println("\n" + method());
        return sound ? 0 : 1;
    }

    private List<Workload> chosen() {
        List<Workload> all = Workload.all();
        for (String row : rows) {
            if (!List.of("heap", "planning").contains(row)
                    && all.stream().noneMatch(workload -> workload.isNamed(row))) {
                throw new IllegalArgumentException(
                        "there is no row " + row + "; the rows are a to j, j1 to j22, heap and planning");
            }
        }
        return all.stream()
                .filter(workload -> rows.stream().anyMatch(workload::isNamed))
                .toList();
    }

    private static TestDatabase database(String kind, String url) {
        return url == null ? TestDatabases.create(kind) : new Databases.Given(kind, url);
    }

    private Client connect(Contender contender) throws SQLException {
        return switch (contender) {
            case MULLION -> {
                mullionUrl = mullionUrl == null ? serve("").url() : mullionUrl;
                yield new JdbcClient(mullionUrl, Map.of());
            }
            case TRINO -> {
                trinoUrl = trinoUrl == null ? startTrino(databases).url() : trinoUrl;
                try (Connection mysql = databases.mysql().connect()) {
                    yield new JdbcClient(trinoUrl, Databases.mysqlTables("my." + mysql.getCatalog()), "USE pg.public");
                }
            }
            case DIRECT ->
                new JdbcClient(
                        databases.postgres().url(),
                        Map.of("names", "SELECT * FROM (VALUES " + Databases.names() + ") v (ticker, sector)"));
            case CALCITE -> new StockCalcite(databases);
        };
    }

    private ServedMullion serve(String javaOptions) {
        return new ServedMullion(
                Map.of("pg", databases.postgres().url(), "my", databases.mysql().url()), javaOptions, "{}");
    }

    /** Mullion remembers a table's description, which Trino does only when asked. */
    static TrinoCluster startTrino(Databases databases) {
        Map<String, Map<String, String>> catalogs = Map.of(
                "pg", new HashMap<>(TrinoCluster.catalog(databases.postgres())),
                "my", new HashMap<>(TrinoCluster.catalog(databases.mysql())));
        catalogs.values().forEach(catalog -> catalog.put("metadata.cache-ttl", "1h"));
        return TrinoCluster.start(catalogs, 0, TRINO_HEAP);
    }

    private void compare(List<Workload> chosen, Map<Contender, Client> clients) {
        Report report = new Report(System.out, List.copyOf(clients.keySet()));
        Map<Contender, Cell> cells = new EnumMap<>(Contender.class);
        for (Workload workload : chosen) {
            if (workload.name().equals("j1") && rows.contains("j")) {
                warmForTpch(workload, clients);
            }
            if (workload.is(Workload.Trait.NEVER_PUSHED)) {
                cells = neverPushed(workload, cells);
            } else {
                // The answers of the row above can fill half the heap, and collecting around them would be timed.
                cells.clear();
                cells = measure(workload, clients);
            }
            report.row(workload, checked(cells));
        }
        report.finish();
    }

    private static void warmForTpch(Workload first, Map<Contender, Client> clients) {
        for (Contender contender : List.of(Contender.MULLION, Contender.TRINO)) {
            if (clients.containsKey(contender)) {
                TPCH_WARM_UP.forEach(
                        number -> clients.get(contender).run(TpchData.query(number), contender.cap(first)));
            }
        }
    }

    private static Map<Contender, Cell> measure(Workload workload, Map<Contender, Client> clients) {
        Map<Contender, Cell> cells = new EnumMap<>(Contender.class);
        clients.forEach((contender, client) -> {
            // No one database holds all of TPC-H.
            if (contender != Contender.DIRECT || !workload.is(Workload.Trait.TPCH)) {
                cells.put(contender, Cell.measure(client, workload, contender.cap(workload)));
            }
        });
        return cells;
    }

    /** The others' cells are those of the row above, which has the same query. */
    private Map<Contender, Cell> neverPushed(Workload workload, Map<Contender, Cell> above) {
        Map<Contender, Cell> cells = new EnumMap<>(above);
        if (contenders.contains(Contender.MULLION)) {
            try (Client client = new JdbcClient(mullionUrl, Map.of(), NEVER)) {
                cells.put(Contender.MULLION, Cell.measure(client, workload, Contender.MULLION.cap(workload)));
            }
        }
        return cells;
    }

    private Map<Contender, Cell> checked(Map<Contender, Cell> cells) {
        Map<Contender, Cell> checked = new EnumMap<>(Contender.class);
        Optional<Cell> reference =
                cells.values().stream().filter(Cell.Timed.class::isInstance).findFirst();
        cells.forEach((contender, cell) -> {
            Cell judged = reference.map(cell::checkedAgainst).orElse(cell);
            checked.put(contender, judged);
            sound &= switch (contender) {
                case MULLION -> judged instanceof Cell.Timed;
                case TRINO, DIRECT -> !(judged instanceof Cell.Disagreed);
                case CALCITE -> true;
            };
        });
        return checked;
    }

    /** All 2 million rows pass through a server whose heap could not hold them. */
    private void checkSmallHeap() {
        String query = Workload.TOP_TEN;
        Duration cap = Duration.ofMinutes(2);
        try (ServedMullion server = serve("-Xmx256m");
                Client mullion = new JdbcClient(server.url(), Map.of(), NEVER);
                Client direct = new JdbcClient(databases.postgres().url(), Map.of())) {
            Run ours = mullion.run(query, cap);
            String outcome = "**failed**: " + ours;
            if (ours instanceof Run.Answered answered && direct.run(query, cap) instanceof Run.Answered expected) {
                outcome = Answer.of(answered.rows(), false)
                        .differenceFrom(Answer.of(expected.rows(), false))
                        .map(difference -> "**failed**: " + difference)
                        .orElse("gave PostgreSQL's answer in " + Cell.time(answered.millis()));
            }
            sound &= !outcome.startsWith("**");
            System.out.println("\nAs the first query of a server with a 256 MB heap, b with `pushdown = 'never'` "
                    + outcome + ".");
        }
    }

    private String products() {
        return Stream.of(
                        databases.postgres().url(),
                        databases.mysql().url(),
                        contenders.contains(Contender.TRINO) ? trinoUrl : null)
                .filter(Objects::nonNull)
                .map(Machine::product)
                .collect(Collectors.joining(", "));
    }

    private static String method() {
        return """
                A time runs from sending the text to reading the last value, on one reused JDBC statement. It is the median of at
                least 3 runs and %d s, after at least one run and %d s of warm-up (%d s if runs take under a second); a run over %d s stands alone. Each TPC-H query has one run, or the
                median of those that fit in %1$d s. Numbers are compared at the shorter of their scales, since Trino rounds an
                average to its argument's scale. Direct JDBC has `names` as a VALUES list.""".formatted(
                        Cell.MEASURING.toSeconds(),
                        Cell.WARM_UP.toSeconds(),
                        Cell.QUICK_WARM_UP.toSeconds(),
                        Cell.LONG_RUN.toSeconds());
    }
}
