package dev.mullion.plan;

import org.apache.calcite.rel.type.RelDataType;

/**
 * A column of a source's table.
 *
 * @param note what reading does to its values that a user should know, for EXPLAIN and {@code check}; usually empty
 */
public record Column(String name, RelDataType type, boolean nullable, String note) {
    public Column(String name, RelDataType type, boolean nullable) {
        this(name, type, nullable, "");
    }
}
