package dev.mullion.integration.benchmark;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import dev.mullion.integration.database.LocalProcess;
import dev.mullion.integration.database.MongoServer;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.database.TrinoCluster;
import dev.mullion.integration.tpch.TpchData;
import dev.mullion.plan.Each;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs each workload in each contender, checks that the answers agree, and prints the table. */
@Command(
        name = "bin/benchmark",
        sortOptions = false,
        description =
                "Times Mullion beside its own other settings, Trino, foreign data wrappers, direct JDBC and DuckDB.")
public final class Comparison implements Callable<Integer> {

    /** Between them they scan, join and group tables of both databases. */
    private static final List<Integer> TPCH_WARM_UP = List.of(3, 10);

    private static final List<String> OTHER_ROWS = List.of("cold", "clients", "prepared", "bulk", "heap", "planning");

    @Option(
            names = "--rows",
            split = ",",
            paramLabel = "ROW",
            defaultValue = "a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t,u,v,cold,clients,prepared,bulk,heap,planning",
            description =
                    "a to v, one TPC-H query such as j5, cold, clients, prepared, bulk, heap or planning. All by default.")
    private List<String> rows;

    @Option(
            names = "--contenders",
            split = ",",
            paramLabel = "NAME",
            defaultValue = "mullion,always,never,avatica,trino,fdw,direct,duckdb",
            description = "Of ${DEFAULT-VALUE}, which is the default, and calcite.")
    private Set<Contender> contenders;

    @Option(
            names = "--postgresql",
            paramLabel = "URL",
            description = "A database to use and keep. Tables that it lacks are loaded.")
    private String postgresUrl;

    @Option(names = "--mysql", paramLabel = "URL", description = "The same, for MySQL.")
    private String mysqlUrl;

    @Option(names = "--mongodb", paramLabel = "URL", description = "The same, for MongoDB.")
    private String mongoUrl;

    @Option(names = "--duckdb", paramLabel = "FILE", description = "The same, for the local copy.")
    private Path copy;

    @Option(
            names = "--link",
            split = ",",
            paramLabel = "MS,MBIT",
            description =
                    "Puts a link of that round trip and speed between Mullion and its sources. No other contender then runs.")
    private List<Integer> link = List.of();

    @Option(names = "--help", usageHelp = true, description = "Shows this text.")
    boolean help;

    private Contenders started;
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

    /** Gives 1 if Mullion fails a query, or if any contender but Calcite has another answer. A missed target is no failure. */
    @Override
    public Integer call() throws SQLException {
        List<Workload> chosen = chosen();
        List<Contender> running = contenders.stream()
                .filter(each -> link.isEmpty() || each.isMullion())
                .sorted()
                .toList();
        if (running.contains(Contender.TRINO)) {
            // Finding Trino missing after minutes of loading would waste them.
            TrinoCluster.home();
        }
        System.out.println(Machine.describe());
        Databases databases = new Databases(
                database("postgresql", postgresUrl),
                database("mysql", mysqlUrl),
                mongoUrl == null ? MongoServer.url(MongoServer.create().getName()) : mongoUrl);
        databases.fill(
                rows.stream().anyMatch(row -> !row.startsWith("j")),
                rows.stream().anyMatch(row -> row.startsWith("j") || row.equals("planning")));
        UnaryOperator<String> route = link.isEmpty()
                ? UnaryOperator.identity()
                : new SlowLink(Duration.ofMillis(link.get(0)), link.get(1))::to;
        started = new Contenders(
                databases,
                route,
                copy == null ? new LocalProcess("copy").folder().resolve("copy.duckdb") : copy);
        Loads loads =
                new Loads(started, Each.filter(running, each -> each == Contender.MULLION || each == Contender.TRINO));
        // The direct driver shows how much of a cold time is the database's.
        report(
                "cold",
                new Loads(
                                started,
                                Each.filter(
                                        running,
                                        EnumSet.of(Contender.MULLION, Contender.TRINO, Contender.DIRECT)::contains))
                        ::cold);
        if (!chosen.isEmpty()) {
            Map<Contender, Client> clients = Maps.toMap(running, started::connect);
            System.out.println("\n" + started.products() + ".\n");
            compare(chosen, clients);
            clients.values().forEach(Client::close);
        }
        report("clients", loads::clients);
        Supplier<BesideDirect> besideDirect = () -> new BesideDirect(
                started.mullion().postgresUrl(), databases.postgres().url());
        report("prepared", () -> besideDirect.get().prepared());
        report("bulk", () -> besideDirect.get().bulk());
        started.close();
        report("heap", () -> checkSmallHeap(databases));
        report("planning", () -> PlanningTimes.measure(databases));
        return sound ? 0 : 1;
    }

