package dev.mullion.connectors.file.table;

import dev.mullion.engine.source.ScannedTable;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import java.util.List;

/** A table of files or pages. */
public interface ScanTable extends ScannedTable {
    /** The one schema of such a source. */
    String SCHEMA = "main";

    /** What EXPLAIN shows of a scan. */
    static String describe(List<Column> wanted, String origin) {
        String names = Each.text(wanted, Column::name);
        return "read " + (wanted.isEmpty() ? "no columns" : names) + " from " + origin;
    }

    @Override
    default String schema() {
        return SCHEMA;
    }
}
