package dev.mullion.server.cli;

import dev.mullion.engine.error.ErrorCode;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Print the tab completion script for bash and zsh.",
        footer = "To use it in this shell: source <(mullion completion)")
final class CompletionCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it
    CommandSpec command;

    @Parameters(arity = "0..1", paramLabel = "SHELL", description = "bash or zsh. One script serves both.")
    String shell = "bash";

    CompletionCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (!shell.equals("bash") && !shell.equals("zsh")) {
            throw ErrorCode.CONFIG.error("there is completion for bash and zsh only");
        }
        CommandSpec root = command.root();
        String script = AutoComplete.bash(root.name(), root.commandLine());
        // The shell's own completion of file names stays on, for a script and for the path in --source.
        terminal.out().write(script.replaceAll("(?m)^.*compopt \\+o default\n", ""));
        terminal.out().flush();
        return Main.OK;
    }
}
