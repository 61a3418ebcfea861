package dev.mullion.engine.stored.saved;

import com.google.common.base.Utf8;
import dev.mullion.engine.access.User;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.language.bind.BoundQuery;
import dev.mullion.engine.language.parse.TableCommand;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Caller;
import dev.mullion.engine.session.CommandHandler;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.QueryPlanner;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.source.TableKeeper;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.stored.local.LocalTables;
import dev.mullion.engine.value.Name;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** Runs the statements that save, drop and publish tables. Thread-safe. */
public final class TableStatements implements CommandHandler<TableCommand> {
    /** The least that any of the databases keeps of a name; PostgreSQL would cut a longer one without a word. */
    private static final int LONGEST_NAME_BYTES = 63;

    private final Engine engine;
    private final LocalTables local;

    /** In lower case, the tables that a statement is changing. */
    private final Set<String> busy = ConcurrentHashMap.newKeySet();

    private TableStatements(Engine engine, LocalTables local) {
        this.engine = engine;
        this.local = local;
    }

    public static void addTo(Engine engine, LocalTables local) {
        engine.handle(TableCommand.class, new TableStatements(engine, local));
    }

    @Override
    public Result run(TableCommand command, Caller caller, QueryScope scope) {
        if (command instanceof TableCommand.Publish publish) {
            publish(publish, caller.user());
            return new Result.Done();
        }
        return engine.planner(caller).runner().inTime(scope, timed -> {
            SavePlace destination = SavePlace.of(engine, local, command.table(), caller, timed);
            String key = destination.table().toString().toLowerCase(Locale.ROOT);
            if (!busy.add(key)) {
                throw ErrorCode.BUSY.error("busy: another statement is changing " + destination.table());
            }
            try {
                timed.progress().written().set(0);
                change(command, destination, caller, timed);
                return new Result.Done(timed.progress().written().get());
            } finally {
                busy.remove(key);
            }
        });
    }

    private void change(TableCommand command, SavePlace destination, Caller caller, QueryScope scope) {
        if (command instanceof TableCommand.Create create) {
            create(create, destination, caller, scope);
        } else if (command instanceof TableCommand.Insert insert) {
            insert(insert, destination, caller, scope);
        } else if (destination.exists()) {
            destination.requireOwn("dropped");
            destination.keeper(List.of()).drop(destination.table(), scope);
        } else if (!((TableCommand.Drop) command).ifExists()) {
            throw ErrorCode.UNKNOWN_TABLE.error("unknown table " + destination.table());
        }
    }

    private void create(TableCommand.Create create, SavePlace destination, Caller caller, QueryScope scope) {
        boolean replacing = destination.exists();
        if (replacing && !create.replace()) {
            throw ErrorCode.DUPLICATE_NAME.error(
                    destination.table() + " exists; CREATE OR REPLACE TABLE replaces one that you made");
        }
        if (replacing) {
            destination.requireOwn("replaced");
        }
        BoundQuery query = engine.planner(caller).bind(create.query(), List.of(), scope);
        List<Column> columns =
                Each.map(QueryPlanner.columns(query), column -> new Column(column.label(), column.type(), true));
        requireFitNames(destination.table(), columns);
        TableKeeper keeper = destination.keeper(TableName.within(query.plan()));
        try (BatchStream rows = rows(query, caller, batch -> batch, scope)) {
            keeper.create(destination.target(columns), caller.user().name(), replacing, rows, scope);
        }
    }

    private void insert(TableCommand.Insert insert, SavePlace destination, Caller caller, QueryScope scope) {
        List<Column> all = destination.columnsToAddTo();
        List<Column> columns = insert.columns().isEmpty() ? all : Each.map(insert.columns(), name -> column(name, all));
        if (Set.copyOf(columns).size() < columns.size()) {
            throw ErrorCode.DUPLICATE_NAME.error("a column is named twice");
        }
        BoundQuery query = engine.planner(caller).bind(insert.query(), List.of(), scope);
        InsertedRows fitted = new InsertedRows(
                QueryPlanner.columns(query), columns, caller.settings().timeZone());
        TableKeeper keeper = destination.keeper(TableName.within(query.plan()));
        try (BatchStream rows = rows(query, caller, fitted::convert, scope)) {
            keeper.insert(destination.target(columns), rows, scope);
        }
    }

    /** The rows, counted as they are taken. */
    private BatchStream rows(BoundQuery query, Caller caller, UnaryOperator<Batch> change, QueryScope scope) {
        BatchStream rows = engine.planner(caller).run(query, scope).stream();
        return BatchStream.of(
                () -> {
                    Batch batch = rows.next();
                    if (batch == null) {
                        return null;
                    }
                    scope.progress().written().addAndGet(batch.size());
                    return change.apply(batch);
                },
                rows::close);
    }

    private void publish(TableCommand.Publish publish, User user) {
        user.requireAdmin("publish or unpublish a table");
        if (publish.table().get(0).among(List.of(Catalog.LOCAL)).isEmpty()) {
            throw ErrorCode.INVALID_ARGUMENT.error("only a table of local is published; the config grants the others");
        }
        Name name = publish.table().get(publish.table().size() - 1);
        local.publish(
                name,
                audience -> publish.withdraw()
                        ? audience.without(publish.users(), "local." + name)
                        : audience.with(
                                publish.users(), each -> engine.user(each).isPresent()));
    }

    private static Column column(Name name, List<Column> columns) {
        List<String> names = Each.map(columns, Column::name);
        return columns.get(names.indexOf(name.among(names)
                .orElseThrow(() -> ErrorCode.UNKNOWN_COLUMN.error(
                        "unknown column " + name + Suggestions.didYouMean(name.text(), names)))));
    }

    private static void requireFitNames(TableName table, List<Column> columns) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Column column : columns) {
            if (!seen.add(column.name())) {
                throw ErrorCode.DUPLICATE_NAME.error("two columns are named " + column.name() + "; rename one with AS");
            }
        }
        for (String name : Each.concat(seen, List.of(table.table()))) {
            if (name.isEmpty() || Utf8.encodedLength(name) > LONGEST_NAME_BYTES) {
                throw ErrorCode.INVALID_ARGUMENT.error("a saved table's or column's name has 1 to " + LONGEST_NAME_BYTES
                        + " bytes, unlike " + TextValues.shown(name));
            }
        }
    }
}
