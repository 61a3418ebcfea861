package dev.mullion.connectors.jdbc.driver;

import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.engine.value.Decimals;
import dev.mullion.engine.value.Faults;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A column of a result.
 *
 * @param stored the table's column, when the result gives it as it is
 */
public record ResultOutput(RelDataType type, Optional<StoredColumn> stored, boolean misfitAsNull) {
    public static List<RelDataType> types(List<ResultOutput> outputs) {
        return Each.map(outputs, ResultOutput::type);
    }

    /** Whether a number with more decimals than the type is a misfit, where it is otherwise rounded. */
    public boolean isGuessed() {
        return stored.filter(StoredColumn::guessed).isPresent();
    }

    public RoundingMode rounding() {
        return isGuessed() ? RoundingMode.UNNECESSARY : RoundingMode.HALF_UP;
    }

    /** Fails for a value that is not of the type, unless such values read as NULL and no other scale would hold it. */
    public void reject(UnfitValue unfit) {
        if (misfitAsNull
                && !(isGuessed()
                        && Decimals.parse(unfit.value())
                                .filter(number -> Decimals.mayFitAnotherScale(number, type))
                                .isPresent())) {
            return;
        }
        throw stored.map(column ->
                        Faults.misfit(column.origin().table(), column.origin().name(), unfit.value(), type))
                .orElseGet(() -> Faults.of(
                        new Fault.Found(Fault.OVERFLOW, unfit.value() + " does not fit " + Types.name(type))));
    }
}
