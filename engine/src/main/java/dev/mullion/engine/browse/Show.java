package dev.mullion.engine.browse;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.mullion.dialects.type.Types;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.parse.ShowCommand;
import dev.mullion.engine.session.Caller;
import dev.mullion.engine.session.CommandHandler;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.source.Catalog;
import dev.mullion.engine.source.Name;
import dev.mullion.engine.source.QueryScope;
import dev.mullion.engine.source.Source;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers SHOW SOURCES, SCHEMAS, TABLES and COLUMNS. */
public final class Show implements AutoCloseable {
    private final Engine engine;
    private final ExecutorService workers = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("mullion-show-%d")
            .setDaemon(true)
            .build());

    /** Finds one command's rows. */
    private interface Lister<C> {
        Stream<List<String>> rows(C command, Browser browser);
    }

    private Show(Engine engine) {
        this.engine = engine;
    }

    public static void addTo(Engine engine) {
        Show show = engine.own(new Show(engine));
        show.answer(
                ShowCommand.Sources.class,
                "source",
                (_command, browser) -> browser.sources(null).stream().map(source -> List.of(source.name())));
        show.answer(ShowCommand.Schemas.class, "source schema", Show::schemas);
        show.answer(ShowCommand.Tables.class, "source schema table type", Show::tables);
        show.answer(ShowCommand.Columns.class, "column type nullable note", Show::columns);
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
                                                new Browser(caller.catalog().within(timed), workers, timed, true))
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

    private static Stream<List<String>> schemas(ShowCommand.Schemas command, Browser browser) {
        return browser.schemas(search(command.from(), "%", browser.catalog())).stream()
                .map(schema -> List.of(schema.source(), schema.name()));
    }

    private static Stream<List<String>> tables(ShowCommand.Tables command, Browser browser) {
        return browser.tables(search(command.from(), command.pattern(), browser.catalog())).stream()
                .map(table -> List.of(
                        table.schema().source(),
                        table.schema().name(),
                        table.name(),
                        table.type().word()));
    }

    private static Stream<List<String>> columns(ShowCommand.Columns command, Browser browser) {
        return browser.catalog().resolve(command.table()).columns().stream()
                .map(column -> List.of(
                        column.name(), Types.name(column.type()), column.nullable() ? "YES" : "NO", column.note()));
    }

    /** A pattern that matches nothing gives no rows, but a name that is unknown is an error. */
    private static Browser.Search search(List<Name> from, String tables, Catalog catalog) {
        if (from.isEmpty()) {
            return new Browser.Search(null, null, tables);
        }
        List<String> names = catalog.sources().stream().map(Source::name).toList();
        Source source = catalog.source(known(from.get(0), names, "source"));
        String schemas = from.size() == 1 ? null : NamePattern.only(known(from.get(1), source.schemas(), "schema"));
        return new Browser.Search(source.name(), schemas, tables);
    }

    private static String known(Name name, List<String> names, String what) {
        return name.among(names)
                .orElseThrow(() -> new MullionException(
                        ErrorCode.UNKNOWN_TABLE,
                        "unknown " + what + " " + name + Suggestions.didYouMean(name.text(), names)));
    }
}