    private void report(String row, Supplier<String> measurement) {
        if (rows.contains(row) && link.isEmpty()) {
            System.out.println(measurement.get());
        }
    }

    private List<Workload> chosen() {
        List<Workload> all = Workload.all();
        for (String row : rows) {
            if (!OTHER_ROWS.contains(row) && all.stream().noneMatch(workload -> workload.isNamed(row))) {
                throw new IllegalArgumentException("there is no row " + row + "; the rows are a to v, j1 to j22, "
                        + String.join(", ", OTHER_ROWS));
            }
        }
        return all.stream()
                .filter(workload -> rows.stream().anyMatch(workload::isNamed))
                .toList();
    }

    private static TestDatabase database(String kind, String url) {
        return url == null ? TestDatabases.create(kind) : new Databases.Given(kind, url);
    }

    private void compare(List<Workload> chosen, Map<Contender, Client> clients) {
        Report report = new Report(System.out, List.copyOf(clients.keySet()));
        for (Workload workload : chosen) {
            if (workload.name().equals("j1") && rows.contains("j")) {
                warmForTpch(clients);
            }
            Map<Contender, Cell> cells = checked(measure(workload, clients));
            report.row(
                    workload,
                    cells,
                    SettingLag.measure(workload, cells, clients),
                    workload.is(Workload.Trait.NEAR_LOCAL)
                                    && clients.containsKey(Contender.NEVER)
                                    && clients.containsKey(Contender.DUCKDB)
                            ? Cell.measure(
                                            clients.get(Contender.NEVER),
                                            Workload.of("", "", workload.inputs(), 0),
                                            Contender.MULLION.cap(0),
                                            false)
                                    .least()
                            : OptionalDouble.empty());
        }
        report.finish();
    }

    private static void warmForTpch(Map<Contender, Client> clients) {
        for (Contender contender : List.of(Contender.MULLION, Contender.TRINO)) {
            if (clients.containsKey(contender)) {
                TPCH_WARM_UP.forEach(number -> clients.get(contender).run(TpchData.query(number), contender.cap(0)));
            }
        }
    }

    private static Map<Contender, Cell> measure(Workload workload, Map<Contender, Client> clients) {
        Map<Contender, Cell> cells = new EnumMap<>(Contender.class);
        clients.forEach((contender, client) -> {
            if (contender.runs(workload)) {
                double ours = cells.containsKey(Contender.MULLION)
                        ? cells.get(Contender.MULLION).least().orElse(0)
                        : 10_000;
                Machine.awaitIdle();
                cells.put(contender, Cell.measure(client, workload, contender.cap(ours), contender.warmsUp()));
            }
        });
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
                case ALWAYS, NEVER, AVATICA -> judged instanceof Cell.Timed || judged instanceof Cell.TimedOut;
                case TRINO, FDW, DIRECT, DUCKDB -> !(judged instanceof Cell.Disagreed);
                case CALCITE -> true;
            };
        });
        return checked;
    }

    /** All 2 million rows pass through a server whose heap could not hold them. */
    private String checkSmallHeap(Databases databases) {
        String query = Workload.TOP_TEN;
        Duration cap = Duration.ofMinutes(2);
        try (ServedMullion server = started.serve("-Xmx256m");
                Client mullion = Contenders.connect(server, "never");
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
            return "- As the first query of a server with a 256 MB heap, b with `pushdown = 'never'` " + outcome;
        }
    }
}
