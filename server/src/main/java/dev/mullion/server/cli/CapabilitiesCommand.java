package dev.mullion.server.cli;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.admin.report.Capabilities;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.source.Source;
import dev.mullion.server.config.Config;
import dev.mullion.server.report.ReportFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "capabilities", description = "Report what each source is sent, or every dialect when there are none.")
final class CapabilitiesCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    ConfigOptions options = new ConfigOptions();

    @Option(names = "--probe", description = "Prove each claim on the live source, read-only, on literal rows.")
    boolean probe;

    @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default), markdown, json or html.")
    ReportFormat format = ReportFormat.TABLE;

    CapabilitiesCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Config config = options.load(terminal);
        if (config.sources().isEmpty()) {
            if (probe) {
                terminal.tell("Nothing was probed: that takes a source, from --config or --source.");
            }
            terminal.print(format.print(Capabilities.ofEveryDialect()));
            return Main.OK;
        }
        List<Capabilities> columns = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        try (Engine engine = config.openEngine()) {
            for (SourceConfig configured : config.sources()) {
                Source source = engine.catalog().source(configured.name());
                try {
                    columns.add(Capabilities.of(
                            source, config.defaults().pushdown(), probe ? engine.probe(source) : Map.of()));
                } catch (MullionException failure) {
                    problems.add(String.valueOf(failure.getMessage()));
                }
            }
        }
        for (Capabilities column : columns) {
            column.failures()
                    .forEach(feature -> problems.add(column.name() + ": " + feature.title() + " failed its probe: "
                            + column.detail(feature).orElse("")));
        }
        if (!columns.isEmpty()) {
            terminal.print(format.print(columns));
        }
        problems.forEach(terminal::tell);
        return problems.isEmpty() ? Main.OK : Main.FAILED;
    }
}
