package dev.mullion.server.cli;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The entry point: finds the subcommand, and turns a failure into one message and an exit status. */
@Command(
        name = "mullion",
        description = "One SQL endpoint over many databases and files.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class)
public final class Main {
    static final int OK = 0;
    static final int FAILED = 1;
    static final int MISUSED = 2;

    private final Terminal terminal;
    private boolean verbose;

    private Main(Terminal terminal) {
        this.terminal = terminal;
    }

    public static void main(String[] arguments) {
        // Some drivers log through java.util.logging, which writes to standard error.
        LogManager.getLogManager().reset();
        System.exit(run(
                Terminal.of(System.in, new FileOutputStream(FileDescriptor.out), System.err, System.getenv()),
                arguments));
    }

    /** Runs one command line and gives its exit status. */
    public static int run(Terminal terminal, String... arguments) {
        Main main = new Main(terminal);
        CommandLine line = new CommandLine(main)
                .addSubcommand(new DemoCommand(terminal))
                .addSubcommand(new ServeCommand(terminal))
                .addSubcommand(new RunCommand(terminal))
                .addSubcommand(new ShellCommand(terminal))
                .addSubcommand(new CheckCommand(terminal))
                .addSubcommand(new CapabilitiesCommand(terminal))
                .addSubcommand(new HashPasswordCommand(terminal))
                .addSubcommand(new CompletionCommand(terminal))
                .addSubcommand(new CommandLine.HelpCommand())
                .setOut(new PrintWriter(terminal.out(), true))
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(main::reportMisuse)
                .setExecutionExceptionHandler((failure, command, parsed) -> main.report(failure));
        try {
            return line.execute(arguments);
        } catch (Error failure) {
            return main.report(failure);
        }
    }

    @Option(names = "--verbose", scope = ScopeType.INHERIT, description = "Show stack traces and Mullion's own log.")
    void setVerbose(boolean verbose) {
        this.verbose = verbose;
        if (verbose) {
            System.setProperty("org.slf4j.simpleLogger.log.dev.mullion", "debug");
        }
    }

    private int reportMisuse(ParameterException failure, String[] arguments) {
        if (arguments.length == 0) {
            failure.getCommandLine().usage(terminal.err());
            return MISUSED;
        }
        terminal.tell(UsageErrors.describe(failure, List.of(arguments)));
        return MISUSED;
    }

    private int report(Throwable failure) {
        if (failure instanceof IOException) {
            // A reader such as head has all it wants.
            if (!"Broken pipe".equals(failure.getMessage())) {
                terminal.tell("cannot write: " + failure.getMessage());
            }
            return FAILED;
        }
        MullionException ours = MullionException.of(failure);
        terminal.tell(String.valueOf(ours.getMessage()));
        if (verbose) {
            ours.printStackTrace(terminal.err());
        }
        return ours.code() == ErrorCode.CONFIG ? MISUSED : FAILED;
    }

    /** The version in the jar's manifest. */
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"mullion " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
