package dev.mullion.engine.store;

import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.write.SqlWriter;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.Translation;
import dev.mullion.plan.Column;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Scans;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** A source of {@link StoreTable}s. The store computes whatever DuckDB can. */
public abstract class StoreSource implements Source.BuiltIn {
    private static final Profile PROFILE =
            new Profile(StoreRows.DIALECT, Version.LATEST, Optional.of(true), true, Map.of());

    private final String name;
    private final Store store;
    private final StoreLayout layout;

    protected StoreSource(String name, Store store, StoreLayout layout) {
        this.name = name;
        this.store = store;
        this.layout = layout;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Translation offer(RelNode plan, Pushdown pushdown) {
        Map<String, StoreTable> inputs = new LinkedHashMap<>();
        RelNode written = Scans.replace(
                plan, scan -> new Scan(scan.getCluster(), asSql((StoreTable) scan.table(), inputs), scan.indexes()));
        try {
            String text = new SqlWriter(StoreRows.DIALECT, PROFILE, false)
                    .write(written)
                    .text();
            return new Translation.Pushed(new StoreFragment(store, layout, text, inputs, Plans.columnTypes(plan)));
        } catch (Refusal refusal) {
            return new Translation.Kept(refusal.reason());
        }
    }

    @Override
    public SourceDescription describe() {
        return new SourceDescription("Mullion", PROFILE);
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
