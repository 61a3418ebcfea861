package dev.mullion.engine.plan.physical;

import dev.mullion.engine.plan.place.Remote;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Plans;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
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
    public Object anyKey() {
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

    /** The condition on the narrowed part's columns, for at least one key. */
    public RexNode condition(List<Object> keys) {
        RexNode column = Expressions.column(to, toColumn);
        // Joined columns differ in kind only where one is an integer of 32 bits and the other of 64.
        boolean widened = Kind.of(keyType()) != Kind.of(column.getType());
        List<RexNode> operands = new ArrayList<>(List.of(widened ? Expressions.cast(column, Types.BIGINT) : column));
        keys.forEach(
                key -> operands.add(widened ? Constant.of(((Number) key).longValue()) : Constant.of(key, keyType())));
        return Expressions.call(Form.IN, Types.BOOLEAN, operands);
    }
}
