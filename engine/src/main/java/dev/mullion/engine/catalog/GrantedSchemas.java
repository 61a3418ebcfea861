package dev.mullion.engine.catalog;

import dev.mullion.engine.access.Grant;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.Translation;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Column;
import dev.mullion.plan.SourceTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;

/** A source as a user sees it who was granted only parts of it. The rest is absent, so no message can name it. */
record GrantedSchemas(Source whole, List<Grant> grants) implements Source {
    /** Empty if none of the grants is about this source. */
    static Optional<Source> of(Source whole, List<Grant> all) {
        List<Grant> grants =
                all.stream().filter(grant -> grant.names(whole.name())).toList();
        if (grants.isEmpty()) {
            return Optional.empty();
        }
        boolean everything = grants.stream().anyMatch(grant -> grant.path().size() == 1);
        return Optional.of(everything ? whole : new GrantedSchemas(whole, grants));
    }

    /** A schema, or one table of it. */
    private record Part(String schema, Optional<Name> table) {}

    private List<Part> parts() {
        List<String> schemas = whole.schemas();
        List<Part> parts = new ArrayList<>();
        for (Grant grant : grants) {
            List<Name> path = grant.path();
            Optional<Name> table = path.size() == 3 ? Optional.of(path.get(2)) : Optional.empty();
            List<String> named = path.get(1).matches(schemas, schema -> schema);
            if (named.size() == 1) {
                parts.add(new Part(named.get(0), table));
            } else if (named.isEmpty() && table.isEmpty()) {
                parts.add(new Part(whole.defaultSchema(), Optional.of(path.get(1))));
            }
        }
        return parts;
    }

    @Override
    public List<String> schemas() {
        Set<String> granted = parts().stream().map(Part::schema).collect(Collectors.toSet());
        return whole.schemas().stream().filter(granted::contains).toList();
    }

    @Override
    public List<String> tables(String schema) {
        List<Part> parts =
                parts().stream().filter(part -> part.schema().equals(schema)).toList();
        if (parts.isEmpty()) {
            return List.of();
        }
        List<String> all = whole.tables(schema);
        if (parts.stream().anyMatch(part -> part.table().isEmpty())) {
            return all;
        }
        // A name that could mean two tables grants neither.
        Set<String> granted = parts.stream()
                .map(part -> part.table().orElseThrow().matches(all, table -> table))
                .filter(named -> named.size() == 1)
                .map(named -> named.get(0))
                .collect(Collectors.toSet());
        return all.stream().filter(granted::contains).toList();
    }

    @Override
    public Set<String> views(String schema) {
        return tables(schema).stream().filter(whole.views(schema)::contains).collect(Collectors.toSet());
    }

    @Override
    public Map<String, List<Column>> columns(String schema) {
        Map<String, List<Column>> all = whole.columns(schema);
        return tables(schema).stream().filter(all::containsKey).collect(Collectors.toMap(table -> table, all::get));
    }

    @Override
    public SourceTable table(String schema, String name) {
        return table(schema, name, new QueryScope());
    }

    @Override
    public SourceTable table(String schema, String name, QueryScope scope) {
        if (!tables(schema).contains(name)) {
            throw new MullionException(ErrorCode.UNKNOWN_TABLE, "unknown table " + name() + "." + schema + "." + name);
        }
        return whole.table(schema, name, scope);
    }

    @Override
    public String name() {
        return whole.name();
    }

    @Override
    public String defaultSchema() {
        return whole.defaultSchema();
    }

    @Override
    public Optional<String> changeTime(String schema, String table) {
        return whole.changeTime(schema, table);
    }

    @Override
    public Translation offer(RelNode plan, Pushdown pushdown) {
        return whole.offer(plan, pushdown);
    }

    @Override
    public Pushdown pushdown() {
        return whole.pushdown();
    }

    @Override
    public int connectionLimit() {
        return whole.connectionLimit();
    }

    @Override
    public SourceDescription describe() {
        return whole.describe();
    }

    @Override
    public boolean ping() {
        return whole.ping();
    }

    @Override
    public void refresh() {
        whole.refresh();
    }

    /** The engine owns the source. */
    @Override
    public void close() {}
}
