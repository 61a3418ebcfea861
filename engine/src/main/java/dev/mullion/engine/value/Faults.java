package dev.mullion.engine.value;

import com.google.common.base.Enums;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.type.Types;
import org.apache.calcite.rel.type.RelDataType;

/** The one error for each kind of fault in a value, wherever it was met. */
public final class Faults {

    private Faults() {}

    public static MullionException of(Fault.Found found) {
        return switch (found.fault()) {
            case DIVISION_BY_ZERO -> ErrorCode.DIVISION_BY_ZERO.error("division by zero");
            case OVERFLOW -> ErrorCode.OVERFLOW.error("numeric overflow: " + found.detail());
            case INVALID_VALUE -> ErrorCode.INVALID_VALUE.error(found.detail());
            case LIMIT_EXCEEDED -> ErrorCode.LIMIT_EXCEEDED.error(found.detail());
            case TOO_MANY_ROWS -> ErrorCode.TOO_MANY_ROWS.error("a subquery used as a value gave more than one row");
            case MISFIT -> ErrorCode.MISFIT.error(found.detail() + "; on_misfit: as_null reads such values as NULL");
        };
    }

    /** The way back, for an error that must pass through a database as text. */
    public static Fault.Found found(MullionException failure) {
        Fault fault = Enums.getIfPresent(Fault.class, failure.code().name()).or(Fault.INVALID_VALUE);
        return new Fault.Found(fault, failure.detail().replaceFirst("^numeric overflow: ", ""));
    }

    /** A stored value that does not fit its column; the table is named as in a query, such as {@code pg.ticks}. */
    public static MullionException misfit(String table, String column, String value, RelDataType type) {

        String detail = "column " + column + " of " + table + " holds " + TextValues.shown(value) + ", which is not "
                + Types.name(type);
        return of(new Fault.Found(Fault.MISFIT, detail));
    }
}
