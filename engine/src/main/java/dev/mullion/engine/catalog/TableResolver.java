package dev.mullion.engine.catalog;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import dev.mullion.plan.SourceTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The way from a table's name in a query to the table. A name is unknown only once the sources have been asked anew. */
record TableResolver(Catalog catalog, DefaultSchema home) {
    private record Listed(SourceSchema source, String schema, TableSchema tables, String table) {
        @Override
        public String toString() {
            return source.name() + "." + (schema.equals(source.defaultSchemaName()) ? "" : schema + ".") + table;
        }
    }

    private record BareSearch(List<Supplier<List<Listed>>> lists, List<Listed> found, List<MullionException> failures) {
        /** Only for a name that was not found, since a source may have thousands. */
        List<Listed> all() {
            return lists.stream().flatMap(list -> list.get().stream()).toList();
        }
    }

    SourceTable resolve(List<Name> path) {
        if (path.size() > 3) {
            throw unknown(path, "; a table is source.table or source.schema.table");
        }
        if (home.source().isEmpty() || path.size() == 3) {
            return path.size() == 1 || namesDefaultSchema(path) ? resolveBare(last(path)) : resolveInSource(path);
        }
        return resolveInSource(path.size() == 1 ? atHome(path.get(0)) : schemaOrSource(path));
    }

    /** As in {@code public.orders}, which a query that was written for one database has for {@code orders}. */
    private boolean namesDefaultSchema(List<Name> path) {
        if (path.size() != 2
                || !home.schema().isEmpty()
                || path.get(0).among(catalog.names()).isPresent()) {
            return false;
        }
        List<Listed> found = searchBare(last(path), catalog).found();
        return !found.isEmpty() && path.get(0).matches(found, Listed::schema).size() == found.size();
    }

    private List<Name> atHome(Name table) {
        Name source = new Name(home.source(), false);
        return home.schema().isEmpty()
                ? List.of(source, table)
                : List.of(source, new Name(home.schema(), false), table);
    }

    /** Two names in full. Where they could mean two tables, either choice might be the wrong one. */
    private List<Name> schemaOrSource(List<Name> path) {
        Optional<String> own = new Name(home.source(), false).among(catalog.names());
        Optional<String> named = path.get(0).among(catalog.names());
        List<Name> inOwn = List.of(new Name(home.source(), false), path.get(0), path.get(1));
        if (own.isEmpty() || named.isEmpty()) {
            return own.isEmpty() ? path : inOwn;
        }
        SourceSchema source = catalog.schema(own.get());
        if (!lists(source, inOwn, catalog.source(named.get()) instanceof Source.BuiltIn)) {
            return path;
        }
        boolean same = own.equals(named) && schema(source, inOwn).equals(schema(source, path));
        if (!same && lists(catalog.schema(named.get()), path, false)) {
            throw ErrorCode.AMBIGUOUS_NAME.error(path.get(0) + " is a source, and also a schema of " + own.get()
                    + "; write source.schema." + path.get(1));
        }
        return inOwn;
    }

    /** Mullion's own tables must stay in reach of a session whose default source is down. */
    private static boolean lists(SourceSchema source, List<Name> path, boolean mayBeDown) {
        try {
            return schema(source, path)
                    .flatMap(schema -> last(path).among(source.schema(schema).names()))
                    .isPresent();
        } catch (MullionException failure) {
            if (mayBeDown && failure.code() == ErrorCode.SOURCE_UNREACHABLE) {
                return false;
            }
            throw failure;
        }
    }

    private SourceTable resolveInSource(List<Name> path) {
        Name first = path.get(0);
        Set<String> sources = catalog.names();
        String name = first.among(sources)
                .orElseThrow(() -> unknown(
                        path,
                        ": there is no source " + first
                                + Suggestions.didYouMeanOrList(first.text(), sources, "sources")));
        return find(catalog.schema(name), path)
                .or(() -> find(catalog.asOf(System.nanoTime()).schema(name), path))
                .orElseThrow(() -> unknown(path, suggestIn(catalog.schema(name), path)));
    }

    private static Optional<SourceTable> find(SourceSchema source, List<Name> path) {
        return schema(source, path)
                .map(source::schema)
                .flatMap(tables -> last(path).among(tables.names()).flatMap(tables::table));
    }

    private static Optional<String> schema(SourceSchema source, List<Name> path) {
        return path.size() == 3 ? path.get(1).among(source.schemaNames()) : Optional.of(source.defaultSchemaName());
    }

    private SourceTable resolveBare(Name name) {
        BareSearch search = searchBare(name, catalog);
        if (search.found().isEmpty()) {
            search = searchBare(name, catalog.asOf(System.nanoTime()));
        }
        List<Listed> found = search.found();
        if (found.size() > 1) {
            String choices = found.stream().map(Listed::toString).collect(Collectors.joining(" or "));
            throw ErrorCode.AMBIGUOUS_NAME.error(name + " could be " + choices + "; name the source");
        }
        // A source that cannot be asked may have the name too, and then the other's table would be the wrong one.
        if (!search.failures().isEmpty()) {
            MullionException failure = search.failures().get(0);
            String hint = found.isEmpty() ? "" : "; write " + found.get(0) + " if you mean that one";
            throw failure.code().error("cannot tell which source has " + name + hint + ": " + failure.detail());
        }
        if (found.isEmpty()) {
            found = name.matches(search.all(), each -> each.source().name());
        }
        if (found.size() != 1) {
            throw unknown(List.of(name), Suggestions.didYouMean(name.text(), Each.map(search.all(), Listed::table)));
        }
        return found.get(0).tables().table(found.get(0).table()).orElseThrow();
    }

    private BareSearch searchBare(Name name, Catalog seen) {
        BareSearch search = new BareSearch(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Source configured : seen.configured()) {
            SourceSchema source = seen.schema(configured.name());
            try {
                Optional<String> schema = home.schema().isEmpty()
                        ? Optional.of(source.defaultSchemaName())
                        : new Name(home.schema(), false).among(source.schemaNames());
                if (schema.isPresent()) {
                    TableSchema tables = source.schema(schema.get());
                    Set<String> names = tables.names();
                    Function<String, Listed> listed = table -> new Listed(source, schema.get(), tables, table);
                    search.lists().add(() -> Each.map(names, listed));
                    // Each source matches by itself: one's exact match does not hide another's table of another case.
                    search.found().addAll(Each.map(name.matches(names, table -> table), listed));
                }
            } catch (MullionException failure) {
                search.failures().add(failure);
            }
        }
        return search;
    }

    /** A file's table is named by its stem, which a user who named the source may not expect. */
    private String suggestIn(SourceSchema source, List<Name> path) {
        Optional<String> schema = schema(source, path);
        if (schema.isEmpty()) {
            return ": " + source.name() + " has no schema " + path.get(1)
                    + Suggestions.didYouMean(path.get(1).text(), source.schemaNames());
        }
        Set<String> tables = source.schema(schema.get()).names();
        String close = Suggestions.didYouMean(last(path).text(), tables);
        boolean alone =
                close.isEmpty() && tables.size() == 1 && !(catalog.source(source.name()) instanceof Source.BuiltIn);
        return alone ? "; the only table there is " + tables.iterator().next() : close;
    }

    private static Name last(List<Name> path) {
        return path.get(path.size() - 1);
    }

    private static MullionException unknown(List<Name> path, String more) {
        String written = path.stream().map(Name::text).collect(Collectors.joining("."));
        return ErrorCode.UNKNOWN_TABLE.error("unknown table " + written + more);
    }
}
