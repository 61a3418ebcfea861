package dev.mullion.engine.language.bind;

import dev.mullion.engine.source.Inquiry;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.plan.Column;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.Map;

/** A source that has tables to name, and no rows to read. */
record ListedSource(String name, Map<String, List<Column>> columns) implements Source {
    private record Listed(String source, String schema, String name, List<Column> columns) implements SourceTable {}

    @Override
    public SourceSchema schema(Inquiry inquiry) {
        return SourceSchema.of(
                name,
                "public",
                () -> TableSchema.of(columns.keySet(), table -> new Listed(name, "public", table, columns.get(table))));
    }

    @Override
    public SourceConvention convention() {
        throw new AssertionError("binding offers nothing to a source");
    }

    @Override
    public SourceDescription describe() {
        throw new AssertionError("binding does not ask what a source can do");
    }

    @Override
    public void close() {}
}
