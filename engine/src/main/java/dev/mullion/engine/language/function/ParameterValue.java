package dev.mullion.engine.language.function;

import dev.mullion.plan.Constant;
import dev.mullion.plan.type.Types;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** What stands for a parameter's value where an object of its Java class would not say enough. */
public sealed interface ParameterValue {
    /** The statement is only being prepared, and its client may have said what type the value will have. */
    record Awaited(Optional<RelDataType> type) implements ParameterValue {}

    /** A value of a {@linkplain Kind#isRich rich} kind, which as mere text would take the type of its place. */
    record Rich(RelDataType type, String text) implements ParameterValue {}

    /** The operand for one of these, for null, or for a value of a Java class that {@link Kind} names. */
    static Operand operand(@Nullable Object given, Consumer<RelDataType> placed) {
        if (given instanceof Rich rich) {
            return Types.isInterval(rich.type())
                    ? Functions.interval(rich.text())
                    : Operand.of(Constant.of(rich.text(), rich.type()));
        }
        if (given instanceof Awaited awaited) {
            return awaited.type()
                    .filter(type -> !type.equals(Types.TEXT) && !Types.isInterval(type))
                    .map(type -> Operand.of(Constant.of(null, type)))
                    .orElseGet(() -> new Operand.Parameter(null, false, placed));
        }
        return new Operand.Parameter(given, true, placed);
    }
}
