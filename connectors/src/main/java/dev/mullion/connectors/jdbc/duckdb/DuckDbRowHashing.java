package dev.mullion.connectors.jdbc.duckdb;

import dev.mullion.connectors.jdbc.driver.RowHashing;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.NativeColumn;
import java.util.List;
import java.util.stream.Collectors;

/** Hashes the text of rows in DuckDB. */
public final class DuckDbRowHashing implements RowHashing {
    @Override
    public String hash(Dialect dialect, List<NativeColumn> columns) {
        return columns.stream()
                .map(column -> dialect.quote(column.name()))
                .collect(Collectors.joining(", ", "CAST(hash(CAST(row(", ") AS VARCHAR)) >> 1 AS BIGINT)"));
    }
}
