package dev.mullion.engine.source;

import dev.mullion.plan.Plans;
import dev.mullion.plan.StandIn;
import java.util.List;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/** The operators that a source has taken, as one leaf in that source's convention. */
public final class Remote extends AbstractRelNode implements StandIn {
    private final SourceConvention source;
    private final RelNode plan;
    private final Fragment fragment;

    public Remote(SourceConvention source, RelNode plan, Fragment fragment) {
        super(plan.getCluster(), plan.getCluster().traitSet().plus(source));
        this.source = source;
        this.plan = plan;
        this.fragment = fragment;
        this.rowType = plan.getRowType();
    }

    /** The remote parts of a placed plan, those in its subqueries too. */
    public static List<Remote> within(RelNode placed) {
        return Plans.all(placed, Remote.class);
    }

    public SourceConvention convention() {
        return source;
    }

    /** The name of its source. */
    public String source() {
        return source.getName();
    }

    /** Whether it is the cluster's, so that its plan has remote parts of its own. */
    public boolean isOnCluster() {
        return source().equals(Cluster.NAME);
    }

    @Override
    public RelNode plan() {
        return plan;
    }

    public Fragment fragment() {
        return fragment;
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("id", getId());
    }
}
