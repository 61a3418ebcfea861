package dev.mullion.server.cli;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.parse.ControlCommand;
import dev.mullion.engine.session.Engine;
import dev.mullion.server.config.Config;
import dev.mullion.server.console.Operations;
import dev.mullion.server.endpoint.Endpoint;
import dev.mullion.server.observe.QueryLog;
import dev.mullion.server.serve.Reloader;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Serve the sources over JDBC and PostgreSQL's protocol until stopped.")
final class ServeCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    ConfigOptions options = new ConfigOptions();

    @Option(
            names = "--port",
            paramLabel = "N",
            converter = PortConverter.class,
            description = "In place of the config's port; 0 takes any free one.")
    @Nullable
    Integer port;

    ServeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!options.namesSources()) {
            throw ErrorCode.CONFIG.error(
                    "serve needs --config FILE or --source NAME=URL_OR_PATH; demo has sample sources");
        }
        Config config = options.load(terminal);
        FolderCheck.problems(config).forEach(problem -> terminal.tell("warning: " + problem));
        try (OpenResources resources = new OpenResources()) {
            Engine engine = resources.add(config.openEngine());
            config.server().queryLog().ifPresent(log -> engine.queries().listen(engine.own(QueryLog.open(log))));
            Endpoint endpoint = resources.add(
                    Endpoint.start(engine, config.server().withPort(Objects.requireNonNullElse(port, config.port()))));
            Operations.mount(engine, endpoint);
            engine.scheduler().start();
            Reloader reloader = new Reloader(() -> options.load(terminal), config, engine, endpoint);
            engine.handle(ControlCommand.Reload.class, reloader);
            resources.add(WarmUp.start(engine, config.sources()));
            Signals.install(endpoint, reloader, terminal);
            terminal.print("Mullion is ready at " + endpoint.jdbcUrl());
            terminal.tell(endpoint.postgresHint());
            terminal.tell("The console is at " + endpoint.httpUrl() + "/admin");
            endpoint.join();
        }
        return Main.OK;
    }
}
