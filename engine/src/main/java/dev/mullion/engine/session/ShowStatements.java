package dev.mullion.engine.session;

import dev.mullion.engine.admin.browse.CatalogBrowser;
import dev.mullion.engine.admin.browse.NamePattern;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.language.parse.ShowCommand;
import dev.mullion.engine.scope.Daemons;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers SHOW SOURCES, SCHEMAS, TABLES and COLUMNS. */
public final class ShowStatements implements AutoCloseable {
    private final Engine engine;
    private final ExecutorService workers = Daemons.pool("show");

    /** Finds one command's rows. */
    private interface Lister<C> {
        Stream<List<String>> rows(C command, CatalogBrowser browser);
    }

    private ShowStatements(Engine engine) {
        this.engine = engine;
    }

    public static void addTo(Engine engine) {
        ShowStatements show = engine.own(new ShowStatements(engine));
        show.answer(
                ShowCommand.Sources.class,
                "source",
                (_command, browser) -> browser.sources(null).stream().map(source -> List.of(source.name())));
        show.answer(ShowCommand.Schemas.class, "source schema", ShowStatements::schemas);
        show.answer(ShowCommand.Tables.class, "source schema table type", ShowStatements::tables);
        show.answer(ShowCommand.Columns.class, "column type nullable note", ShowStatements::columns);
        engine.handle(ShowCommand.Grants.class, new ShowGrants(engine));
        engine.handle(ShowCommand.Values.class, new ShowSettings());
    }

    @Override
    public void close() {
        workers.shutdownNow();
    }

    private <C extends ShowCommand> void answer(Class<C> family, String heading, Lister<C> lister) {
        List<ResultColumn> columns = Stream.of(heading.split(" ", -1))
                .map(label -> new ResultColumn(label, Types.TEXT))
                .toList();
        engine.handle(family, new CommandHandler<C>() {
            @Override
            public Result run(C command, Caller caller, QueryScope scope) {
                List<List<@Nullable Object>> rows = engine.planner(caller)
                        .runner()
                        .inTime(
                                scope,
                                timed -> lister.rows(
                                                command,
                                                new CatalogBrowser(
                                                        caller.catalog().within(timed), workers, timed, true))
                                        .map(List::<@Nullable Object>copyOf)
                                        .toList());
                return Result.Rows.of(columns, rows, caller.settings().timeZone());
            }

            @Override
            public List<ResultColumn> columns(C command, Caller caller) {
                return columns;
            }
        });
    }

    private static Stream<List<String>> schemas(ShowCommand.Schemas command, CatalogBrowser browser) {
        return browser.schemas(search(command.from(), "%", browser.catalog())).stream()
                .map(schema -> List.of(schema.source(), schema.name()));
    }

    private static Stream<List<String>> tables(ShowCommand.Tables command, CatalogBrowser browser) {
        return browser.tables(search(command.from(), command.pattern(), browser.catalog())).stream()
                .map(table -> List.of(
                        table.schema().source(),
                        table.schema().name(),
                        table.name(),
                        table.type().word()));
    }

    private static Stream<List<String>> columns(ShowCommand.Columns command, CatalogBrowser browser) {
        return browser.catalog().resolve(command.table()).columns().stream()
                .map(column -> List.of(
                        column.name(), Types.name(column.type()), column.nullable() ? "YES" : "NO", column.note()));
    }

    /** A pattern that matches nothing gives no rows, but a name that is unknown is an error. */
    private static CatalogBrowser.Search search(List<Name> from, String tables, Catalog catalog) {
        if (from.isEmpty()) {
            return new CatalogBrowser.Search(null, null, tables);
        }
        SourceSchema source = catalog.schema(known(from.get(0), catalog.names(), "source"));
        String schemas = from.size() == 1 ? null : NamePattern.only(known(from.get(1), source.schemaNames(), "schema"));
        return new CatalogBrowser.Search(source.name(), schemas, tables);
    }

    private static String known(Name name, Set<String> names, String what) {
        return name.among(names)
                .orElseThrow(() -> ErrorCode.UNKNOWN_TABLE.error(
                        "unknown " + what + " " + name + Suggestions.didYouMean(name.text(), names)));
    }
}
