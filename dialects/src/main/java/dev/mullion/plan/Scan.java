package dev.mullion.plan;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.OptionalLong;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.ViewExpanders;
import org.apache.calcite.prepare.RelOptTableImpl;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.type.RelDataType;

/** Reads some of a table's columns, possibly none. */
public final class Scan extends TableScan {
    private final SourceTable source;
    private final List<Integer> indexes;
    private final Veil veil;

    /** Whether a policy stands between the table and the user. */
    public enum Veil {
        NONE,
        POLICY,
        /** One whose own expressions could fail, and quote a value. */
        FALLIBLE_POLICY
    }

    Scan(RelOptCluster cluster, RelOptTable table, SourceTable source, List<Integer> indexes) {
        this(cluster, table, source, indexes, Veil.NONE);
    }

    private Scan(RelOptCluster cluster, RelOptTable table, SourceTable source, List<Integer> indexes, Veil veil) {
        super(cluster, cluster.traitSet(), List.of(), table);
        this.veil = veil;
        this.source = source;
        this.indexes = List.copyOf(indexes);
    }

    /** Reads every column. */
    public static Scan of(RelOptCluster cluster, SourceTable table) {
        RelOptTable named = RelOptTableImpl.create(
                null,
                table.getRowType(Types.FACTORY),
                table,
                ImmutableList.of(table.source(), table.schema(), table.name()));
        return (Scan) table.toRel(ViewExpanders.simpleContext(cluster), named);
    }

    public static Scan of(RelOptCluster cluster, SourceTable table, List<Integer> indexes) {
        return of(cluster, table).copy(cluster, indexes);
    }

    /** A scan of these columns of the same table. */
    public Scan copy(RelOptCluster cluster, List<Integer> columns) {
        return new Scan(cluster, table, source, columns, veil);
    }

    /** The same columns of another table. */
    public Scan reading(SourceTable other) {
        return of(getCluster(), other, indexes).behind(veil);
    }

    /** The same scan with at least that veil. */
    public Scan behind(Veil other) {
        return new Scan(getCluster(), table, source, indexes, Comparators.max(veil, other));
    }

    /** The same scan with its statistics, for a choice that changes nothing but how long the query takes. */
    public Scan unveiled() {
        return new Scan(getCluster(), table, source, indexes);
    }

    public Veil veil() {
        return veil;
    }

    /** The table's size, unless that would tell of hidden rows. */
    public OptionalLong rowEstimate() {
        return veil == Veil.NONE ? source.rowEstimate() : OptionalLong.empty();
    }

    /** Those of a column, by its place in the table, unless they would tell of hidden values. */
    public Statistics statistics(int column) {
        return veil == Veil.NONE ? source.statistics(column) : Statistics.UNKNOWN;
    }

    public SourceTable table() {
        return source;
    }

    /** For each column of the scan, its place in the table. */
    public List<Integer> indexes() {
        return indexes;
    }

    public List<Column> columns() {
        return Each.map(indexes, source.columns()::get);
    }

    @Override
    public RelDataType deriveRowType() {
        return rowType(columns());
    }

    static RelDataType rowType(List<Column> columns) {
        return Plans.rowType(Each.map(columns, Column::name), Each.map(columns, Column::type));
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return writer.item("table", new Identity(source))
                .item("columns", columns())
                .itemIf("veil", veil, veil != Veil.NONE);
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
