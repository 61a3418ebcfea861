package dev.mullion.engine.session;

import dev.mullion.dialects.plan.Column;
import java.util.List;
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

    /** The columns of a statement that shows a whole table. */
    public static List<ResultColumn> of(List<Column> columns) {
        return columns.stream()
                .map(column -> new ResultColumn(column.name(), column.type()))
                .toList();
    }
}
