package dev.mullion.engine.value;

import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Values;
import java.nio.ByteBuffer;
import org.apache.calcite.rel.type.RelDataType;

/** How Java code compares the values of any type. */
public final class ValueOrder {
    private ValueOrder() {}

    /** What {@link Values#compare} orders as the type orders the value. */
    public static Object sortKey(Object value, RelDataType type) {
        return Kind.of(type).sortsAsCarried() ? value : SortKeys.of((String) value, type);
    }

    /** Equal for the values that SQL holds equal, as it does the two zeros. */
    public static Object identity(Object value, RelDataType type) {
        if (value instanceof Double || value instanceof Float) {
            return ((Number) value).doubleValue() + 0.0;
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : sortKey(value, type);
    }
}
