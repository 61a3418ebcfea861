package dev.mullion.plan;

import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.util.ImmutableBitSet;

/** Of the rows that are equal in some keys, gives the first in an order. The result has no order. */
public final class DistinctOn extends SingleRel {
    private final List<Integer> keys;
    private final List<SortKey> order;

    /** There is at least one key, and the order names none of them. */
    public DistinctOn(RelNode input, List<Integer> keys, List<SortKey> order) {
        super(input.getCluster(), input.getCluster().traitSet(), input);
        this.keys = List.copyOf(keys);
        this.order = List.copyOf(order);
    }

    public List<Integer> keys() {
        return keys;
    }

    public List<SortKey> order() {
        return order;
    }

    /** The input columns that choose the rows. */
    public ImmutableBitSet inputs() {
        return ImmutableBitSet.of(Each.concat(keys, Each.map(order, SortKey::column)));
    }

    /** The same choice over another input, in which its columns stand elsewhere. */
    public DistinctOn over(RelNode other, IntUnaryOperator index) {
        return new DistinctOn(other, Each.map(keys, index::applyAsInt), Each.map(order, key -> key.renumber(index)));
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new DistinctOn(sole(inputs), keys, order);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("keys", keys).item("order", order);
    }
}
