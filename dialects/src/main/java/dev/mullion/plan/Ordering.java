package dev.mullion.plan;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;

/**
 * Sorts, then skips and limits; any of the three may be absent. The order reaches the result only through projections,
 * so binding carries an order upward itself and sorts where it counts: under a limit, and at the top.
 */
public final class Ordering extends SingleRel {
    /** More rows than any table has, and within every database's own bound on a limit. */
    public static final long FENCE = 1_000_000_000_000_000_000L;

    private final List<SortKey> keys;
    private final long offset;
    private final OptionalLong limit;
    private final boolean implied;

    /**
     * Makes an ordering.
     *
     * @param implied whether it only keeps an order that the query did not ask for, as an inline table's; EXPLAIN
     *     leaves such a sort out
     */
    public Ordering(RelNode input, List<SortKey> keys, long offset, OptionalLong limit, boolean implied) {
        super(input.getCluster(), input.getCluster().traitSet(), input);
        this.keys = List.copyOf(keys);
        this.offset = offset;
        this.limit = limit;
        this.implied = implied;
    }

    /** A limit that drops no row. It keeps what is computed above it from the rows that are dropped below it. */
    public static Ordering fence(RelNode input) {
        return new Ordering(input, List.of(), 0, OptionalLong.of(FENCE), false);
    }

    public boolean isFence() {
        return keys.isEmpty() && offset == 0 && limit.equals(OptionalLong.of(FENCE));
    }

    public List<SortKey> keys() {
        return keys;
    }

    public long offset() {
        return offset;
    }

    public OptionalLong limit() {
        return limit;
    }

    public boolean isImplied() {
        return implied;
    }

    /** Whether it may drop rows. */
    public boolean cuts() {
        return offset > 0 || limit.isPresent();
    }

    /** The same ordering over another input, in which its keys stand elsewhere. */
    public Ordering over(RelNode other, IntUnaryOperator index) {
        return new Ordering(other, Each.map(keys, key -> key.renumber(index)), offset, limit, implied);
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Ordering(sole(inputs), keys, offset, limit, implied);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer)
                .item("keys", keys)
                .item("offset", offset)
                .item("limit", limit)
                .item("implied", implied);
    }
}
