package dev.mullion.engine.admin.dictionary;

import com.google.common.collect.Sets;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Declarations;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.plan.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The names in a source at one time, whoever may see them.
 *
 * @param tables by schema
 * @param views by schema, those of its tables that are views
 * @param gap why the keys and comments are missing, if they are
 * @param columns by schema and table, those that have been described since; it is added to, from any thread
 */
record Listing(
        String defaultSchema,
        Map<String, Set<String>> tables,
        Map<String, Set<String>> views,
        Declarations declarations,
        Optional<String> gap,
        Map<List<String>, List<Column>> columns) {
    static Listing read(Source source, SourceSchema schemas, QueryScope scope) {
        Map<String, Set<String>> tables = new TreeMap<>();
        Map<String, Set<String>> views = new HashMap<>();
        for (String name : Sets.difference(schemas.schemaNames(), DictionaryTable.SCHEMAS)) {
            TableSchema schema = schemas.schema(name);
            tables.put(name, schema.names());
            views.put(name, schema.names().isEmpty() ? Set.of() : schema.viewNames());
        }
        Declarations declarations = Declarations.NONE;
        Optional<String> gap = Optional.empty();
        try {
            declarations = source.declarations(scope);
        } catch (MullionException failure) {
            gap = Optional.of(failure.detail());
        }
        return new Listing(schemas.defaultSchemaName(), tables, views, declarations, gap, new ConcurrentHashMap<>());
    }

    /** The names alone, for grants to be applied to. */
    SourceSchema asSchema(String source) {
        return new SourceSchema(
                source,
                () -> defaultSchema,
                tables::keySet,
                schema -> TableSchema.of(tables.getOrDefault(schema, Set.of()), table -> {
                    throw new IllegalStateException("a listing does not describe " + table);
                }));
    }
}
