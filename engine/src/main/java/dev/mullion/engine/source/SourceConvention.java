package dev.mullion.engine.source;

import com.google.common.base.Ticker;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Speeds;
import dev.mullion.engine.scope.QueryScope;
import java.util.Optional;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.RelNode;

/**
 * The Calcite convention of the operators that one source runs. It tells what that source computes exactly; the
 * placement rules decide what it is sent. Thread-safe.
 */
public abstract class SourceConvention extends Convention.Impl {
    private final Pushdown pushdown;
    private final int connectionLimit;
    private final LinkTimings timings = new LinkTimings(Ticker.systemTicker());

    /** Its name is the source's. */
    protected SourceConvention(String name, Pushdown pushdown, int connectionLimit) {
        super(name, Remote.class);
        this.pushdown = pushdown;
        this.connectionLimit = connectionLimit;
    }

    /** What the source can take. Connects if it has not yet. */
    public abstract Profile profile();

    /** As {@link #translate}, but throws {@link Refusal}. */
    protected abstract Fragment write(RelNode plan, QueryScope scope);

    /** The plan in the source's own terms, if it computes all of it exactly, as it must a lone scan. Runs nothing. */
    public final Translation translate(RelNode plan, QueryScope scope) {
        try {
            return new Translation.Exact(write(plan, scope));
        } catch (Refusal refusal) {
            return new Translation.Inexact(refusal.reason());
        }
    }

    /** The source's own {@code pushdown} option. */
    public final Pushdown pushdown() {
        return pushdown;
    }

    /** How many of its fragments may be open at once. */
    public final int connectionLimit() {
        return connectionLimit;
    }

    public SnapshotSharing sharing() {
        return SnapshotSharing.NONE;
    }

    /** See {@link SourceKind#speeds}. */
    public Optional<Speeds> speeds() {
        return profile().dialect().speeds();
    }

    /** The network to it, which is timed anew now and then. May block. */
    public final Link link(QueryScope scope) {
        return timings.best(() -> timeLink(scope));
    }

    protected Link timeLink(QueryScope scope) {
        return Link.NONE;
    }
}
