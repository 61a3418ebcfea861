package dev.mullion.engine.admin.report;

import dev.mullion.engine.access.User;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.ScanConvention;
import dev.mullion.engine.source.ScannedTable;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** The source {@code system}, whose tables describe the server to each user as far as they may know. */
public final class SystemSource implements Source.BuiltIn {
    private final Map<String, SystemTable> tables = new ConcurrentSkipListMap<>();
    private final SourceConvention convention = new ScanConvention(
            Catalog.SYSTEM,
            Pushdown.AUTO,
            new ScanConvention.Kind(Catalog.SYSTEM, "Mullion", "system tables are only read"));

    /** Carries its reader, since it is placed with no regard to who asked. */
    private record Found(
            String source, String schema, String name, List<Column> columns, SystemTable table, User reader)
            implements ScannedTable {
        @Override
        public Fragment scan(List<Integer> indexes) {
            return new Fragment.Streamed() {
                @Override
                public String text() {
                    return "read " + name;
                }

                @Override
                public BatchStream open(QueryScope scope) {
                    return BatchStream.of(
                            Each.map(indexes, index -> columns.get(index).type()),
                            Each.map(
                                    table.rows().apply(reader),
                                    row -> indexes.stream()
                                            .<@Nullable Object>map(row::get)
                                            .toList()));
                }
            };
        }
    }

    public void add(SystemTable table) {
        tables.put(table.name(), table);
    }

    public List<SystemTable> all() {
        return List.copyOf(tables.values());
    }

    @Override
    public TableSchema tables(User user) {
        return TableSchema.of(tables.keySet(), name -> {
            SystemTable table = Objects.requireNonNull(tables.get(name));
            return new Found(name(), name(), name, table.columns(), table, user);
        });
    }

    @Override
    public SourceConvention convention() {
        return convention;
    }
}
