package dev.mullion.engine.admin.dictionary;

import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.plan.Column;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Asks the sources for the columns of tables.
 *
 * @param strict whether a table that cannot be described is an error, and not only left out with a warning
 */
record Describer(Catalog catalog, QueryScope scope, boolean strict) {
    Map<String, List<Column>> describe(Namespace namespace, List<String> tables) {
        Map<String, List<Column>> found = new HashMap<>();
        try {
            TableSchema schema = catalog.schema(namespace.source()).schema(namespace.schema());
            Map<String, List<Column>> known = tables.size() < TableSchema.BULK_FROM ? Map.of() : schema.knownColumns();
            for (String table : tables) {
                scope.check();
                Optional.ofNullable(known.get(table))
                        // In bulk, a database does not tell what a nested type holds.
                        .filter(columns -> columns.stream().noneMatch(column -> Types.isJson(column.type())))
                        .or(() -> describe(namespace, schema, table))
                        .ifPresent(columns -> found.put(table, columns));
            }
        } catch (MullionException failure) {
            leaveOut("the columns of " + namespace.name(), failure);
        }
        return found;
    }

    private Optional<List<Column>> describe(Namespace namespace, TableSchema schema, String table) {
        try {
            return schema.table(table).map(SourceTable::columns);
        } catch (MullionException failure) {
            // A view's source may be down while the other views' are up.
            if (failure.code() == ErrorCode.SOURCE_UNREACHABLE
                    && !(catalog.source(namespace.source()) instanceof Source.BuiltIn)) {
                throw failure;
            }
            leaveOut("the columns of " + namespace.name() + "." + table, failure);
            return Optional.empty();
        }
    }

    private void leaveOut(String what, MullionException failure) {
        scope.check();
        if (strict) {
            throw failure;
        }
        scope.warn(what + " are left out: " + failure.detail());
    }
}
