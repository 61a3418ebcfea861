package dev.mullion.plan;

import dev.mullion.plan.type.Types;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;

/** Gives each row as many times as one of its BIGINT columns says, with a last column that numbers the copies from 0. */
public final class Repetition extends SingleRel {
    /** The copies of one row are made at once, so more are an error. */
    public static final long MAX_COPIES = 10_000_000;

    private final int column;

    public Repetition(RelNode input, int column) {
        super(input.getCluster(), input.getCluster().traitSet(), input);
        this.column = column;
    }

    public int column() {
        return column;
    }

    @Override
    protected RelDataType deriveRowType() {
        return Plans.rowTypeAfter(input, List.of("copy"), List.of(Types.BIGINT));
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Repetition(sole(inputs), column);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("column", column);
    }
}
