package dev.mullion.engine.store;

import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.write.SqlWriter;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.plan.Column;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scans;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** The convention of a source of {@link StoreTable}s. The store computes whatever DuckDB can. */
public final class StoreConvention extends SourceConvention {
    private static final Profile PROFILE =
            new Profile(StoreRows.DIALECT, Version.LATEST, Optional.of(true), true, Map.of());

    private final Store store;
    private final StoreLayout layout;

    public StoreConvention(String name, Store store, StoreLayout layout) {
        super(name, Pushdown.AUTO, Integer.MAX_VALUE);
        this.store = store;
        this.layout = layout;
    }

    @Override
    protected Fragment write(RelNode plan, QueryScope scope) {
        Map<String, StoreTable> inputs = new LinkedHashMap<>();
        RelNode written = Scans.replace(plan, scan -> scan.reading(asSql((StoreTable) scan.table(), inputs)));
        String text = new SqlWriter(StoreRows.DIALECT, PROFILE).write(written).text();
        return new StoreFragment(store, layout, text, inputs, Plans.columnTypes(plan));
    }

    @Override
    public Profile profile() {
        return PROFILE;
    }

    private static SqlTable asSql(StoreTable table, Map<String, StoreTable> inputs) {
        String relation = inputs.entrySet().stream()
                .filter(input -> input.getValue().equals(table))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(StoreRows.DIALECT.quote(table.name() + "_" + (inputs.size() + 1)));
        inputs.put(relation, table);
        List<StoredColumn> stored = new ArrayList<>();
        for (Column column : table.columns()) {
            NativeColumn origin = new NativeColumn(
                    table.source() + "." + table.name(),
                    StoreRows.name(stored.size()),
                    java.sql.Types.OTHER,
                    StoreRows.typeName(column.type()),
                    0,
                    0,
                    true,
                    "binary");
            stored.add(StoredColumn.of(origin, column.type()));
        }
        return new SqlTable(
                table.source(),
                table.schema(),
                table.name(),
                stored,
                table.rowEstimate(),
                Map.of(),
                "SELECT * FROM " + relation);
    }
}
