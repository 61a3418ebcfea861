package dev.mullion.plan;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;

/**
 * One use of a WITH table whose query could give other rows if it ran again. All uses of one table are computed once,
 * so nothing may be moved through it.
 */
public final class SharedRows extends SingleRel {
    private final String name;
    private final Object table;

    /** The table is any object that is equal for its uses, and for no others. */
    public SharedRows(RelNode input, String name, Object table) {
        super(input.getCluster(), input.getCluster().traitSet(), input);
        this.name = name;
        this.table = table;
    }

    public static List<SharedRows> within(RelNode plan) {
        return Plans.all(plan, SharedRows.class);
    }

    public String name() {
        return name;
    }

    public Object table() {
        return table;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new SharedRows(sole(inputs), name, table);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("table", table);
    }
}
