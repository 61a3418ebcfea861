package dev.mullion.plan;

import dev.mullion.plan.type.Kind;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Rows written in the query: an inline table, VALUES, or the one row, with no columns, of a SELECT with no FROM. */
public final class InlineRows extends AbstractRelNode {
    private final String name;
    private final List<List<@Nullable Object>> rows;

    /**
     * Makes a relation of the given rows.
     *
     * @param name the name EXPLAIN shows; empty for none
     * @param rows values of the Java classes that {@link Kind} names
     */
    public InlineRows(RelOptCluster cluster, String name, RelDataType type, List<List<@Nullable Object>> rows) {
        super(cluster, cluster.traitSet());
        this.name = name;
        this.rowType = type;
        this.rows = List.copyOf(rows);
    }

    public String name() {
        return name;
    }

    public List<List<@Nullable Object>> rows() {
        return rows;
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        // The id keeps two relations apart without comparing their rows.
        return super.explainTerms(writer).item("name", name).item("id", getId());
    }
}
