package dev.mullion.engine.stored.rollup;

import dev.mullion.engine.language.parse.RollupCommand;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Caller;
import dev.mullion.engine.session.CommandHandler;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the statements about rollups. Any user may look; only an admin changes one. */
record RollupStatements(RollupLifecycle lifecycle, RollupOverview overview) implements CommandHandler<RollupCommand> {
    private static final ResultColumn NAME = new ResultColumn("rollup_name", Types.TEXT);
    private static final ResultColumn BUCKETS = new ResultColumn("buckets", Types.BIGINT);

    @Override
    public List<ResultColumn> columns(RollupCommand command, Caller caller) {
        if (command instanceof RollupCommand.Show show) {
            return ResultColumn.of(show.graph() ? RollupOverview.GRAPH_COLUMNS : RollupOverview.COLUMNS);
        }
        if (command instanceof RollupCommand.Refresh) {
            return List.of(
                    NAME,
                    new ResultColumn("refreshed", Types.BOOLEAN),
                    BUCKETS,
                    new ResultColumn("refresh_ms", Types.decimal(18, 1)));
        }
        if (command instanceof RollupCommand.Export) {
            return List.of(NAME, new ResultColumn("target", Types.TEXT), new ResultColumn("rows", Types.BIGINT));
        }
        return command instanceof RollupCommand.Invalidate ? List.of(BUCKETS) : List.of();
    }

    @Override
    public Result run(RollupCommand command, Caller caller, QueryScope scope) {
        List<ResultColumn> columns = columns(command, caller);
        if (!(command instanceof RollupCommand.Show)) {
            caller.user().requireAdmin("change a rollup");
        }
        if (columns.isEmpty()) {
            change(command, caller, scope.withoutDeadline());
            return new Result.Done();
        }
        return Result.Rows.of(
                columns,
                rows(command, caller, scope.withoutDeadline()),
                caller.settings().timeZone());
    }

    private List<List<@Nullable Object>> rows(RollupCommand command, Caller caller, QueryScope scope) {
        if (command instanceof RollupCommand.Show show) {
            return show.graph() ? overview.graph(caller.user()) : overview.rows(caller.user());
        }
        if (command instanceof RollupCommand.Refresh refresh) {
            return Each.map(
                    lifecycle.refresh(refresh, scope),
                    done -> Arrays.<@Nullable Object>asList(
                            done.name(),
                            done.refreshed(),
                            done.buckets(),
                            BigDecimal.valueOf(done.time().toNanos() / 100_000, 1)));
        }
        return List.of(
                command instanceof RollupCommand.Export export
                        ? lifecycle.export(export, scope)
                        : Arrays.<@Nullable Object>asList(
                                lifecycle.invalidate((RollupCommand.Invalidate) command, scope)));
    }

    private void change(RollupCommand command, Caller caller, QueryScope scope) {
        if (command instanceof RollupCommand.Create create) {
            lifecycle.create(create, caller, scope);
        } else if (command instanceof RollupCommand.Alter alter) {
            lifecycle.alter(alter.name(), options -> options.with(alter.options()), false, scope);
        } else if (command instanceof RollupCommand.Invalidation triggers) {
            lifecycle.alter(triggers.name(), options -> options.withTriggers(triggers.enable()), true, scope);
        } else if (command instanceof RollupCommand.DropExport drop) {
            lifecycle.dropExport(drop, scope);
        } else {
            lifecycle.drop((RollupCommand.Drop) command, scope);
        }
    }
}
