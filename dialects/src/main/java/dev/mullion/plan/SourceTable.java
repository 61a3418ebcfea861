package dev.mullion.plan;

import java.util.List;
import java.util.OptionalLong;

/**
 * A source's table as it was when the query was planned. Each kind of source adds what it needs to read it. Scans of
 * equal tables are merged, so {@code equals} must leave out nothing that decides the rows.
 */
public interface SourceTable {
    /** The name of the source in the config. */
    String source();

    String schema();

    String name();

    List<Column> columns();

    /** About how many rows it has, where the source can tell cheaply. */
    OptionalLong rowEstimate();

    /** What the source knows of the values of the column at an index of {@link #columns}. */
    default Statistics statistics(int column) {
        return Statistics.UNKNOWN;
    }

    /** Whether reading a column may show that its type is too narrow, or that the table has more columns. */
    default boolean isGuessed(int column) {
        return false;
    }
}
