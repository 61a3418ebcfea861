package dev.mullion.engine.source;

import dev.mullion.plan.SourceTable;
import java.util.List;

/** A table whose source can do nothing but read it. */
public interface ScannedTable extends SourceTable {
    /** Reads the columns at these places. */
    Fragment scan(List<Integer> indexes);
}
