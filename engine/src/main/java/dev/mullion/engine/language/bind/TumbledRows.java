package dev.mullion.engine.language.bind;

import dev.mullion.engine.language.function.TimeWindows;
import dev.mullion.plan.Expressions;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rex.RexNode;

/**
 * Marks the rows of TUMBLE or HOP in a continuous query's plan. Their last two columns are the window's start and end.
 */
public final class TumbledRows extends SingleRel {
    private final int time;
    private final TimeWindows windows;

    TumbledRows(RelNode rows, int time, TimeWindows windows) {
        super(rows.getCluster(), rows.getTraitSet(), rows);
        this.time = time;
        this.windows = windows;
    }

    /** The column that decides a row's windows. */
    public int time() {
        return time;
    }

    public TimeWindows windows() {
        return windows;
    }

    public RexNode start() {
        return Expressions.column(this, getRowType().getFieldCount() - 2);
    }

    public RexNode end() {
        return Expressions.column(this, getRowType().getFieldCount() - 1);
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new TumbledRows(sole(inputs), time, windows);
    }
}
