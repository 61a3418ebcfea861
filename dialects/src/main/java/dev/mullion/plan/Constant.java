package dev.mullion.plan;

import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * A constant in a plan: a call with no operands. Calcite's RexLiteral cannot hold an infinite date or a nullable type
 * with a value, and its rules fold literals by rules that are not ours.
 */
public final class Constant extends PlanOperator {
    private final @Nullable Object value;

    private Constant(@Nullable Object value, RelDataType type) {
        // Calcite compares calls by operator name, so the name spells out the type and the value.
        super(
                Types.name(type)
                        + (value == null ? " NULL" : " '" + Values.text(value).replace("'", "''") + "'"),
                true);
        this.value = value;
    }

    /** A constant; the value is null or of its kind's Java class. */
    public static RexNode of(@Nullable Object value, RelDataType type) {
        if (value != null && !Kind.of(type).javaClass().isInstance(value)) {
            throw new IllegalArgumentException(value.getClass() + " is not a value of " + type);
        }
        Object held = value instanceof BigDecimal decimal ? decimal.setScale(type.getScale()) : value;
        return Expressions.BUILDER.makeCall(type, new Constant(held, type), List.of());
    }

    public static RexNode of(boolean value) {
        return of(value, Types.BOOLEAN);
    }

    public static RexNode of(int value) {
        return of(value, Types.INTEGER);
    }

    public static RexNode of(long value) {
        return of(value, Types.BIGINT);
    }

    public static RexNode of(String value) {
        return of(value, Types.TEXT);
    }

    /** Whether the node is a constant, NULL included. Calcite's rules leave TRUE as a join's condition. */
    public static boolean is(RexNode node) {
        return node instanceof RexLiteral || (node instanceof RexCall call && call.getOperator() instanceof Constant);
    }

    /** The value of a node for which {@link #is} holds. */
    public static @Nullable Object value(RexNode node) {
        if (node instanceof RexLiteral literal) {
            return literal.getValueAs(Boolean.class);
        }
        return ((Constant) ((RexCall) node).getOperator()).value;
    }
}
