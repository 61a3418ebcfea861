package dev.mullion.engine.admin.browse;

import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Column;
import dev.mullion.plan.SourceTable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists what one user may read. The sources are asked side by side.
 *
 * @param whole whether what cannot be listed is always an error. If not, it is one only where it was asked for by name:
 *     a tool that fills its tree with one call must still reach the other sources and tables
 */
public record CatalogBrowser(Catalog catalog, Executor workers, QueryScope scope, boolean whole) {

    /** In the order of their names. */
    public enum TableType {
        SYSTEM_TABLE,
        TABLE,
        VIEW;

        /** As JDBC spells it. */
        public String word() {
            return name().replace('_', ' ');
        }
    }

    /** What to list: a source's name, and two {@link NamePattern}s. Null is any. */
    public record Search(
            @Nullable String source,
            @Nullable String schemas,
            @Nullable String tables) {}

    public record Schema(String source, String name) {}

    public record Listed(Schema schema, String name, TableType type) {}

    public record Described(Schema schema, String name, List<Column> columns) {}

    /** The sources in order of name: all, or the one of this name if there is one. */
    public List<Source> sources(@Nullable String name) {
        List<Source> all = catalog.sources().stream()
                .sorted(Comparator.comparing(Source::name))
                .toList();
        return name == null ? all : new Name(name, false).matches(all, Source::name);
    }

    public List<Schema> schemas(Search search) {
        return ask(search, (_source, schema) -> Stream.of(schema));
    }

    public List<Listed> tables(Search search) {
        return ask(search, (source, schema) -> {
            TableSchema tables = source.schema(schema.name());
            List<String> names = NamePattern.select(search.tables(), tables.names());
            Set<String> views = names.isEmpty() ? Set.of() : tables.viewNames();
            TableType plain = schema.source().equals(Catalog.SYSTEM) ? TableType.SYSTEM_TABLE : TableType.TABLE;
            return names.stream().map(name -> new Listed(schema, name, views.contains(name) ? TableType.VIEW : plain));
        });
    }

    /** A table that cannot be described is an error if it is the only one that matches. */
    public List<Described> columns(Search search) {
        return ask(search, (source, schema) -> {
            TableSchema tables = source.schema(schema.name());
            List<String> names = NamePattern.select(search.tables(), tables.names());
            Map<String, List<Column>> known = names.size() < TableSchema.BULK_FROM ? Map.of() : tables.knownColumns();
            return names.stream()
                    .flatMap(name -> Optional.ofNullable(known.get(name))
                            .or(() -> describe(tables, schema, name, names.size() == 1 && search.source() != null))
                            .map(columns -> new Described(schema, name, columns))
                            .stream());
        });
    }

    private Optional<List<Column>> describe(TableSchema tables, Schema schema, String name, boolean named) {
        scope.check();
        try {
            return tables.table(name).map(SourceTable::columns);
        } catch (MullionException failure) {
            // A view's source may be down while the other views' are up.
            if (whole
                    || named
                    || (failure.code() == ErrorCode.SOURCE_UNREACHABLE
                            && !(catalog.source(schema.source()) instanceof Source.BuiltIn))) {
                throw failure;
            }
            scope.warn("table " + schema.source() + "." + name + " is left out: " + failure.detail());
            return Optional.empty();
        }
    }

    private <T> List<T> ask(Search search, BiFunction<SourceSchema, Schema, Stream<T>> question) {
        List<CompletableFuture<List<T>>> answers = sources(search.source()).stream()
                .map(source -> catalog.within(scope).schema(source.name()))
                .map(source -> CompletableFuture.supplyAsync(
                        () -> NamePattern.select(search.schemas(), source.schemaNames()).stream()
                                .flatMap(schema -> question.apply(source, new Schema(source.name(), schema)))
                                .toList(),
                        workers))
                .toList();
        QueryScope.Registration waking = scope.onCancel(() -> answers.forEach(answer -> answer.complete(List.of())));
        try (waking) {
            List<T> rows = answers.stream()
                    .flatMap(answer -> await(answer, search).stream())
                    .toList();
            scope.check();
            return rows;
        }
    }

    private <T> List<T> await(CompletableFuture<List<T>> answer, Search search) {
        try {
            return answer.join();
        } catch (CompletionException wrapped) {
            MullionException failure = MullionException.of(Objects.requireNonNullElse(wrapped.getCause(), wrapped));
            if (search.source() != null) {
                throw failure;
            }
            if (whole) {
                throw failure.code()
                        .causedBy(failure, failure.detail() + "; to list another source, name it with FROM");
            }
            scope.warn("a source is left out: " + failure.detail());
            return List.of();
        }
    }
}
