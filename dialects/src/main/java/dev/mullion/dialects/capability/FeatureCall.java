package dev.mullion.dialects.capability;

import dev.mullion.plan.Frame;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;

/** One use of a feature, as its {@link Spelling} sees it. */
public interface FeatureCall {
    /** The operands, already written. A boolean one is a value, not a bare predicate. */
    List<Sql> operands();

    default Sql operand(int index) {
        return operands().get(index);
    }

    /** Whether the operand is this constant. */
    default boolean is(int index, Object constant) {
        return operand(index).constant().equals(Optional.of(constant));
    }

    /** The type that the result must have. */
    RelDataType type();

    Version version();

    /** The frame, when this is a window function or a RANGE offset. */
    Optional<Frame> frame();

    boolean distinct();

    /**
     * Fills in a template; what an operand holds is never read as a placeholder.
     *
     * <ul>
     *   <li>{@code {0}}: an operand; {@code {*}}: all of them, with commas
     *   <li>{@code {=0}}, {@code {<0}}, {@code {<*}}: the key by which an operand is told apart, or ordered
     *   <li>{@code {type}}, {@code {p}}, {@code {s}}: the result's type, precision and scale
     *   <li>{@code {name}}: the function's name; {@code {op}}: the symbol of an arithmetic one
     *   <li>{@code {distinct}}: "DISTINCT ", {@code {nulls}}: " IGNORE NULLS", {@code {order}}: " ORDER BY ..." and
     *       {@code {over}}: " OVER (...)", each empty when the call has none
     * </ul>
     */
    String fill(String template);
}
