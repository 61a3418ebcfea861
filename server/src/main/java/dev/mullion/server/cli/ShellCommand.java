package dev.mullion.server.cli;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.server.config.Config;
import dev.mullion.server.output.Format;
import dev.mullion.server.shell.Shell;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "shell", description = "Type SQL or algebra statements, to run here or on a server.")
final class ShellCommand implements Callable<Integer> {
    private static final Duration TAB_PATIENCE = Duration.ofMillis(1500);

    private final Terminal terminal;

    @Mixin
    SessionOptions options = new SessionOptions();

    @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default), csv, json or jsonl.")
    Format format = Format.TABLE;

    @Option(names = "--history", paramLabel = "FILE", description = "Default: ~/.local/state/mullion/history.")
    @Nullable
    Path history;

    @Option(names = "--no-history", description = "Neither read nor write a history file.")
    boolean noHistory;

    ShellCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Config config = options.load(terminal);
        try (OpenResources resources = new OpenResources()) {
            Shell shell = resources.add(new Shell(resources.add(options.open(config, terminal)), format, TAB_PATIENCE));
            Optional<org.jline.terminal.Terminal> screen = screen();
            if (screen.isEmpty()) {
                return follow(shell);
            }
            shell.converse(resources.add(screen.get()), noHistory ? Optional.empty() : Optional.of(historyFile()));
            return Main.OK;
        }
    }

    private int follow(Shell shell) throws IOException {
        BufferedReader lines =
                new BufferedReader(new InputStreamReader(terminal.in(), StandardCharsets.UTF_8.newDecoder()));
        try {
            return shell.follow(lines, terminal.out(), terminal.err()) ? Main.OK : Main.FAILED;
        } catch (CharacterCodingException malformed) {
            throw ErrorCode.CONFIG.error("standard input is not UTF-8");
        }
    }

    /** Empty unless both standard input and standard output are a terminal. */
    private Optional<org.jline.terminal.Terminal> screen() throws IOException {
        if (terminal.in() != System.in) {
            return Optional.empty();
        }
        try {
            return Optional.of(TerminalBuilder.builder()
                    .system(true)
                    .systemOutput(TerminalBuilder.SystemOutput.SysOut)
                    .encoding(StandardCharsets.UTF_8)
                    .dumb(false)
                    .build());
        } catch (IllegalStateException redirected) {
            return Optional.empty();
        }
    }

    private Path historyFile() {
        if (history != null) {
            return history;
        }
        String state = terminal.environment().getOrDefault("XDG_STATE_HOME", "");
        String home = terminal.environment().getOrDefault("HOME", System.getProperty("user.home"));
        return (state.isEmpty() ? Path.of(home, ".local", "state") : Path.of(state)).resolve("mullion/history");
    }
}
