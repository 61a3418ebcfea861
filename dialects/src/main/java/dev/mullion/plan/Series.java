package dev.mullion.plan;

import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.OptionalLong;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;

/**
 * A generator of whole numbers: one BIGINT column that rises by a fixed step.
 *
 * <p>A series of decimals or times is a projection of one that counts its steps.
 */
public final class Series extends AbstractRelNode {
    private final long first;
    private final long step;
    private final OptionalLong count;

    /**
     * Makes a generator.
     *
     * @param step at least 1
     * @param count how many rows it has, which must all fit a BIGINT; absent if it never ends
     */
    public Series(RelOptCluster cluster, long first, long step, OptionalLong count) {
        super(cluster, cluster.traitSet());
        this.first = first;
        this.step = step;
        this.count = count;
        this.rowType = Plans.rowType(List.of("n"), List.of(Types.BIGINT));
    }

    public long first() {
        return first;
    }

    public long step() {
        return step;
    }

    public OptionalLong count() {
        return count;
    }

    public boolean isEndless() {
        return count.isEmpty();
    }

    /** The value of a row, counted from 0. A product that wraps around is undone by the sum. */
    public long at(long row) {
        return first + row * step;
    }

    /** So many of its rows, or all, from the given one on. */
    public Series from(long row, OptionalLong rows) {
        return new Series(getCluster(), at(row), step, rows);
    }

    /** As a query would write it. */
    public String text() {
        if (count.isEmpty()) {
            return first == 0 ? "NATURALS()" : "NATURALS() from " + first;
        }
        return count.getAsLong() == 0
                ? "SERIES of no rows"
                : "SERIES(" + first + ", " + at(count.getAsLong() - 1) + (step == 1 ? "" : ", " + step) + ")";
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("rows", text());
    }
}
