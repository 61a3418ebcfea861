package dev.mullion.engine.session;

import dev.mullion.dialects.capability.Feature;
import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.control.QueriesTable;
import dev.mullion.engine.admin.control.QueryRecord;
import dev.mullion.engine.admin.control.QueryRegistry;
import dev.mullion.engine.admin.dictionary.Dictionary;
import dev.mullion.engine.admin.probe.FirstUseProbe;
import dev.mullion.engine.admin.probe.Prober;
import dev.mullion.engine.admin.probe.Verdict;
import dev.mullion.engine.admin.report.SourceTables;
import dev.mullion.engine.admin.report.SystemSource;
import dev.mullion.engine.admin.report.SystemTable;
import dev.mullion.engine.admin.schedule.Scheduler;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.parse.BackupCommand;
import dev.mullion.engine.language.parse.ControlCommand;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.plan.cache.PlanCache;
import dev.mullion.engine.plan.weigh.PlacementChooser;
import dev.mullion.engine.run.QueryRunner;
import dev.mullion.engine.run.SpillSpace;
import dev.mullion.engine.scope.Tenant;
import dev.mullion.engine.source.Cluster;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/** The sources, the users, and the limits that all sessions share. Thread-safe. */
public final class Engine implements AutoCloseable {
    private final QueryRunner runner;
    private final Prober prober;
    private final RetiredSources retirement;
    private final Store store;
    private final Duration queryTimeout;
    private final FirstUseProbe firstUse;
    private final SystemSource system = new SystemSource();
    private final Dictionary dictionary = new Dictionary();
    private final QueryRegistry queries = new QueryRegistry();
    private final PlanCache plans = new PlanCache();
    private final PlacementChooser weighing = new PlacementChooser();
    private final ScaleLessons scales = new ScaleLessons();
    private final CommandHandlers handlers = new CommandHandlers();
    private final Deque<AutoCloseable> owned = new ConcurrentLinkedDeque<>();
    private final List<PlanRule> rules = new CopyOnWriteArrayList<>();
    private final SinkOwners sinkOwners = new SinkOwners();
    private final Scheduler scheduler = new Scheduler();
    private final Tenants tenants = new Tenants();

    private volatile Catalog catalog;
    private volatile Settings defaults;
    private volatile Optional<Cluster> cluster = Optional.empty();
    private volatile Map<String, User> users = Map.of();

    /** An engine whose stored state ends with it. */
    public Engine(List<Source> sources, Limits limits, Settings defaults) {
        this(sources, limits, defaults, Store.inMemory());
    }

    /** Makes an engine that owns the sources and the store. Connects to nothing yet. */
    public Engine(List<Source> sources, Limits limits, Settings defaults, Store store) {
        this.store = store;
        this.queryTimeout = limits.queryTimeout();
        this.runner = new QueryRunner(
                limits.memoryBytes(), limits.spill(), limits.turns(), limits.queryTimeout(), limits.maxWork());
        this.retirement = new RetiredSources(queries, runner);
        queries.listen(this::suspectTables);
        this.prober = new Prober(runner);
        this.firstUse = new FirstUseProbe(prober);
        this.catalog = new Catalog(sources).with(system).with(dictionary);
        this.defaults = defaults;
        SourceTables.of(
                        user -> catalog().as(user).configured(),
                        user -> caller(user).settings().pushdown(),
                        firstUse)
                .forEach(system::add);
        system.add(QueriesTable.of(queries));
        handlers.add(BackupCommand.class, new BackupStatement(store));
        handlers.add(ControlCommand.Kill.class, (kill, caller, scope) -> {
            queries.kill(kill.id(), caller.user());
            return new Result.Done();
        });
    }

    /** Every source as it is now; a reload makes another. See {@link Catalog#as} for what one user sees. */
    public Catalog catalog() {
        return catalog;
    }

    public Store store() {
        return store;
    }

    public QueryRegistry queries() {
        return queries;
    }

    /** Adds a source of Mullion's own, which the engine closes. */
    public synchronized void addSource(Source.BuiltIn source) {
        catalog = catalog.with(source);
    }

    /** Moves {@link Catalog#version} on, so that no plan made from what a name meant before is used again. */
    public synchronized void catalogChanged() {
        catalog = catalog.withConfigured(catalog.configured());
    }

    /** Runs background work once a server has started it. */
    public Scheduler scheduler() {
        return scheduler;
    }

    public SinkOwners sinkOwners() {
        return sinkOwners;
    }

    public void addRule(PlanRule rule) {
        rules.add(rule);
    }

    public void addSystemTable(SystemTable table) {
        system.add(table);
    }

