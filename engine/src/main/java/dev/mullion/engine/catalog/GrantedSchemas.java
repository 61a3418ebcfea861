package dev.mullion.engine.catalog;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.mullion.engine.access.Grant;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.SourceTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A source as a user sees it who was granted only parts of it. The rest is absent, so no message can name it. */
record GrantedSchemas(SourceSchema whole, List<Grant> grants) {
    /** A schema, or one table of it. */
    private record Part(String schema, Optional<Name> table) {}

    SourceSchema schema() {
        return new SourceSchema(whole.name(), whole::defaultSchemaName, this::schemaNames, this::tables);
    }

    /** Whether a table that exists is granted. */
    boolean covers(String schema, String table) {
        return isWhole() || tableNames(schema, whole.schema(schema)).contains(table);
    }

    /** Whether a table is granted by its own name. */
    boolean namesTable(String schema, String table) {
        return parts().stream()
                .anyMatch(part -> part.schema().equals(schema)
                        && part.table()
                                .flatMap(name -> name.among(List.of(table)))
                                .isPresent());
    }

    private boolean isWhole() {
        return grants.stream().anyMatch(grant -> grant.path().size() == 1);
    }

    private Set<String> schemaNames() {
        Set<String> granted = parts().stream().map(Part::schema).collect(Collectors.toSet());
        return Sets.intersection(whole.schemaNames(), granted);
    }

    private List<Part> parts() {
        Set<String> schemas = whole.schemaNames();
        List<Part> parts = new ArrayList<>();
        for (Grant grant : Each.filter(grants, each -> each.path().size() > 1)) {
            List<Name> path = grant.path();
            Optional<Name> table = path.size() == 3 ? Optional.of(path.get(2)) : Optional.empty();
            List<String> named = path.get(1).matches(schemas, schema -> schema);
            if (named.size() == 1) {
                parts.add(new Part(named.get(0), table));
            } else if (named.isEmpty() && table.isEmpty()) {
                parts.add(new Part(whole.defaultSchemaName(), Optional.of(path.get(1))));
            }
        }
        return parts;
    }

    private Set<String> tableNames(String schema, TableSchema tables) {
        List<Part> parts = Each.filter(parts(), part -> part.schema().equals(schema));
        Set<String> all = parts.isEmpty() ? Set.of() : tables.names();
        if (parts.stream().anyMatch(part -> part.table().isEmpty())) {
            return all;
        }
        // A name that could mean two tables grants neither.
        return Sets.intersection(
                        all,
                        parts.stream()
                                .map(part -> part.table().orElseThrow().matches(all, table -> table))
                                .filter(named -> named.size() == 1)
                                .map(named -> named.get(0))
                                .collect(Collectors.toSet()))
                .immutableCopy();
    }

    private TableSchema tables(String schema) {
        TableSchema all = whole.schema(schema);
        return new TableSchema() {
            @Override
            protected Set<String> list() {
                return tableNames(schema, all);
            }

            @Override
            protected SourceTable describe(String name) {
                return all.table(name).orElseThrow();
            }

            @Override
            public Set<String> viewNames() {
                return Sets.intersection(names(), all.viewNames());
            }

            @Override
            public Map<String, List<Column>> knownColumns() {
                return Maps.filterKeys(all.knownColumns(), names()::contains);
            }
        };
    }
}
