package dev.mullion.server.cli;

import com.google.common.base.Enums;
import com.google.common.io.MoreFiles;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.server.config.Config;
import dev.mullion.server.output.Destination;
import dev.mullion.server.output.Format;
import dev.mullion.server.output.ResultFile;
import dev.mullion.server.shell.ScriptFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Run SQL or algebra statements, here or on a server.")
final class RunCommand implements Callable<Integer> {

    private final Terminal terminal;

    @Mixin
    SessionOptions options = new SessionOptions();

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "A script, or - for standard input.")
    @Nullable
    String file;

    @Option(names = "-e", paramLabel = "TEXT", description = "The statements themselves.")
    @Nullable
    String text;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "table (the default), csv, json or jsonl; with --output also parquet or xlsx.")
    @Nullable
    Format format;

    @Option(
            names = "--output",
            paramLabel = "FILE",
            description =
                    "Write to this file, which is replaced only on success. Its name's ending gives the default format.")
    @Nullable
    Path output;

    @Option(
            names = "--verbatim",
            description =
                    "In CSV, leave text that starts with = + - or @ as it is, for a program and not a spreadsheet.")
    boolean verbatim;

    @Option(names = "--explain", description = "Print each query's plan in place of its rows.")
    boolean explain;

    @Option(names = "--optimize", description = "Print each query's rewrites, and its plan before and after them.")
    boolean optimize;

    RunCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Config config = options.load(terminal);
        String script = script();
        if (output == null) {
            if (format != null && format.isBinary()) {
                throw ErrorCode.CONFIG.error("--format " + format + " needs --output FILE");
            }
            run(config, script, new Results(Objects.requireNonNullElse(format, Format.TABLE), verbatim, terminal));
        } else {
            save(config, script, output);
        }
        return Main.OK;
    }

    private void save(Config config, String script, Path file) {
        Format chosen = format != null
                ? format
                : Enums.getIfPresent(
                                Format.class, MoreFiles.getFileExtension(file).toUpperCase(Locale.ROOT))
                        .or(Format.TABLE);
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw ErrorCode.CONFIG.error("--output: " + file + " is not a regular file");
        }
        try (ResultFile results = new ResultFile(
                Files.exists(file) ? file.toRealPath() : file,
                chosen,
                verbatim,
                warning -> terminal.tell("warning: " + warning))) {
            run(config, script, results);
            results.commit();
        } catch (IOException failure) {
            throw ErrorCode.CONFIG.causedBy(failure, "--output: cannot write " + file + ": " + failure);
        }
    }

    private void run(Config config, String script, Destination results) throws IOException {
        try (OpenResources resources = new OpenResources()) {
            Runner runner = resources.add(options.open(config, terminal));
            for (Statement statement : Script.parse(script)) {
                runner.run(explain || optimize ? explained(statement) : statement, results, new QueryScope());
            }
        } finally {
            terminal.out().flush();
        }
    }

    private Statement explained(Statement statement) {
        if (statement instanceof Statement.Query query) {
            return new Statement.Explain(query.text(), query.position(), query, false, false, optimize);
        }
        if (optimize && statement instanceof Statement.Explain asked) {
            return new Statement.Explain(
                    asked.text(), asked.position(), asked.query(), asked.analyze(), asked.json(), true);
        }
        return statement;
    }

    private String script() {
        if (text != null && file == null) {
            return text;
        }
        if (text != null || file == null) {
            throw ErrorCode.CONFIG.error("run takes exactly one of FILE, -e TEXT, or - for standard input");
        }
        String name = file.equals("-") ? "standard input" : file;
        try (InputStream input = file.equals("-") ? terminal.in() : Files.newInputStream(Path.of(file))) {
            return ScriptFile.read(input);
        } catch (CharacterCodingException malformed) {
            throw ErrorCode.CONFIG.error(name + " is not UTF-8, nor UTF-16 with a byte order mark");
        } catch (IOException | InvalidPathException unreadable) {
            // A source's URL lands here when its --source is forgotten.
            throw ErrorCode.CONFIG.error("cannot read the script " + name.replaceFirst("(?s)(=|://).+", "$1...")
                    + "; give a readable file, or statements with -e");
        }
    }
}
