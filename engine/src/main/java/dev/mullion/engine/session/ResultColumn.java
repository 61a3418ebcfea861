package dev.mullion.engine.session;

import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A column of a result; its type is one of {@link Types}.
 *
 * @param fixedDigits whether it is a table's decimal. A computed one's scale may differ between runs of one statement
 */
public record ResultColumn(String label, RelDataType type, Timestamps timestamps, boolean fixedDigits) {
    public ResultColumn(String label, RelDataType type) {
        this(label, type, Timestamps.NATIVE, false);
    }

    /** The columns of a statement that shows a whole table. */
    public static List<ResultColumn> of(List<Column> columns) {
        return Each.map(columns, column -> new ResultColumn(column.name(), column.type()));
    }

    /** Whether a client is to get its values as text. */
    public boolean asText() {
        return timestamps.asText(type);
    }
}
