package dev.mullion.connectors.file.table;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.SourceKind;
import dev.mullion.dialects.capability.Version;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.Translation;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** A source with no query engine of its own. It takes a scan of a {@link ScanTable}, and nothing above it. */
public abstract class ScanSource implements Source {
    protected final SourceConfig config;
    private final ReadOnly kind;

    /**
     * A kind of such source, as the capability report has it.
     *
     * @param reason why everything stays in the engine
     */
    public record ReadOnly(String name, String title, String reason) implements SourceKind {
        @Override
        public CapabilityTable capabilities() {
            return new CapabilityTable.Builder().build(reason);
        }
    }

    protected ScanSource(SourceConfig config, ReadOnly kind) {
        this.config = config;
        this.kind = kind;
    }

    @Override
    public String name() {
        return config.name();
    }

    @Override
    public String defaultSchema() {
        return ScanTable.SCHEMA;
    }

    @Override
    public List<String> schemas() {
        return List.of(ScanTable.SCHEMA);
    }

    @Override
    public SourceTable table(String schema, String name) {
        return table(schema, name, new QueryScope());
    }

    @Override
    public abstract SourceTable table(String schema, String name, QueryScope scope);

    @Override
    public Optional<String> changeTime(String schema, String table) {
        return config.table(schema, table).changeTime();
    }

    @Override
    public Translation offer(RelNode plan, Pushdown pushdown) {
        return plan instanceof Scan scan
                ? new Translation.Pushed(((ScanTable) scan.table()).scan(scan.indexes()))
                : new Translation.Kept(kind.reason());
    }

    @Override
    public Pushdown pushdown() {
        return config.pushdown();
    }

    /** A scan holds no connection. */
    @Override
    public int connectionLimit() {
        return 1000;
    }

    protected SourceDescription description(String product) {
        return new SourceDescription(product, config.profile(kind, Version.LATEST));
    }
}
