package dev.mullion.engine.catalog;

import com.google.common.base.Splitter;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.value.Name;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Each;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.Optional;

/** Reads a table's name in PostgreSQL's terms, where there are only a database and its schemas, and then as {@link TableResolver} does. */
record SchemaSearch(Catalog catalog, DefaultSchema home) {
    SourceTable resolve(List<Name> written) {
        List<Name> path = namesDatabase(written) ? written.subList(1, 3) : written;
        Name table = path.get(path.size() - 1);
        if (path.size() == 1) {
            Optional<SourceTable> own =
                    home.database().isEmpty() ? Optional.empty() : inDictionary(new Name("pg_catalog", true), table);
            return own.orElseGet(() -> home.hasOwnPath() ? alongPath(table) : bare(table));
        }
        boolean mayBeOwn =
                path.size() == 2 || (path.size() == 3 && path.get(0).text().equals(Catalog.DICTIONARY));
        return (mayBeOwn ? inDictionary(path.get(path.size() - 2), table) : Optional.<SourceTable>empty())
                .orElseGet(() -> usual(
                        path.size() == 2 && home.source().isEmpty()
                                ? Each.concat(parts(path.get(0)), List.of(table))
                                : path));
    }

    private boolean namesDatabase(List<Name> path) {
        return path.size() == 3
                && path.get(0).among(List.of(home.database())).isPresent()
                && (path.get(0).among(catalog.names()).isEmpty()
                        || inDictionary(path.get(1), path.get(2)).isPresent());
    }

    private SourceTable usual(List<Name> path) {
        return new TableResolver(catalog, home).resolve(path);
    }

    private SourceTable bare(Name table) {
        try {
            return usual(List.of(table));
        } catch (MullionException failure) {
            if (failure.code() != ErrorCode.UNKNOWN_TABLE || !home.database().equals(DefaultSchema.WHOLE)) {
                throw failure;
            }
            return DefaultSchema.SEARCHED_LAST.stream()
                    .filter(catalog.names()::contains)
                    .map(source -> catalog.schema(source).defaultSchema())
                    .flatMap(tables -> table.among(tables.names()).flatMap(tables::table).stream())
                    .findFirst()
                    .orElseThrow(() -> failure);
        }
    }

    /** A source that is down fails the search, since a table of a later schema might be the wrong one. */
    private SourceTable alongPath(Name table) {
        for (Name schema : home.searched()) {
            try {
                Optional<SourceTable> found = inDictionary(schema, table).or(() -> in(schema, table));
                if (found.isPresent()) {
                    return found.get();
                }
            } catch (MullionException failure) {
                if (failure.code() != ErrorCode.UNKNOWN_TABLE) {
                    throw failure;
                }
            }
        }
        throw ErrorCode.UNKNOWN_TABLE.error(
                "unknown table " + table + "; the search_path is " + TextValues.shown(home.path()));
    }

    private Optional<SourceTable> in(Name schema, Name table) {
        Optional<String> own = new Name(home.source(), false).among(catalog.names());
        if (own.isPresent()
                && schema.among(catalog.schema(own.get()).schemaNames()).isPresent()) {
            return Optional.of(usual(List.of(new Name(own.get(), true), schema, table)));
        }
        List<Name> parts = parts(schema);
        if (home.source().isEmpty() && parts.get(0).among(catalog.names()).isPresent()) {
            return Optional.of(usual(Each.concat(parts, List.of(table))));
        }
        return schema.among(List.of(DefaultSchema.PUBLIC)).map(_public -> bare(table));
    }

    /** The schema {@code "a.b"} is {@code b} of the source {@code a}. */
    private List<Name> parts(Name schema) {
        return schema.among(catalog.names()).isPresent()
                ? List.of(schema)
                : Splitter.on('.')
                        .limit(2)
                        .splitToStream(schema.text())
                        .map(part -> new Name(part, schema.quoted()))
                        .toList();
    }

    private Optional<SourceTable> inDictionary(Name schema, Name table) {
        return catalog.dictionary()
                .flatMap(own -> schema.among(own.schemaNames()).map(own::schema))
                .flatMap(tables -> table.among(tables.names()).flatMap(tables::table));
    }
}
