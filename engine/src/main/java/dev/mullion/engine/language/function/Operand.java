package dev.mullion.engine.language.function;

import dev.mullion.engine.value.CalendarInterval;
import dev.mullion.plan.Constant;
import dev.mullion.plan.type.Kind;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** A bound expression. Some have no type until {@link Functions} sees where they stand. */
public sealed interface Operand {
    Operand NULL = new Null();

    static Operand of(RexNode node) {
        return new Typed(node);
    }

    /** The text of a quoted literal, or of a parameter that was given as text. */
    static Optional<String> literalText(Operand operand) {
        if (operand instanceof Parameter parameter && parameter.value() instanceof String text) {
            return Optional.of(text);
        }
        return operand instanceof Text literal ? Optional.of(literal.text()) : Optional.empty();
    }

    record Typed(RexNode node) implements Operand {}

    /** The keyword NULL. */
    record Null() implements Operand {}

    /** A quoted literal: text, unless its place asks for another type. */
    record Text(String text) implements Operand {}

    /**
     * A {@code ?}. A text value is read as a quoted literal is, and any other has its own type.
     *
     * @param value null, or of a Java class that {@link Kind} names
     * @param known false when the statement is only being prepared, so that there is no value yet
     * @param placed told the type that the parameter's place asks for; the last call counts
     */
    record Parameter(@Nullable Object value, boolean known, Consumer<RelDataType> placed) implements Operand {}

    /** A calendar interval: INTEGER months, INTEGER days and BIGINT microseconds, added in that order. */
    record Interval(RexNode months, RexNode days, RexNode micros) implements Operand {
        static Interval of(CalendarInterval value) {
            return of(value.months(), value.days(), value.micros());
        }

        public static Interval of(int months, int days, long micros) {
            return new Interval(Constant.of(months), Constant.of(days), Constant.of(micros));
        }
    }
}
