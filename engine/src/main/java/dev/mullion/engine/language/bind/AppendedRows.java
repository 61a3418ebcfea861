package dev.mullion.engine.language.bind;

import dev.mullion.plan.Expressions;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rex.RexNode;

/** APPENDS over a scan of a whole table. Only a continuous query's plan has one, and replaces it before each run. */
public final class AppendedRows extends SingleRel {
    private final int changeTime;
    private final Optional<Object> start;

    AppendedRows(RelNode scan, int changeTime, Optional<Object> start) {
        super(scan.getCluster(), scan.getTraitSet(), scan);
        this.changeTime = changeTime;
        this.start = start;
    }

    public SourceTable table() {
        return ((Scan) getInput()).table();
    }

    public RexNode changeTime() {
        return Expressions.column(this, changeTime);
    }

    /** The first change time that is read; empty for the beginning. */
    public Optional<Object> start() {
        return start;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new AppendedRows(sole(inputs), changeTime, start);
    }
}
