package dev.mullion.plan;

import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/** In the step of a {@link Recursion}, the rows that it gave the time before. */
public final class WorkingRows extends AbstractRelNode {
    private final String name;
    private final int number;

    public WorkingRows(RelOptCluster cluster, RelDataType type, String name, int number) {
        super(cluster, cluster.traitSet());
        this.rowType = type;
        this.name = name;
        this.number = number;
    }

    /** Whether the plan reads the working rows of a recursion around it. */
    public static boolean areReadBy(RelNode plan) {
        List<Integer> own = Each.map(Plans.all(plan, Recursion.class), Recursion::number);
        return Plans.has(plan, node -> node instanceof WorkingRows rows && !own.contains(rows.number));
    }

    public String name() {
        return name;
    }

    public int number() {
        return number;
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("number", number);
    }
}
