package dev.mullion.engine.session;

import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.control.TrackedQuery;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.Attempts;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.bind.BoundQuery;
import dev.mullion.engine.language.function.ParameterValue;
import dev.mullion.engine.language.parse.ParameterNumbers;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.Holding;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.scope.Tenant;
import dev.mullion.plan.Each;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** One connection's settings and definitions. Thread-safe. Every failure is a {@link MullionException}. */
public final class Session {
    private static final int MAX_DEFINITIONS = 10_000;

    /** What the shortest statement takes while it runs. */
    private static final int RUN_BYTES = 32 << 10;

    private final Engine engine;
    private final User opener;
    private final boolean configured;

    // All guarded by this.
    private Settings settings;
    private Settings initial;
    private List<Statement.Definition> definitions = List.of();
    private final Holding defined;

    Session(Engine engine, User user) {
        this.engine = engine;
        this.opener = user;
        this.configured = engine.user(user.name()).isPresent();
        this.settings = engine.caller(user).settings();
        this.initial = settings;
        this.defined = engine.tenant(user).hold(0);
    }

    /** The user with the grants that they have now, which a reload may have changed. */
    public User user() {
        if (!configured) {
            return opener;
        }
        return engine.user(opener.name())
                .orElseThrow(() -> ErrorCode.LOGIN_FAILED.error("the user " + opener.name() + " was removed"));
    }

    /** What the user may see now. */
    public Catalog catalog() {
        return engine.catalog().as(user());
    }

    public synchronized Settings settings() {
        return settings;
    }

    public synchronized void set(String key, String value) {
        settings = settings.with(key, value);
    }

    /** Puts others in the place of the settings, such as those that a rolled back transaction began with. */
    public synchronized void change(UnaryOperator<Settings> change) {
        settings = change.apply(settings);
    }

    /** Makes the settings as they are now those that RESET goes back to. */
    public synchronized void keepSettingsAsInitial() {
        initial = settings;
    }

    /** Goes back to the first settings, and drops the definitions. */
    public synchronized void reset() {
        settings = initial;
        definitions = List.of();
        defined.release(Long.MAX_VALUE);
    }

    /** Takes its definitions off the user's account. */
    public synchronized void close() {
        definitions = List.of();
        defined.close();
    }

    public Tenant tenant() {
        return engine.tenant(user());
    }

    /** Notes that the client's protocol carries times in whole milliseconds. */
    public synchronized void useMillisecondProtocol() {
        settings = settings.overMillisecondProtocol();
    }

    /** Runs one statement. A definition lasts for the session. */
    public Result execute(Statement statement, List<@Nullable Object> parameters, QueryScope scope) {
        return tracked(statement.text(), scope, own -> execute(List.of(statement), parameters, own));
    }

    /**
     * Runs a script of SETs and definitions, and then at most one other statement. Definitions last for the session
     * only when there is no query beside them. If any statement is refused, none takes effect.
     */
    public Result execute(String script, List<@Nullable Object> given, QueryScope scope) {
        return tracked(script, scope, own -> {
            List<@Nullable Object> parameters = ParameterNumbers.of(script).spread(given);
            return throughCache(script, parameters, own)
                    .orElseGet(() -> execute(Script.parse(script), parameters, own));
        });
    }

    private Optional<Result> throughCache(String script, List<@Nullable Object> parameters, QueryScope scope) {
        if (!Script.isLoneQuery(script)) {
            return Optional.empty();
        }
        return plan(
                current(),
                scope,
                (planner, timed) -> new CachingPlanner(planner, engine.plans()).run(script, parameters, timed));
    }

    /**
     * Checks a script as {@link #execute(String, List, QueryScope)} takes it, without running any of it.
     *
     * @param declared the types that the client will give its parameters, by their places from 0
     */
    public Signature prepare(String script, Map<Integer, RelDataType> declared, QueryScope scope) {
        User user = user();
        try (Holding holding = engine.tenant(user).hold(RUN_BYTES + Tenants.plannedBytes(script))) {
            scope.progress().begin(holding);
            return guarded(() -> signature(script, declared, limited(user, scope)));
        } catch (MullionException refusal) {
            // The client will not run it, so this is its only trace.
            record(script, refusal);
            throw refusal;
        }
    }

