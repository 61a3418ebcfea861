package dev.mullion.engine.report;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Capable;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.plan.Column;
import dev.mullion.dialects.plan.Plans;
import dev.mullion.dialects.plan.Scan;
import dev.mullion.dialects.plan.Table;
import dev.mullion.engine.source.BatchStream;
import dev.mullion.engine.source.Catalog;
import dev.mullion.engine.source.Decision;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.QueryScope;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.User;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** The source {@code system}, whose tables describe the server to each user as far as they may know. */
public final class SystemSource implements Source.BuiltIn {
    private final Map<String, SystemTable> tables;
    private final User user;

    /** Carries its reader, since it is placed with no regard to who asked. */
    private record Found(SystemTable table, User reader) implements Table {
        @Override
        public String source() {
            return Catalog.SYSTEM;
        }

        @Override
        public String schema() {
            return Catalog.SYSTEM;
        }

        @Override
        public String name() {
            return table.name();
        }

        @Override
        public List<Column> columns() {
            return table.columns();
        }

        @Override
        public OptionalLong rowEstimate() {
            return OptionalLong.empty();
        }
    }

    private record InEngine(String name, String title, CapabilityTable capabilities) implements Capable {}

    public SystemSource() {
        this(new ConcurrentSkipListMap<>(), User.OPERATOR);
    }

    private SystemSource(Map<String, SystemTable> tables, User user) {
        this.tables = tables;
        this.user = user;
    }

    public void add(SystemTable table) {
        tables.put(table.name(), table);
    }

    public List<SystemTable> all() {
        return List.copyOf(tables.values());
    }

    @Override
    public Source as(User reader) {
        return new SystemSource(tables, reader);
    }

    @Override
    public String name() {
        return Catalog.SYSTEM;
    }

    @Override
    public List<String> tables(String schema) {
        return List.copyOf(tables.keySet());
    }

    @Override
    public Table table(String schema, String name) {
        return new Found(Objects.requireNonNull(tables.get(name), name), user);
    }

    @Override
    public Decision offer(RelNode plan, Pushdown pushdown) {
        if (!(plan instanceof Scan scan) || !(scan.table() instanceof Found found)) {
            return new Decision.Kept("system tables are only read");
        }
        return new Decision.Pushed(new Fragment.Streamed() {
            @Override
            public String text() {
                return "read " + scan.table().name();
            }

            @Override
            public BatchStream open(QueryScope scope) {
                List<List<@Nullable Object>> rows = new ArrayList<>();
                for (List<@Nullable Object> whole : found.table().rows().apply(found.reader())) {
                    List<@Nullable Object> row = new ArrayList<>();
                    scan.indexes().forEach(index -> row.add(whole.get(index)));
                    rows.add(row);
                }
                return BatchStream.of(Plans.columnTypes(scan), rows);
            }
        });
    }

    @Override
    public SourceDescription describe() {
        CapabilityTable nothing = new CapabilityTable.Builder().build("system tables are only read");
        return new SourceDescription("Mullion", Profile.of(new InEngine(Catalog.SYSTEM, "Mullion", nothing)));
    }
}
