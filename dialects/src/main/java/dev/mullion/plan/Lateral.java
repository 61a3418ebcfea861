package dev.mullion.plan;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/** Pairs each row with those that a subquery gives for it, whose columns come after its own. */
public final class Lateral extends SingleRel {
    private final RexNode call;
    private final boolean outer;

    /**
     * Makes a lateral join.
     *
     * @param call from {@link Subquery#rows}
     * @param outer whether a row for which the subquery gives none stays, beside NULLs
     */
    public Lateral(RelNode input, RexNode call, boolean outer) {
        super(input.getCluster(), input.getCluster().traitSet(), input);
        this.call = call;
        this.outer = outer;
    }

    public RexNode call() {
        return call;
    }

    public RelNode inner() {
        return Subquery.of(call).orElseThrow().plan();
    }

    public boolean isOuter() {
        return outer;
    }

    @Override
    protected RelDataType deriveRowType() {
        return Plans.rowTypeAfter(input, inner().getRowType().getFieldNames(), Plans.columnTypes(inner()));
    }

    @Override
    public RelNode accept(RexShuttle shuttle) {
        RexNode other = call.accept(shuttle);
        return other.equals(call) ? this : new Lateral(input, other, outer);
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Lateral(sole(inputs), call, outer);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("call", call).item("outer", outer);
    }
}
