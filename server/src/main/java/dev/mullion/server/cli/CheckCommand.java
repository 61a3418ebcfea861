package dev.mullion.server.cli;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.access.Grant;
import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.source.Cluster;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableName;
import dev.mullion.plan.Each;
import dev.mullion.server.config.Config;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "check", description = "Validate the config, connect to each source and read its tables' columns.")
final class CheckCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    ConfigOptions options = new ConfigOptions();

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "Also list the tables, columns and rows that this user sees.")
    @Nullable
    String user;

    CheckCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (!options.namesSources()) {
            throw ErrorCode.CONFIG.error("check needs --config FILE or --source NAME=URL_OR_PATH");
        }
        Config config = options.load(terminal);
        // A server starts all the same.
        FolderCheck.problems(config).forEach(problem -> terminal.tell("warning: " + problem));
        int status = Main.OK;
        try (Engine engine = config.openEngine()) {
            for (SourceConfig source : config.sources()) {
                status = Math.max(status, check(source, engine.catalog().source(source.name()), config.users()));
            }
            PolicyCheck policies = new PolicyCheck(engine, terminal);
            status = Math.max(status, policies.validate(config.users()) ? Main.OK : Main.FAILED);
            if (user != null) {
                policies.show(engine.user(user)
                        .orElseThrow(() -> ErrorCode.CONFIG.error("--user: the config has no user " + user)));
            }
            if (engine.cluster().isPresent()) {
                status = Math.max(
                        status, check(engine.cluster().get(), engine.catalog().configured()));
            }
        }
        if (config.sources().isEmpty()) {
            terminal.print("The config is valid, and has no sources.");
        }
        return status;
    }

    private int check(SourceConfig config, Source source, List<User> users) throws IOException {
        List<String> notes = new ArrayList<>();
        List<MullionException> failures = new ArrayList<>();
        boolean connected = false;
        try {
            String product = source.describe().product();
            List<String> found = readTables(source, notes, failures);
            connected = true;
            notes.addAll(unusedOptions(config, found));
            users.forEach(user -> notes.addAll(emptyGrants(user, source)));
            int count = found.size();
            terminal.print(source.name() + ": " + (failures.isEmpty() ? "ok" : "connected") + ", " + product + ", "
                    + count + (count == 1 ? " table" : " tables"));
            if (count == 0) {
                notes.add("no table is visible; check the database's name, the user's grants, include and exclude");
            }
        } catch (MullionException failure) {
            terminal.print(source.name() + ": failed");
            failures.add(failure);
        }
        for (String note : notes) {
            terminal.print("  note: " + note);
        }
        // A failure to connect says how to mend it by itself.
        String remedy = connected
                ? "\n  Mend it in the database or in the options of " + source.name()
                        + "; exclude: [name] leaves a table out."
                : "";
        failures.forEach(failure -> terminal.tell(failure.getMessage() + remedy));
        return failures.stream()
                .mapToInt(failure -> failure.code() == ErrorCode.CONFIG ? Main.MISUSED : Main.FAILED)
                .max()
                .orElse(Main.OK);
    }

    private int check(Cluster cluster, List<Source> sources) throws IOException {
        List<Source> reached = Each.filter(sources, source -> cluster.reaches(source.name()));
        List<String> notes = new ArrayList<>();
        String product;
        try {
            product = cluster.describe().product();
            reached.forEach(source -> notes.addAll(cluster.lacks(source)));
        } catch (MullionException failure) {
            terminal.print("cluster: failed");
            terminal.tell(String.valueOf(failure.getMessage()));
            return Main.FAILED;
        }
        terminal.print("cluster: " + (notes.isEmpty() ? "ok, " : "connected, ") + product + ", for "
                + Each.text(reached, Source::name));
        for (String note : notes) {
            terminal.print("  note: " + note + ". Until then, what that concerns runs here");
        }
        return Main.OK;
    }

    /** A mistyped grant opens nothing, and its user is told only that the table is unknown. */
    private static List<String> emptyGrants(User user, Source source) {
        List<String> notes = new ArrayList<>();
        for (Grant grant : user.grants()) {
            Catalog seen = new Catalog(List.of(source)).as(new User(user.name(), false, List.of(grant)));
            if (grant.names(source.name())
                    && seen.schema(source.name()).tableNames().isEmpty()) {
                notes.add("the grant " + grant + " of " + user.name() + " opens no table");
            }
        }
        return notes;
    }

    /** Gives {@code schema.table} for each table. */
    private static List<String> readTables(Source source, List<String> notes, List<MullionException> failures) {
        SourceSchema tables = new Catalog(List.of(source)).schema(source.name());
        List<String> found = new ArrayList<>();
        for (TableName table : tables.tableNames()) {
            String name = table.schema() + "." + table.table();
            found.add(name);
            try {
                tables.table(table.schema(), table.table()).columns().stream()
                        .filter(column -> !column.note().isEmpty())
                        .forEach(column -> notes.add(name + "." + column.name() + ": " + column.note()));
            } catch (MullionException failure) {
                if (failure.code() == ErrorCode.SOURCE_UNREACHABLE) {
                    throw failure;
                }
                failures.add(failure.code().error(source.name() + "." + name + ": " + failure.detail()));
            }
        }
        return found;
    }

    private static List<String> unusedOptions(SourceConfig config, List<String> found) {
        List<String> names = found.stream()
                .flatMap(name -> Stream.of(name, name.substring(name.indexOf('.') + 1)))
                .toList();
        return config.tables().keySet().stream()
                .filter(listed -> names.stream().noneMatch(listed::equalsIgnoreCase))
                .map(listed -> "tables: " + listed + " matches no table" + Suggestions.didYouMean(listed, names))
                .toList();
    }
}
