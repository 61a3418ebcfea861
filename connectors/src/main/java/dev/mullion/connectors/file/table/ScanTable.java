package dev.mullion.connectors.file.table;

import dev.mullion.engine.source.ScannedTable;
import dev.mullion.plan.Column;
import java.util.List;
import java.util.stream.Collectors;

/** A table of files or pages. */
public interface ScanTable extends ScannedTable {
    /** The one schema of such a source. */
    String SCHEMA = "main";

    /** What EXPLAIN shows of a scan. */
    static String describe(List<Column> wanted, String origin) {
        String names = wanted.stream().map(Column::name).collect(Collectors.joining(", "));
        return "read " + (wanted.isEmpty() ? "no columns" : names) + " from " + origin;
    }

    @Override
    default String schema() {
        return SCHEMA;
    }
}
