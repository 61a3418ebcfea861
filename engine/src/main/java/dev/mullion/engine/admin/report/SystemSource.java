package dev.mullion.engine.admin.report;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.SourceKind;
import dev.mullion.engine.access.User;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.Translation;
import dev.mullion.plan.Column;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SourceTable;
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
    private record Found(SystemTable table, User reader) implements SourceTable {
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

    private record InEngine(String name, String title, CapabilityTable capabilities) implements SourceKind {}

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
    public SourceTable table(String schema, String name) {
        return new Found(Objects.requireNonNull(tables.get(name), name), user);
    }

    @Override
    public Translation offer(RelNode plan, Pushdown pushdown) {
        if (!(plan instanceof Scan scan) || !(scan.table() instanceof Found found)) {
            return new Translation.Kept("system tables are only read");
        }
        return new Translation.Pushed(new Fragment.Streamed() {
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
