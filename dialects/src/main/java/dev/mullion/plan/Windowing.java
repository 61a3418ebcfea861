package dev.mullion.plan;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;

/** Adds the result of one window function after its input's columns. Several windows are several of these. */
public final class Windowing extends SingleRel {
    private final WindowCall call;

    public Windowing(RelNode input, WindowCall call) {
        super(input.getCluster(), input.getCluster().traitSet(), input);
        this.call = call;
    }

    public WindowCall call() {
        return call;
    }

    /** Whether its input is a window that has sorted the rows as this one needs them. */
    public boolean sharesSort() {
        return input instanceof Windowing below
                && below.call.partition().equals(call.partition())
                && below.call.order().equals(call.order());
    }

    @Override
    protected RelDataType deriveRowType() {
        return Plans.rowTypeAfter(input, List.of(call.name()), List.of(call.type()));
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Windowing(sole(inputs), call);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("call", call);
    }
}
