package dev.mullion.plan;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/**
 * WITH RECURSIVE. Gives the seed's rows, and then those of the step, again and again, until it has none. Each time,
 * the step reads as its {@link WorkingRows} the rows that the time before gave. Both inputs have the same column types.
 */
public final class Recursion extends BiRel {
    private final String name;
    private final int number;
    private final boolean all;

    /**
     * Makes a recursion.
     *
     * @param number that of its working rows; no recursion inside it has the same
     * @param all false if a row that was given before is dropped
     */
    public Recursion(RelNode seed, RelNode step, String name, int number, boolean all) {
        super(seed.getCluster(), seed.getCluster().traitSet(), seed, step);
        this.name = name;
        this.number = number;
        this.all = all;
    }

    public String name() {
        return name;
    }

    public int number() {
        return number;
    }

    public boolean isAll() {
        return all;
    }

    @Override
    protected RelDataType deriveRowType() {
        return left.getRowType();
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Recursion(inputs.get(0), inputs.get(1), name, number, all);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("number", number).item("all", all);
    }
}
