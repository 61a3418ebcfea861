package dev.mullion.engine.language.bind;

import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.Translation;
import dev.mullion.plan.Column;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelNode;

/** A source that has tables to name, and no rows to read. */
record ListedSource(String name, Map<String, List<Column>> columns) implements Source {
    private record Listed(String source, String schema, String name, List<Column> columns, OptionalLong rowEstimate)
            implements SourceTable {}

    @Override
    public String defaultSchema() {
        return "public";
    }

    @Override
    public List<String> schemas() {
        return List.of(defaultSchema());
    }

    @Override
    public List<String> tables(String schema) {
        return List.copyOf(columns.keySet());
    }

    @Override
    public SourceTable table(String schema, String table) {
        return new Listed(name, schema, table, columns.get(table), OptionalLong.empty());
    }

    @Override
    public Translation offer(RelNode plan, Pushdown pushdown) {
        throw new AssertionError("binding offers nothing to a source");
    }

    @Override
    public Pushdown pushdown() {
        return Pushdown.AUTO;
    }

    @Override
    public int connectionLimit() {
        return 1;
    }

    @Override
    public SourceDescription describe() {
        throw new AssertionError("binding does not ask what a source can do");
    }

    @Override
    public void refresh() {}

    @Override
    public void close() {}
}
