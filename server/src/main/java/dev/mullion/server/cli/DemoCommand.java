package dev.mullion.server.cli;

import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.server.config.Config;
import dev.mullion.server.console.Operations;
import dev.mullion.server.demo.DemoSources;
import dev.mullion.server.endpoint.Endpoint;
import dev.mullion.server.output.Format;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Serve sample sources, and run a few queries on them with their plans.")
final class DemoCommand implements Callable<Integer> {
    private record Example(String title, String query) {}

    private static final List<Example> EXAMPLES = List.of(
            new Example("A rolling average, computed by DuckDB", """
                    τ ticker, t (ROLLING AVG(price) OVER 3 ROWS SORT t PER ticker AS avg3 (duck.ticks))"""),
            new Example("The filter on ticker reaches H2's WHERE; the one on avg3 stays here", """
                    τ t (σ ticker = "ACME" AND avg3 > 100 (
                      ROLLING AVG(price) OVER 3 ROWS SORT t PER ticker AS avg3 (h2.ticks)))"""),
            new Example("SQL, with a window over a join of SQLite and H2", """
                    SELECT n.name, SUM(k.qty) AS qty, RANK() OVER (ORDER BY SUM(k.qty) DESC) AS place
                    FROM lite.ticks k JOIN h2.names n ON n.ticker = k.ticker
                    GROUP BY n.name
                    ORDER BY place"""),
            new Example("A running total over a JSON file, joined to SQLite", """
                    SELECT o.id, n.name, o.qty, SUM(o.qty) OVER (PARTITION BY o.ticker ORDER BY o.placed) AS so_far
                    FROM files.orders o JOIN lite.names n ON n.ticker = o.ticker
                    ORDER BY o.id"""));

    private final Terminal terminal;

    @Option(names = "--once", description = "Exit after the queries.")
    boolean once;

    @Option(
            names = "--port",
            paramLabel = "N",
            converter = PortConverter.class,
            description = "Default: 8765, or any free one with --once.")
    @Nullable
    Integer port;

    DemoCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, ExecutionException, InterruptedException {
        try (OpenResources resources = new OpenResources()) {
            // A start is mostly the loading of classes, and the drivers, the planner and the endpoint share few.
            DemoSources sources = resources.add(DemoSources.empty());
            SideTask filling = resources.add(SideTask.start("mullion-demo-data", sources::fill));
            Config config = sources.config();
            Engine engine = resources.add(config.openEngine());
            SideTask warming = resources.add(
                    SideTask.start("mullion-warm-up", () -> WarmUp.query(engine, new QueryScope(), 1, () -> {})));
            Endpoint endpoint = resources.add(
                    Endpoint.start(engine, config.host(), Objects.requireNonNullElse(port, once ? 0 : config.port())));
            if (!once) {
                Operations.mount(engine, endpoint);
                engine.scheduler().start();
            }
            terminal.print("Sources: duck (DuckDB), lite (SQLite) and h2 (H2), each with the tables ticks and names;"
                    + " files (JSON), with orders.");
            try (Runner runner = RemoteRunner.connect(endpoint.httpUrl(), new Properties(), List.of())) {
                filling.await();
                warming.await();
                for (Example example : EXAMPLES) {
                    show(example, runner);
                }
            }
            terminal.print("\n" + endpoint.postgresHint() + "\nJDBC URL: " + endpoint.jdbcUrl());
            if (!once) {
                terminal.tell("Serving until Ctrl-C. Open " + endpoint.httpUrl()
                        + "/admin, or from another terminal try:\n  " + System.getProperty("mullion.command", "mullion")
                        + " run --url " + endpoint.httpUrl()
                        + " -e 'SELECT * FROM lite.names'");
                endpoint.join();
            }
        }
        return Main.OK;
    }

    private void show(Example example, Runner runner) throws IOException {
        terminal.print("\n-- " + example.title() + "\n" + example.query() + "\n\n");
        Results results = new Results(Format.TABLE, false, terminal);
        for (Statement statement : Script.parse(example.query() + ";\nEXPLAIN " + example.query())) {
            runner.run(statement, results, new QueryScope());
        }
    }
}
