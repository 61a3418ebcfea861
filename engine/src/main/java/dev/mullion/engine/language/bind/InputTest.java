package dev.mullion.engine.language.bind;

import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.engine.language.function.WrittenCast;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Slot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/**
 * A test of a column against literals or parameters, as it was bound once. Bound again with other inputs, it tells
 * whether they make the same expression but for its constants. So whatever a value does to typing, as 2.5 does beside an
 * integer column, is done by the binder's own code every time.
 *
 * @param bound the test, with a slot for each constant
 */
record InputTest(Operator operator, List<Part> parts, RexNode bound, Compatibility compatibility) {
    /** An operand of the test. */
    sealed interface Part {
        Operand operand(StatementInputs inputs, Functions functions);
    }

    record Column(Operand column) implements Part {
        @Override
        public Operand operand(StatementInputs inputs, Functions functions) {
            return column;
        }
    }

    /** @param cast present for one that is cast, as in {@code DATE '2026-01-01'} */
    record Input(int index, Optional<WrittenCast> cast) implements Part {
        @Override
        public Operand operand(StatementInputs inputs, Functions functions) {
            Operand operand = inputs.operand(index);
            return cast.map(written -> written.apply(operand, functions)).orElse(operand);
        }
    }

    static RexNode bind(Operator operator, List<Part> parts, StatementInputs inputs, Functions functions) {
        return functions.value(functions.apply(operator, Each.map(parts, part -> part.operand(inputs, functions))));
    }

    /** Puts the constants that these inputs make into their slots; false if they make another expression. */
    boolean fill(Map<Integer, RexNode> slots, StatementInputs inputs, Functions functions) {
        return match(bound, bind(operator, parts, inputs, functions.under(compatibility)), slots);
    }

    private static boolean match(RexNode before, RexNode now, Map<Integer, RexNode> slots) {
        if (!before.getType().equals(now.getType())) {
            return false;
        }
        OptionalInt slot = Slot.number(before);
        if (slot.isPresent()) {
            // Equal constants share a slot, and a rule may have relied on their being equal.
            return Constant.is(now)
                    && Constant.value(now) != null
                    && slots.computeIfAbsent(slot.getAsInt(), _slot -> now).equals(now);
        }
        if (!(before instanceof RexCall first && now instanceof RexCall second)) {
            return before.equals(now);
        }
        int count = first.getOperands().size();
        return first.getOperator().equals(second.getOperator())
                && count == second.getOperands().size()
                && IntStream.range(0, count)
                        .allMatch(index -> match(
                                first.getOperands().get(index),
                                second.getOperands().get(index),
                                slots));
    }
}