    /** For readers that must not wait their turn behind queries. */
    public List<SystemTable> systemTables() {
        return system.all();
    }

    /** Has the handler run every command of that class. */
    public <C extends Statement.Command> void handle(Class<C> family, CommandHandler<? super C> handler) {
        handlers.add(family, handler);
    }

    /** Has the engine close this, before what it was given earlier and before it stops running queries. */
    public <T extends AutoCloseable> T own(T part) {
        owned.push(part);
        return part;
    }

    public Optional<Cluster> cluster() {
        return cluster;
    }

    /** Replaces the cluster, which the engine owns. The one before is closed once its queries have ended. */
    public synchronized void setCluster(Optional<Cluster> next) {
        Optional<Cluster> before = cluster;
        cluster = next;
        before.filter(_cluster -> !before.equals(next)).ifPresent(old -> retirement.add(old.convention(), old::close));
        next.ifPresent(Cluster::refresh);
    }

    /** Replaces the users. Open sessions follow at their next statement. */
    public void setUsers(Collection<User> all) {
        users = all.stream().collect(Collectors.toUnmodifiableMap(User::name, user -> user));
    }

    /**
     * Takes up a new config. The engine owns the sources that are new. It closes those that are gone once their queries
     * have ended, and looks at the others' tables anew.
     */
    public synchronized void reconfigure(List<Source> sources, Settings settings, Collection<User> all) {
        Catalog before = catalog;
        // Users first, so that a grant that is gone never meets a new source of the same name.
        setUsers(all);
        defaults = settings;
        catalog = before.withConfigured(sources);
        before.configured().stream()
                .filter(source -> !sources.contains(source))
                .forEach(old -> retirement.add(old.convention(), old::close));
        sources.forEach(Source::refresh);
    }

    /** A source that refuses our statement may have changed a table since we looked. */
    private void suspectTables(QueryRecord query) {
        if (query.error()
                .filter(error -> error.code() == ErrorCode.SOURCE_FAILED)
                .isPresent()) {
            catalog.configured().stream()
                    .filter(source -> query.sources().contains(source.name()))
                    .forEach(Source::refresh);
        }
    }

    /** The user of that name as configured now, such as the owner of something stored; empty if they are gone. */
    public Optional<User> user(String name) {
        return name.equals(User.OPERATOR.name()) ? Optional.of(User.OPERATOR) : Optional.ofNullable(users.get(name));
    }

    public Tenant tenant(User user) {
        return tenants.of(user, Math.max(0, users.size() - 1));
    }

    public SpillSpace spill() {
        return runner.spill();
    }

    /** See {@link QueryRunner#spillFolder}. */
    public Path spillFolder() throws IOException {
        return runner.spillFolder();
    }

    public Session openSession() {
        return openSession(User.OPERATOR);
    }

    public Session openSession(User user) {
        return new Session(this, user);
    }

    /** A user with their default settings and no definitions, for work that has no session. */
    public Caller caller(User user) {
        Settings settings = defaults;
        for (Map.Entry<String, String> setting : user.defaults().entrySet()) {
            settings = settings.with(setting.getKey(), setting.getValue());
        }
        return new Caller(user, settings, catalog.as(user), List.of());
    }

    /** Plans and runs queries for the caller. Only a session enters them in {@link #queries}. */
    public QueryPlanner planner(Caller caller) {
        return new QueryPlanner(
                caller.catalog(),
                runner,
                cluster,
                firstUse,
                dictionary,
                weighing,
                scales,
                caller.settings(),
                caller.definitions(),
                rules);
    }

    /** Tries on the source itself each feature that it is sent. */
    public Map<Feature, Verdict> probe(Source source) {
        return prober.probe(source);
    }

    /** What the probe at a source's first use found; empty if it had none. */
    public Map<Feature, Verdict> firstVerdicts(Source source) {
        return firstUse.verdicts(source);
    }

    Duration queryTimeout() {
        return queryTimeout;
    }

    PlanCache plans() {
        return plans;
    }

    CommandHandlers handlers() {
        return handlers;
    }

    /** Cancels what is running, and closes the sources. */
    @Override
    public void close() {
        scheduler.close();
        for (AutoCloseable part = owned.poll(); part != null; part = owned.poll()) {
            try {
                part.close();
            } catch (Exception failure) {
                LoggerFactory.getLogger(Engine.class).warn("A part of the engine did not close", failure);
            }
        }
        runner.close();
        retirement.close();
        dictionary.close();
        catalog.sources().forEach(Source::close);
        cluster.ifPresent(Cluster::close);
        store.close();
    }
}
