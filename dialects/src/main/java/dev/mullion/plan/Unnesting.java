package dev.mullion.plan;

import dev.mullion.plan.type.Types;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;

/**
 * Gives a row for each element of a JSON array, and none for an empty or NULL one; any other JSON value counts as an
 * array of itself. Adds two columns after its input's: the element as JSON (NULL for null), and its BIGINT position
 * from 1.
 */
public final class Unnesting extends SingleRel {
    private final int column;

    public Unnesting(RelNode input, int column) {
        super(input.getCluster(), input.getCluster().traitSet(), input);
        this.column = column;
    }

    /** The input column that holds the array. */
    public int column() {
        return column;
    }

    @Override
    protected RelDataType deriveRowType() {
        return Plans.rowTypeAfter(input, List.of("element", "position"), List.of(Types.JSON, Types.BIGINT));
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Unnesting(sole(inputs), column);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("column", column);
    }
}
