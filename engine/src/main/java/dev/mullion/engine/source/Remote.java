package dev.mullion.engine.source;

import dev.mullion.plan.Plans;
import dev.mullion.plan.StandIn;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.LongConsumer;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;

/** The operators that a source has taken, as one leaf in that source's convention. */
public final class Remote extends AbstractRelNode implements StandIn {
    private final SourceConvention source;
    private final RelNode plan;
    private final Fragment fragment;
    private final OptionalDouble rowsSeen;
    private final LongConsumer counting;

    public Remote(SourceConvention source, RelNode plan, Fragment fragment) {
        this(source, plan, fragment, OptionalDouble.empty(), _rows -> {});
    }

    private Remote(
            SourceConvention source, RelNode plan, Fragment fragment, OptionalDouble rowsSeen, LongConsumer counting) {
        super(plan.getCluster(), plan.getCluster().traitSet().plus(source));
        this.source = source;
        this.plan = plan;
        this.fragment = fragment;
        this.rowsSeen = rowsSeen;
        this.counting = counting;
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

    /** The same part with what an earlier run has shown, and a way to tell what this one shows. */
    public Remote remembering(OptionalDouble seen, LongConsumer rowsRead) {
        return new Remote(source, plan, fragment, seen, rowsRead);
    }

    @Override
    public OptionalDouble rowsSeen() {
        return rowsSeen;
    }

    /** Tells that all of it has been read, and not only the rows of some keys. */
    public void wasRead(long rows) {
        counting.accept(rows);
    }

    public Fragment fragment() {
        return fragment;
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("id", getId());
    }
}
