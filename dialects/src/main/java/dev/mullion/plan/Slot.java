package dev.mullion.plan;

import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.OptionalInt;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** The place of a value that is filled in after a plan has been rewritten. It has none yet, so no rule can depend on it. */
public final class Slot extends PlanOperator {
    private final int number;

    private Slot(int number, RelDataType type) {
        super("$" + number + " " + Types.name(type), true);
        this.number = number;
    }

    public static RexNode of(int number, RelDataType type) {
        return Expressions.BUILDER.makeCall(type, new Slot(number, type), List.of());
    }

    /** The number of the slot that the node is, if it is one. */
    public static OptionalInt number(RexNode node) {
        return node instanceof RexCall call && call.getOperator() instanceof Slot slot
                ? OptionalInt.of(slot.number)
                : OptionalInt.empty();
    }

    /** Whether the node is a constant, or will be. */
    public static boolean isFixed(RexNode node) {
        return Constant.is(node) || number(node).isPresent();
    }
}