    /** Enters in the list of queries, and so in the log, a script that was refused before it could run. */
    public void record(String script, MullionException refusal) {
        engine.queries().begin(opener, script, new QueryScope()).fail(refusal);
    }

    private Signature signature(String script, Map<Integer, RelDataType> declared, QueryScope scope) {
        Prelude prelude = prelude(current(), Script.parse(script), scope);
        if (prelude.last().isEmpty()) {
            return new Signature(List.of(), List.of());
        }
        Statement last = prelude.last().get();
        if (last instanceof Statement.Command command) {
            return new Signature(List.of(), engine.handlers().columns(command, caller(prelude)));
        }
        ParameterNumbers numbers = ParameterNumbers.of(script);
        List<@Nullable Object> awaited = numbers.spread(Each.<@Nullable Object>index(
                numbers.uses().isEmpty() ? queryOf(last).parameters() : numbers.count(),
                place -> new ParameterValue.Awaited(Optional.ofNullable(declared.get(place)))));
        BoundQuery bound = plan(prelude, scope, (planner, timed) -> planner.bind(queryOf(last), awaited, timed));
        return new Signature(
                numbers.gather(bound.parameterTypes()),
                last instanceof Statement.Explain
                        ? QueryPlanner.PLAN_COLUMNS
                        : prelude.settings().get(Settings.TIMESTAMPS).mark(QueryPlanner.columns(bound)));
    }

    /** A connection's own time limit counts only where it is the shorter. */
    private QueryScope limited(User user, QueryScope scope) {
        Duration asked = settings().get(Settings.STATEMENT_TIMEOUT);
        return asked.isZero() || asked.compareTo(user.queryTimeout().orElse(engine.queryTimeout())) >= 0
                ? user.queryTimeout().map(scope::withTimeout).orElse(scope)
                : scope.withTimeout(asked);
    }

    /** Does the work under the user's deadline, as an entry of system.queries that lasts as long as its rows do. */
    private Result tracked(String text, QueryScope scope, Function<QueryScope, Result> work) {
        User user = user();
        QueryScope own = limited(user, scope);
        Holding holding = engine.tenant(user).hold(0);
        own.progress().begin(holding);
        TrackedQuery query = engine.queries().begin(user, text, own);
        try {
            holding.add(RUN_BYTES + Tenants.plannedBytes(text));
            Result result = guarded(() -> Attempts.of(() -> GuessedPlans.proven(work.apply(own), own)));
            if (result instanceof Result.Rows rows) {
                List<ResultColumn> columns = settings().get(Settings.TIMESTAMPS).mark(rows.columns());
                return new Result.Rows(columns, query.watch(rows.stream()), rows.zone(), rows.plan());
            }
            query.finish();
            return result;
        } catch (MullionException | OutOfMemoryError failure) {
            query.fail(MullionException.of(failure));
            // What a stop breaks on its way is not the cause.
            own.check();
            throw failure;
        }
    }

    private Result answer(Statement last, Prelude prelude, List<@Nullable Object> parameters, QueryScope scope) {
        if (last instanceof Statement.Command command) {
            return engine.handlers().run(command, caller(prelude), scope);
        }
        return plan(
                prelude,
                scope,
                (planner, timed) -> last instanceof Statement.Explain explain
                        ? new CachingPlanner(planner, engine.plans()).explain(explain, parameters, timed)
                        : planner.run(queryOf(last), parameters, timed));
    }

    /** Plans within the deadline. A column or a label is reported as unknown only after its table has been looked at anew. */
    private <T> T plan(Prelude prelude, QueryScope scope, BiFunction<QueryPlanner, QueryScope, T> work) {
        long began = System.nanoTime();
        Caller caller = caller(prelude);
        QueryPlanner planner = engine.planner(caller);
        return planner.runner().inTime(scope, timed -> {
            try {
                return work.apply(planner, timed);
            } catch (MullionException failure) {
                if (failure.code() != ErrorCode.UNKNOWN_COLUMN && failure.code() != ErrorCode.INVALID_VALUE) {
                    throw failure;
                }
                Catalog fresh = caller.catalog().asOf(began);
                return work.apply(
                        engine.planner(new Caller(caller.user(), caller.settings(), fresh, caller.definitions())),
                        timed);
            }
        });
    }

