package dev.mullion.connectors.jdbc.mysql;

import dev.mullion.connectors.jdbc.driver.RowHashing;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.NativeColumn;
import java.util.List;
import java.util.stream.Collectors;

/** Hashes the text of rows in MySQL and MariaDB. */
public final class MySqlRowHashing implements RowHashing {
    /** A FLOAT's own text has six digits, and the text of a long value is NULL. */
    @Override
    public String hash(Dialect dialect, List<NativeColumn> columns) {
        String row = columns.stream()
                .map(column ->
                        dialect.quote(column.name()) + (column.typeName().matches("(?i)FLOAT.*") ? " + 0e0" : ""))
                .map(value -> "IFNULL(SHA2(" + value + ", 224), '')")
                .collect(Collectors.joining(", "));
        return "CAST(CONV(LEFT(SHA2(CONCAT_WS(',', " + row + "), 256), 15), 16, 10) AS SIGNED)";
    }
}
