package dev.mullion.server.serve;

import dev.mullion.connectors.Sources;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.jdbc.JdbcCluster;
import dev.mullion.engine.access.User;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.parse.ControlCommand;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Caller;
import dev.mullion.engine.session.CommandHandler;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.source.Source;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import dev.mullion.server.access.Account;
import dev.mullion.server.config.Config;
import dev.mullion.server.endpoint.Endpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes up the config again, whole or not at all. Thread-safe. */
public final class Reloader implements CommandHandler<ControlCommand.Reload> {
    private static final List<ResultColumn> COLUMNS = List.of(new ResultColumn("change", Types.TEXT));

    private final Supplier<Config> loader;
    private final Engine engine;
    private final Endpoint endpoint;
    private final Config first;
    private Config current; // guarded by this

    /** The engine and the endpoint must have been made from the first config. */
    public Reloader(Supplier<Config> loader, Config first, Engine engine, Endpoint endpoint) {
        this.loader = loader;
        this.first = first;
        this.current = first;
        this.engine = engine;
        this.endpoint = endpoint;
    }

    @Override
    public Result run(ControlCommand.Reload command, Caller caller, QueryScope scope) {
        caller.user().requireAdmin("reload the config");
        List<List<@Nullable Object>> rows = Each.map(reload(), List::<@Nullable Object>of);
        return new Result.Rows(
                COLUMNS,
                BatchStream.of(List.of(Types.TEXT), rows),
                caller.settings().timeZone(),
                false);
    }

    @Override
    public List<ResultColumn> columns(ControlCommand.Reload command, Caller caller) {
        return COLUMNS;
    }

    /** A line for each change. If it throws, nothing has changed. */
    public synchronized List<String> reload() {
        Config next;
        List<Source> sources;
        try {
            next = loader.get();
            endpoint.requireFit(next.server());
            sources = open(next);
        } catch (MullionException failure) {
            throw ErrorCode.CONFIG.error("the old config is kept: " + failure.detail());
        }
        List<String> changes = changes(next);
        Map<String, User> before = current.users().stream().collect(Collectors.toMap(User::name, user -> user));
        engine.reconfigure(sources, next.defaults(), next.users());
        engine.setCluster(
                next.cluster().equals(current.cluster())
                        ? engine.cluster()
                        : next.cluster().map(JdbcCluster::new));
        endpoint.reconfigure(next.server());
        Set<String> narrowed = next.users().stream()
                .filter(user -> hasLost(before.getOrDefault(user.name(), user), user))
                .map(User::name)
                .collect(Collectors.toSet());
        engine.queries()
                .cancel(
                        query -> narrowed.contains(query.user()),
                        ErrorCode.CANCELLED.error("the query was stopped, since its user has lost a grant"));
        current = next;
        return changes;
    }

    /** Any change to a role that has a policy counts, as no one can tell whether a new filter lets fewer rows through. */
    private static boolean hasLost(User before, User now) {
        boolean samePolicies = (before.policies().isEmpty() && now.policies().isEmpty())
                || before.roles().equals(now.roles());
        return !now.admin() && (before.admin() || !samePolicies || !now.grants().containsAll(before.grants()));
    }

    /** A source whose entry is the same is kept with its connections. Making one does no I/O. */
    private List<Source> open(Config next) {
        List<Source> all = new ArrayList<>();
        List<Source> opened = new ArrayList<>();
        try {
            for (SourceConfig config : next.sources()) {
                boolean kept = current.sources().contains(config);
                Source source = kept ? engine.catalog().source(config.name()) : Sources.open(config);
                all.add(source);
                if (!kept) {
                    opened.add(source);
                }
            }
            return all;
        } catch (RuntimeException failure) {
            opened.forEach(Source::close);
            throw failure;
        }
    }

    private List<String> changes(Config next) {
        List<String> lines = new ArrayList<>();
        lines.addAll(differences("source", current.sources(), next.sources(), SourceConfig::name));
        lines.addAll(differences(
                "user",
                current.server().accounts(),
                next.server().accounts(),
                (Account account) -> account.user().name()));
        if (!next.cluster().equals(current.cluster())) {
            lines.add((next.cluster().isEmpty() ? "removed" : current.cluster().isEmpty() ? "added" : "changed")
                    + " the cluster");
        }
        if (!next.defaults().equals(current.defaults())) {
            lines.add("changed defaults, for new connections");
        }
        if (!next.limits().equals(first.limits())) {
            lines.add("limits on queries change at the next start");
        }
        if (next.port() != first.port()) {
            lines.add("server.port changes at the next start");
        }
        if (!next.server().queryLog().equals(first.server().queryLog())) {
            lines.add("server.query_log changes at the next start");
        }
        if (!next.dataDirectory().equals(first.dataDirectory())) {
            lines.add("data_dir changes at the next start");
        }
        return lines.isEmpty() ? List.of("no source or user has changed") : lines;
    }

    private static <T> List<String> differences(String kind, List<T> before, List<T> after, Function<T, String> name) {
        Set<String> old = before.stream().map(name).collect(Collectors.toSet());
        Set<String> kept = after.stream().map(name).collect(Collectors.toSet());
        return Stream.concat(
                        after.stream()
                                .filter(each -> !before.contains(each))
                                .map(name)
                                .map(each -> (old.contains(each) ? "changed " : "added ") + kind + " " + each),
                        before.stream()
                                .map(name)
                                .filter(each -> !kept.contains(each))
                                .map(each -> "removed " + kind + " " + each))
                .toList();
    }
}
