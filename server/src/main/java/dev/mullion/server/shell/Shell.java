package dev.mullion.server.shell;

import dev.mullion.engine.scope.Daemons;
import dev.mullion.server.output.Format;
import dev.mullion.server.output.TerminalText;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;

/** Reads entries, from a person or from a pipe, until there are no more. */
public final class Shell implements AutoCloseable {
    private static final int USUAL_COLUMNS = 80;

    private final Backend backend;
    private final Format format;
    private final VisibleNames names;
    private final ExecutorService workers = Daemons.pool("shell");

    /** {@code patience} is how long Tab waits for a list of names. */
    public Shell(Backend backend, Format format, Duration patience) {
        names = new VisibleNames(backend, workers, patience);
        this.backend = backend;
        this.format = format;
    }

    /** Talks with a person. Without a history file, what was typed lasts as long as the shell. */
    public void converse(Terminal terminal, Optional<Path> history) throws IOException {
        PrintWriter screen = terminal.writer();
        Interpreter interpreter = new Interpreter(
                backend,
                workers,
                names,
                format,
                screen,
                screen,
                () -> terminal.getColumns() > 1 ? terminal.getColumns() : USUAL_COLUMNS);
        Optional<Path> file = history.flatMap(SafeHistory::prepare);
        if (file.isEmpty() && history.isPresent()) {
            screen.println(TerminalText.visible("warning: cannot write " + history.get() + ", so no history is saved"));
        }
        LineReader reader = editor(terminal, interpreter.completion(), file);
        terminal.handle(Terminal.Signal.INT, signal -> interpreter.interrupt());
        screen.println("Mullion. End a statement with ;  \\help lists the rest.");
        while (true) {
            try {
                if (interpreter.enter(reader.readLine("mullion> ")) == Interpreter.Outcome.QUIT) {
                    return;
                }
            } catch (UserInterruptException dropped) {
                screen.flush();
            } catch (EndOfFileException end) {
                return;
            }
        }
    }

    /** Runs each entry as it arrives, going on after one that fails. Tells whether none did. */
    public boolean follow(BufferedReader lines, Writer out, PrintWriter messages) throws IOException {
        Interpreter interpreter = new Interpreter(backend, workers, names, format, out, messages, () -> 0);
        boolean clean = true;
        StringBuilder entry = new StringBuilder();
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            // Reading the whole entry at each of its lines would be quadratic.
            boolean mayEnd = entry.isEmpty() || line.contains(";") || line.contains("*/");
            entry.append(entry.isEmpty() ? "" : "\n").append(line);
            if (mayEnd && TypedInput.isFinished(entry.toString())) {
                Interpreter.Outcome outcome = interpreter.enter(entry.toString());
                if (outcome == Interpreter.Outcome.QUIT) {
                    return clean;
                }
                clean &= outcome == Interpreter.Outcome.DONE;
                entry.setLength(0);
            }
        }
        return interpreter.enter(entry.toString()) != Interpreter.Outcome.FAILED && clean;
    }

    @Override
    public void close() {
        workers.shutdown();
    }

    private static LineReader editor(Terminal terminal, Completion completion, Optional<Path> history) {
        LineReaderBuilder builder = LineReaderBuilder.builder()
                .appName("mullion")
                .terminal(terminal)
                .parser(new TypedInput.Ends())
                .completer(completion)
                .completionMatcher(new AllMatch())
                .highlighter(new Colours())
                .history(new SafeHistory())
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "      -> ")
                .variable(LineReader.HISTORY_SIZE, 5_000)
                .variable(LineReader.HISTORY_FILE_SIZE, 5_000)
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                // "!=" and a backslash are the statement's own.
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.HISTORY_IGNORE_SPACE, true)
                .option(LineReader.Option.HISTORY_REDUCE_BLANKS, false);
        history.ifPresent(file -> builder.variable(LineReader.HISTORY_FILE, file));
        return builder.build();
    }
}
