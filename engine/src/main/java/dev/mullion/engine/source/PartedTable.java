package dev.mullion.engine.source;

import dev.mullion.plan.SourceTable;
import java.util.Map;
import java.util.Set;

/** A table of files, each of which can be read alone. */
public interface PartedTable extends SourceTable {
    /** Each file's name, with a stamp that changes when the file does. Empty if its parts are not files. */
    Map<String, String> stamps();

    /** The table with the same columns, and the rows of at least the named files, of which there is one or more. */
    SourceTable only(Set<String> names);
}
