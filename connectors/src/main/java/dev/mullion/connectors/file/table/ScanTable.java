package dev.mullion.connectors.file.table;

import dev.mullion.engine.source.Fragment;
import dev.mullion.plan.Column;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.stream.Collectors;

/** A table whose source can do nothing but read it. */
public interface ScanTable extends SourceTable {
    /** The one schema of such a source. */
    String SCHEMA = "main";

    /** Reads the columns at these places. */
    Fragment scan(List<Integer> indexes);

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
