package dev.mullion.dialects.capability;

import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.Statistics;
import dev.mullion.plan.TableIndex;
import dev.mullion.plan.type.Kind;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * A table of a SQL database.
 *
 * @param definition the native query that the config defines it by; empty for a table that the database has
 */
public record SqlTable(
        String source,
        String schema,
        String name,
        List<StoredColumn> stored,
        OptionalLong rowEstimate,
        Map<String, Statistics> columnStatistics,
        List<TableIndex> indexes,
        String definition)
        implements SourceTable {
    /** One of which no index is known. */
    public SqlTable(
            String source,
            String schema,
            String name,
            List<StoredColumn> stored,
            OptionalLong rowEstimate,
            Map<String, Statistics> columnStatistics,
            String definition) {
        this(source, schema, name, stored, rowEstimate, columnStatistics, List.of(), definition);
    }

    @Override
    public Statistics statistics(int column) {
        return columnStatistics.getOrDefault(stored.get(column).column().name(), Statistics.UNKNOWN);
    }

    /** A view has no size. */
    @Override
    public boolean isStored() {
        return definition.isEmpty() && rowEstimate.isPresent();
    }

    @Override
    public List<Column> columns() {
        return Each.map(stored, StoredColumn::column);
    }

    @Override
    public boolean isGuessed(int column) {
        return stored.get(column).guessed()
                || Kind.of(stored.get(column).column().type()) == Kind.ENUM;
    }

    /** The ways to read a column are functions, which follow from its origin and its type. */
    @Override
    public boolean isConfirmedBy(SourceTable later) {
        return later instanceof SqlTable other && facts().equals(other.facts());
    }

    private List<Object> facts() {
        return List.of(
                columns(), Each.map(stored, StoredColumn::origin), rowEstimate, columnStatistics, indexes, definition);
    }
}
