package dev.mullion.engine.source;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.SourceKind;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Scan;
import org.apache.calcite.rel.RelNode;

/** The convention of a source that can only read its tables, each of which is a {@link ScannedTable}. */
public final class ScanConvention extends SourceConvention {
    private final Kind kind;

    /**
     * A kind of such source, as the capability report has it.
     *
     * @param reason why everything stays in the engine
     */
    public record Kind(String name, String title, String reason) implements SourceKind {
        @Override
        public CapabilityTable capabilities() {
            return new CapabilityTable.Builder().build(reason);
        }
    }

    /** A scan holds no connection. */
    public ScanConvention(String name, Pushdown pushdown, Kind kind) {
        super(name, pushdown, Integer.MAX_VALUE);
        this.kind = kind;
    }

    @Override
    public Profile profile() {
        return Profile.of(kind);
    }

    @Override
    protected Fragment write(RelNode plan, QueryScope scope) {
        if (plan instanceof Scan scan) {
            return ((ScannedTable) scan.table()).scan(scan.indexes());
        }
        throw new Refusal(kind.reason());
    }
}
