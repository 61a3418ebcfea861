package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.report.SystemTable;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.bind.BoundQuery;
import dev.mullion.engine.language.parse.ContinuousCommand;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Caller;
import dev.mullion.engine.session.CommandHandler;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.QueryPlanner;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.stored.local.LocalTables;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;

/** Adds continuous queries to an engine, and runs their statements. Any user may SELECT; only an admin makes one. */
public final class ContinuousQueries implements CommandHandler<ContinuousCommand> {
    private final Engine engine;
    private final ContinuousRegistry roster;

    private ContinuousQueries(Engine engine, ContinuousRegistry roster) {
        this.engine = engine;
        this.roster = roster;
    }

    /** Opens nothing yet. */
    public static void addTo(Engine engine, LocalTables local) {
        ContinuousRegistry roster = new ContinuousRegistry(new ContinuousSinks(engine, local));
        engine.addSystemTable(new SystemTable("continuous_queries", ContinuousStatus.COLUMNS, roster::rows));
        engine.handle(ContinuousCommand.class, new ContinuousQueries(engine, roster));
        engine.sinkOwners().add(ContinuousCreation.KIND, roster::writerOf);
        roster.resumeOnStart();
    }

    @Override
    public List<ResultColumn> columns(ContinuousCommand command, Caller caller) {
        if (command instanceof ContinuousCommand.Select select) {
            BoundQuery bound = new Poll(engine, caller, new QueryScope()).bind(select.query());
            return caller.settings().get(Settings.TIMESTAMPS).mark(QueryPlanner.columns(bound));
        }
        return command instanceof ContinuousCommand.Show ? ResultColumn.of(ContinuousStatus.COLUMNS) : List.of();
    }

    @Override
    public Result run(ContinuousCommand command, Caller caller, QueryScope scope) {
        ZoneId zone = caller.settings().timeZone();
        if (command instanceof ContinuousCommand.Select select) {
            BoundQuery bound = new Poll(engine, caller, scope).bind(select.query());
            bound.warnings().forEach(scope::warn);
            return new Result.Rows(
                    QueryPlanner.columns(bound), stream(select.query(), bound, caller, scope), zone, false);
        }
        if (command instanceof ContinuousCommand.Show) {
            return Result.Rows.of(columns(command, caller), roster.rows(caller.user()), zone);
        }
        caller.user().requireAdmin("change a continuous query");
        if (command instanceof ContinuousCommand.Create create) {
            roster.create(create, caller, scope);
        } else if (command instanceof ContinuousCommand.Alter alter) {
            roster.alter(alter.name(), standing -> standing.withPaused(alter.pause()));
        } else if (command instanceof ContinuousCommand.Change change) {
            roster.change(change, scope);
        } else {
            roster.drop((ContinuousCommand.Drop) command, scope);
        }
        return new Result.Done();
    }

    private BatchStream stream(Statement.Query query, BoundQuery bound, Caller caller, QueryScope scope) {
        // A reload may take the user's grants, or the user, away while the query runs.
        boolean configured = engine.user(caller.user().name()).isPresent();
        Supplier<Caller> current = () -> {
            User user = configured
                    ? engine.user(caller.user().name()).orElseThrow(() -> removed(caller.user()))
                    : caller.user();
            return new Caller(user, caller.settings(), engine.catalog().as(user), caller.definitions());
        };
        if (bound.reads().seal().isPresent()) {
            return bound.reads()
                    .seal()
                    .get()
                    .rows(scope, muted -> new WindowStream(engine, query, bound, current, muted));
        }
        QueryPlanner.noteReads(bound.plan(), scope);
        return new WindowStream(engine, query, bound, current, scope);
    }

    private static MullionException removed(User user) {
        return ErrorCode.LOGIN_FAILED.error("the user " + user.name() + " was removed");
    }
}
