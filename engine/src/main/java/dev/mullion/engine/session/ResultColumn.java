package dev.mullion.engine.session;

import org.apache.calcite.rel.type.RelDataType;

/**
 * A column of a result; its type is one of {@link Types}.
 *
 * @param asText whether a client is to get its values as text, as {@link Timestamps} decides
 */
public record ResultColumn(String label, RelDataType type, boolean asText) {
    public ResultColumn(String label, RelDataType type) {
        this(label, type, false);
    }
}
