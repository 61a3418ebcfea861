package dev.mullion.engine.language.function;

import com.google.common.base.CharMatcher;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.value.Moments;
import dev.mullion.engine.value.routine.Routine;
import dev.mullion.engine.value.scalar.ScalarEvaluator;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Scalar;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Computes calls on constants, so that a source sees a literal and can use its index. A call that would fail is left as
 * it is: it may stand in a branch that is never taken.
 */
final class ConstantFolding {

    private static final Set<Scalar> INEXACT = EnumSet.range(Scalar.SQRT, Scalar.ATAN2);

    /** A longer text is computed as the query runs, and not written into its SQL. */
    private static final int LONGEST_RESULT = 10_000;

    private ConstantFolding() {}

    static boolean isRoutine(Scalar function) {
        return switch (function) {
            case UNHEX, MAKE_INTERVAL, INTERVAL_PART, INTERVAL_SCALED -> true;
            case JSON_QUERY, CONSTRUCT, ELEMENT, SLICE, ARRAY_CONCAT, ROUTINE -> true;
            default -> false;
        };
    }

    /** The constant that a {@link Routine} gives for constants. */
    static Optional<RexNode> routine(String name, RelDataType type, List<RexNode> constants) {
        try {
            Routine routine = new Routine(name, type, Expressions.types(constants));
            Object value = routine.apply(
                    constants.stream().<@Nullable Object>map(Constant::value).toList());
            boolean grown = name.equals(Scalar.ROUTINE.name())
                    && value instanceof String text
                    && text.length() > LONGEST_RESULT;
            return grown ? Optional.empty() : Optional.of(Constant.of(value, type));
        } catch (MullionException leftForRunTime) {
            return Optional.empty();
        }
    }

    /** The value of a function of values other than NULL, if it is computed here. */
    static Optional<Object> call(Scalar function, RelDataType type, List<Object> values) {
        // The JVM and the databases may follow different versions of Unicode, and differ in the last bit of a sine.
        boolean differs = INEXACT.contains(function)
                || ((function == Scalar.UPPER || function == Scalar.LOWER)
                        && !CharMatcher.ascii().matchesAllOf((String) values.get(0)));
        return differs ? Optional.empty() : attempt(() -> ScalarEvaluator.call(function, type, values));
    }

    /** The value of a cast of a value other than NULL, if it is computed here. */
    static Optional<Object> cast(Object value, RelDataType type) {
        return Moments.isOrdinary(value) ? attempt(() -> ScalarEvaluator.cast(value, type)) : Optional.empty();
    }

    private static Optional<Object> attempt(Supplier<@Nullable Object> computation) {
        try {
            return Optional.ofNullable(computation.get()).filter(Moments::isOrdinary);
        } catch (MullionException leftForRunTime) {
            return Optional.empty();
        }
    }
}
