package dev.mullion.plan;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;

/** Inside a {@link Subquery}'s plan, the value at one index of that subquery's {@link Subquery#outerValues}. */
public final class OuterValue extends RexDynamicParam {
    public OuterValue(int index, RelDataType type) {
        super(type, index);
    }
}
