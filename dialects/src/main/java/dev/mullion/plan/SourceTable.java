package dev.mullion.plan;

import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * A source's table as it was when the query was planned: a Calcite table whose operator is a {@link Scan}. Each kind of source adds what it needs to read it. Scans of
 * equal tables are merged, so {@code equals} must leave out nothing that decides the rows.
 */
public interface SourceTable extends TranslatableTable {
    /** The name of the source in the config. */
    String source();

    String schema();

    String name();

    List<Column> columns();

    /** About how many rows it has, where the source can tell cheaply. */
    default OptionalLong rowEstimate() {
        return OptionalLong.empty();
    }

    /** What the source knows of the values of the column at an index of {@link #columns}. */
    default Statistics statistics(int column) {
        return Statistics.UNKNOWN;
    }

    /** Those that hold every row, the primary key among them, where the source tells. */
    default List<TableIndex> indexes() {
        return List.of();
    }

    /** Whether it is known to be a database's own rows, which two reads of one snapshot find the same, as those of a view need not be. */
    default boolean isStored() {
        return false;
    }

    /** Whether an index begins with the columns at these places. */
    default boolean isIndexedBy(List<Integer> places) {
        List<Column> columns = columns();
        List<String> names = Each.map(places, place -> columns.get(place).name());
        return indexes().stream().anyMatch(index -> Collections.indexOfSubList(index.columns(), names) == 0);
    }

    /** Whether reading a column may show that its type is too narrow, or that the table has more columns. */
    default boolean isGuessed(int column) {
        return false;
    }

    /** Whether a later description of the table tells nothing new, so that plans made for this one still hold. */
    default boolean isConfirmedBy(SourceTable later) {
        return equals(later);
    }

    @Override
    default RelNode toRel(RelOptTable.ToRelContext context, RelOptTable table) {
        return new Scan(
                context.getCluster(),
                table,
                this,
                IntStream.range(0, columns().size()).boxed().toList());
    }

    @Override
    default RelDataType getRowType(RelDataTypeFactory factory) {
        return Scan.rowType(columns());
    }

    @Override
    default Statistic getStatistic() {
        return rowEstimate().isPresent()
                ? org.apache.calcite.schema.Statistics.of((double) rowEstimate().getAsLong(), null)
                : org.apache.calcite.schema.Statistics.UNKNOWN;
    }

    @Override
    default Schema.TableType getJdbcTableType() {
        return Schema.TableType.TABLE;
    }

    @Override
    default boolean isRolledUp(String column) {
        return false;
    }

    @Override
    default boolean rolledUpColumnValidInsideAgg(
            String column, SqlCall call, @Nullable SqlNode parent, @Nullable CalciteConnectionConfig config) {
        return true;
    }
}
