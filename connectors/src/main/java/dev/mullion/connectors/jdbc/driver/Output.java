package dev.mullion.connectors.jdbc.driver;

import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.type.Types;
import dev.mullion.engine.source.Faults;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A column of a result.
 *
 * @param stored the table's column, when the result gives it as it is
 */
public record Output(RelDataType type, Optional<NativeColumn> stored, boolean misfitAsNull) {
    public static List<RelDataType> types(List<Output> outputs) {
        return outputs.stream().map(Output::type).toList();
    }

    /** Fails for a value that is not of the type, unless such values read as NULL. */
    void reject(Unfit unfit) {
        if (misfitAsNull) {
            return;
        }
        throw stored.map(column -> Faults.misfit(column.table(), column.name(), unfit.value(), type))
                .orElseGet(() -> Faults.of(
                        new Fault.Found(Fault.OVERFLOW, unfit.value() + " does not fit " + Types.name(type))));
    }
}
