package dev.mullion.server.shell;

import com.google.common.base.Enums;
import com.google.common.base.Throwables;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.server.output.Format;
import dev.mullion.server.output.TerminalText;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;

/** Carries out what is entered: statements and the shell's own directives. */
final class Interpreter {
    private static final Duration QUIET_START = Duration.ofSeconds(1);
    private static final long TICK_MILLIS = 100;

    private static final int MAX_QUOTED_LINE = 200;

    /** How an entry ended. */
    enum Outcome {
        DONE,
        FAILED,
        QUIT
    }

    private final Backend backend;
    private final Executor workers;
    private final Writer out;
    private final PrintWriter messages;
    private final IntSupplier columns;
    private final VisibleNames names;
    private final Completion completion;
    private final AtomicInteger interrupts = new AtomicInteger();
    private Format format;
    private boolean timing;

    /** {@code columns} gives the terminal's width, or 0 where there is none to show progress on. */
    Interpreter(
            Backend backend,
            Executor workers,
            VisibleNames names,
            Format format,
            Writer out,
            PrintWriter messages,
            IntSupplier columns) {
        this.backend = backend;
        this.workers = workers;
        this.format = format;
        this.out = out;
        this.messages = messages;
        this.columns = columns;
        this.names = names;
        completion = new Completion(names);
        timing = columns.getAsInt() > 0;
    }

    Completion completion() {
        return completion;
    }

    /** Cancels the entry that is running. A second call stops waiting for that. Any thread may call it. */
    void interrupt() {
        interrupts.incrementAndGet();
    }

    Outcome enter(String text) throws IOException {
        interrupts.set(0);
        Optional<Directive.Call> call = Directive.parse(text);
        if (call.isEmpty()) {
            return script(text);
        }
        try {
            return carryOut(call.get().directive(), call.get().argument());
        } catch (MullionException failure) {
            tell(String.valueOf(failure.getMessage()));
            return Outcome.FAILED;
        }
    }

    private Outcome carryOut(Directive directive, String argument) throws IOException {
        return switch (directive) {
            case HELP ->
                say("End a statement of SQL or the algebra with ;  Tab completes, Ctrl-R searches, Ctrl-C cancels.\n"
                        + Arrays.stream(Directive.values())
                                .map(Directive::helpLine)
                                .collect(Collectors.joining("\n")));
            case SYMBOLS ->
                say("Type the name, with Tab to see the symbol. The keyword does the same.\n"
                        + SymbolSpellings.ALL.stream()
                                .map(each -> "  \\%-8s %s  %s".formatted(each.name(), each.symbol(), each.keyword()))
                                .collect(Collectors.joining("\n")));
            case SOURCES -> script("SHOW SOURCES");
            case TABLES -> script("SHOW TABLES" + (argument.isEmpty() ? "" : " FROM " + argument));
            case COLUMNS -> script("SHOW COLUMNS FROM " + required(argument, "\\columns takes a table"));
            case FORMAT -> chooseFormat(argument);
            case TIMING -> chooseTiming(argument);
            case INCLUDE -> script(ScriptFile.read(required(argument, "\\include takes a file")));
            case QUIT -> Outcome.QUIT;
        };
    }

    private Outcome chooseFormat(String argument) {
        if (!argument.isEmpty()) {
            format = Enums.getIfPresent(Format.class, argument.toUpperCase(Locale.ROOT))
                    .toJavaUtil()
                    .filter(chosen -> !chosen.isBinary())
                    .orElseThrow(() -> ErrorCode.INVALID_ARGUMENT.error("\\format takes table, csv, json or jsonl"));
        }
        return say("The format is " + format.name().toLowerCase(Locale.ROOT) + ".");
    }

    private Outcome chooseTiming(String argument) {
        timing = switch (argument.toLowerCase(Locale.ROOT)) {
            case "" -> !timing;
            case "on" -> true;
            case "off" -> false;
            default -> throw ErrorCode.INVALID_ARGUMENT.error("\\timing takes on or off");
        };
        return say("Timing is " + (timing ? "on." : "off."));
    }

    private Outcome script(String typed) throws IOException {
        String text = SymbolSpellings.expand(typed);
        try {
            for (Statement statement : Script.parse(text)) {
                run(statement);
            }
            return Outcome.DONE;
        } catch (MullionException failure) {
            tell(String.valueOf(failure.getMessage()));
            failure.position()
                    .filter(unused -> failure.code() != ErrorCode.CANCELLED)
                    .ifPresent(position -> point(text, position));
            return Outcome.FAILED;
        }
    }

    private void run(Statement statement) throws IOException {
        names.forget();
        long start = System.nanoTime();
        try (Screen screen = new Screen(format, out, messages)) {
            QueryScope scope = new QueryScope();
            FutureTask<Boolean> work = new FutureTask<>(() -> {
                backend.run(statement, screen, scope);
                return true;
            });
            workers.execute(work);
            await(work, scope, screen, start);
        }
        if (statement instanceof Statement.Definition definition) {
            completion.define(definition.name().text());
        }
        if (timing) {
            long millis = (System.nanoTime() - start) / 1_000_000;
            tell(millis < 1000 ? millis + " ms" : String.format(Locale.ROOT, "%.2f s", millis / 1000.0));
        }
    }

    private void await(Future<Boolean> work, QueryScope scope, Screen screen, long start) throws IOException {
        boolean cancelling = false;
        while (!isOver(work)) {
            if (interrupts.get() > 0 && !cancelling) {
                cancelling = true;
                // Cancelling on a server is a request, which may hang as the statement does.
                workers.execute(scope::cancel);
            } else if (interrupts.get() > 1) {
                throw ErrorCode.CANCELLED.error("stopped waiting; the query may still be running");
            }
            Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
            if (columns.getAsInt() > 0 && elapsed.compareTo(QUIET_START) >= 0) {
                screen.showProgress(
                        elapsed,
                        cancelling ? "cancelling; Ctrl-C again stops waiting" : "Ctrl-C cancels",
                        columns.getAsInt());
            }
        }
        if (interrupts.get() > 0) {
            // It ended by itself, but the rest of its script must not run.
            throw ErrorCode.CANCELLED.error("the statement had already finished; no later one was run");
        }
    }

    private static boolean isOver(Future<Boolean> work) throws IOException {
        try {
            return work.get(TICK_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException running) {
            return false;
        } catch (ExecutionException failed) {
            Throwable cause = Objects.requireNonNullElse(failed.getCause(), failed);
            Throwables.throwIfInstanceOf(cause, IOException.class);
            throw MullionException.of(cause);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the shell was interrupted");
        }
    }

    /** Repeats the line of an error, with a mark under its column. */
    private void point(String text, Position position) {
        String line =
                text.lines().skip(position.line() - 1L).findFirst().orElse("").replace('\t', ' ');
        int length = line.codePointCount(0, line.length());
        if (length == 0 || length > MAX_QUOTED_LINE) {
            return;
        }
        String before = line.substring(0, line.offsetByCodePoints(0, Math.min(length, position.column() - 1)));
        tell("  " + line + "\n  " + " ".repeat(TerminalText.width(TerminalText.visible(before))) + "^");
    }

    private static String required(String argument, String usage) {
        if (argument.isEmpty()) {
            throw ErrorCode.INVALID_ARGUMENT.error(usage);
        }
        return argument;
    }

    private Outcome say(String message) {
        tell(message);
        return Outcome.DONE;
    }

    private void tell(String message) {
        messages.println(TerminalText.visibleLines(message));
        messages.flush();
    }
}
