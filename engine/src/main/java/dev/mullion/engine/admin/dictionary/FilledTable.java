package dev.mullion.engine.admin.dictionary;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.ScannedTable;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.Statistics;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Some columns of a table of the dictionary, with their rows for one statement. It equals only itself. */
final class FilledTable implements ScannedTable {
    private final DictionaryTable table;
    private final List<Column> columns;
    private final List<List<@Nullable Object>> rows;

    FilledTable(DictionaryTable table, List<Column> columns, List<List<@Nullable Object>> rows) {
        this.table = table;
        this.columns = columns;
        this.rows = rows;
    }

    @Override
    public String source() {
        return table.source();
    }

    @Override
    public String schema() {
        return table.schema();
    }

    @Override
    public String name() {
        return table.name();
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public OptionalLong rowEstimate() {
        return OptionalLong.of(rows.size());
    }

    /** Without these, a chain of joins on OIDs would be taken to multiply its rows. */
    @Override
    public Statistics statistics(int column) {
        long distinct = rows.stream().map(row -> row.get(column)).distinct().count();
        return new Statistics(OptionalDouble.of((double) Math.max(1, distinct)), 0, Optional.empty());
    }

    @Override
    public Fragment scan(List<Integer> indexes) {
        return new Fragment.Streamed() {
            @Override
            public String text() {
                return "read " + schema() + "." + name();
            }

            @Override
            public BatchStream open(QueryScope scope) {
                BatchStream all = BatchStream.of(Each.map(columns, Column::type), rows);
                return BatchStream.of(
                        () -> {
                            Batch batch = all.next();
                            return batch == null ? null : batch.pick(indexes);
                        },
                        all::close);
            }
        };
    }
}
