package dev.mullion.engine.plan.physical;

import dev.mullion.engine.source.Remote;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Slot;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.UUID;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/**
 * Narrows one source's part of a plan to the rows whose join key another part has. That part is read first.
 *
 * @param mostKeys past this many different keys, none are sent
 */
public record KeyFilter(Remote from, int fromColumn, Remote to, int toColumn, int mostKeys) {
    public RelDataType keyType() {
        return Plans.columnTypes(from).get(fromColumn);
    }

    /** Some value of the keys' type, with which to ask a source whether it would take them. */
    Object anyKey() {
        return switch (Carrier.of(keyType())) {
            case BOOLEAN -> true;
            case INTEGER -> 0;
            case BIGINT -> 0L;
            case DECIMAL -> BigDecimal.ZERO;
            case REAL -> 0F;
            case DOUBLE -> 0D;
            case TEXT ->
                Kind.of(keyType()) == Kind.UUID
                        ? new UUID(0, 0).toString()
                        : Types.names(keyType()).stream().findFirst().orElse("a");
            case BINARY -> new byte[1];
            case DATE -> LocalDate.EPOCH;
            case TIME -> LocalTime.NOON;
            case TIMESTAMP -> LocalDate.EPOCH.atStartOfDay();
            case INSTANT -> Instant.EPOCH;
        };
    }

    /** Whether the keys are integers of another width than the narrowed column, the only way in which their kinds differ. */
    private boolean isWidened() {
        return Kind.of(keyType()) != Kind.of(Plans.columnTypes(to).get(toColumn));
    }

    /** The condition on the narrowed part's columns, with a slot in place of the keys. */
    RexNode condition(int slot) {
        RexNode column = Expressions.column(to, toColumn);
        RexNode value = isWidened() ? Expressions.cast(column, Types.BIGINT) : column;
        return Expressions.test(Form.IN, value, Slot.of(slot, value.getType()));
    }

    RexNode constant(Object key) {
        return isWidened() ? Constant.of(((Number) key).longValue()) : Constant.of(key, keyType());
    }
}
