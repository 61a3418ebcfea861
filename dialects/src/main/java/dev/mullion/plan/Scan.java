package dev.mullion.plan;

import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;

/** Reads some of a table's columns, possibly none. */
public final class Scan extends AbstractRelNode {
    private final SourceTable source;
    private final List<Integer> indexes;

    public Scan(RelOptCluster cluster, SourceTable source, List<Integer> indexes) {
        super(cluster, cluster.traitSet());
        this.source = source;
        this.indexes = List.copyOf(indexes);
    }

    /** Reads every column. */
    public Scan(RelOptCluster cluster, SourceTable source) {
        this(
                cluster,
                source,
                IntStream.range(0, source.columns().size()).boxed().toList());
    }

    public SourceTable table() {
        return source;
    }

    /** For each column of the scan, its place in the table. */
    public List<Integer> indexes() {
        return indexes;
    }

    public List<Column> columns() {
        return indexes.stream().map(source.columns()::get).toList();
    }

    @Override
    protected RelDataType deriveRowType() {
        RelDataTypeFactory.Builder row = Types.FACTORY.builder();
        columns().forEach(column -> row.add(column.name(), column.type()));
        return row.uniquify().build();
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("table", new Identity(source)).item("columns", columns());
    }

    /**
     * The planner merges operators whose terms are equal, and tables of one name may hold different bounds, files or
     * fields. So the whole table is compared, but only its name is shown, as the rest may be long or secret.
     */
    private record Identity(SourceTable table) {
        @Override
        public int hashCode() {
            return table.name().hashCode();
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Identity that && table.equals(that.table);
        }

        @Override
        public String toString() {
            return String.join(".", table.source(), table.schema(), table.name());
        }
    }
}
