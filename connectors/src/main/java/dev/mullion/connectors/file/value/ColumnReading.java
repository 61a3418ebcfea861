package dev.mullion.connectors.file.value;

import dev.mullion.plan.Column;
import java.util.Optional;

/**
 * How one column's cells become values.
 *
 * @param declared whether a JSON value of another type is converted, as it is to a type that the config gave, and to text
 * @param portable whether DuckDB's reader gives the same values
 * @param doubt why the column cannot be read without another option
 * @param warning what a query that reads it should be told
 */
public record ColumnReading(
        Column column,
        boolean declared,
        char decimalMark,
        boolean dayFirst,
        boolean portable,
        Optional<String> doubt,
        Optional<String> warning) {}