    private Result execute(List<Statement> statements, List<@Nullable Object> parameters, QueryScope scope) {
        while (true) {
            Prelude before = current();
            Prelude prelude = prelude(before, statements, scope);
            Result result = prelude.last()
                    .map(last -> answer(last, prelude, parameters, scope))
                    .orElseGet(Result.Done::new);
            if (keep(statements, before, prelude)) {
                return result;
            }
        }
    }

    /** False if another script has made definitions meanwhile, so that this one's must be bound again, after them. */
    private synchronized boolean keep(List<Statement> statements, Prelude before, Prelude after) {
        if (after.last().isEmpty()) {
            if (definitions.size() != before.definitions().size()) {
                return false;
            }
            defined.add(after.definitions().stream()
                    .skip(definitions.size())
                    .mapToLong(definition -> Tenants.plannedBytes(definition.text()))
                    .sum());
            definitions = after.definitions();
        }
        for (Statement statement : statements) {
            if (statement instanceof Statement.Assignment assignment) {
                settings = assign(settings, assignment);
            }
        }
        return true;
    }

    /** The session as it would be just before a script's query, which is its last statement if it has one. */
    private record Prelude(Settings settings, List<Statement.Definition> definitions, Optional<Statement> last) {}

    private synchronized Prelude current() {
        return new Prelude(settings, definitions, Optional.empty());
    }

    private Prelude prelude(Prelude before, List<Statement> statements, QueryScope scope) {
        Prelude prelude = before;
        for (Statement statement : statements) {
            if (prelude.last().isPresent()) {
                throw ErrorCode.UNSUPPORTED.error(
                        "a script sent as one statement must end with its query, and hold only one",
                        statement.position());
            }
            if (statement instanceof Statement.Assignment assignment) {
                prelude = new Prelude(assign(prelude.settings(), assignment), prelude.definitions(), Optional.empty());
            } else if (statement instanceof Statement.Definition definition) {
                prelude = new Prelude(prelude.settings(), define(prelude, definition, scope), Optional.empty());
            } else {
                prelude = new Prelude(prelude.settings(), prelude.definitions(), Optional.of(statement));
            }
        }
        return prelude;
    }

    /** What a SET or a RESET makes of some settings. */
    public synchronized Settings assign(Settings before, Statement.Assignment assignment) {
        try {
            return assignment
                    .value()
                    .map(value -> before.with(assignment.key(), value))
                    .orElseGet(() -> assignment.key().equals(Statement.Assignment.ALL)
                            ? initial
                            : before.withAsIn(initial, assignment.key()));
        } catch (MullionException invalid) {
            throw invalid.at(assignment.position());
        }
    }

    /** Binds a definition now, so that a mistake in it is reported where it was made. */
    private List<Statement.Definition> define(Prelude prelude, Statement.Definition definition, QueryScope scope) {
        if (prelude.definitions().size() == MAX_DEFINITIONS) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "a connection may make " + MAX_DEFINITIONS + " definitions", definition.position());
        }
        Statement.Query body = new Statement.Query(definition.text(), definition.position(), definition.body(), 0);
        plan(prelude, scope, (planner, timed) -> planner.bind(body, List.of(), timed));
        return Each.concat(prelude.definitions(), List.of(definition));
    }

    private Caller caller(Prelude prelude) {
        Catalog catalog = catalog();
        return new Caller(catalog.user(), prelude.settings(), catalog, prelude.definitions());
    }

    private static Statement.Query queryOf(Statement statement) {
        return statement instanceof Statement.Explain explain ? explain.query() : (Statement.Query) statement;
    }

    private static <T> T guarded(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | StackOverflowError | AssertionError failure) {
            throw MullionException.of(failure);
        }
    }
}
