package dev.mullion.plan;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Finds the equalities that a join can be hashed on. */
public final class JoinKeys {
    private JoinKeys() {}

    /** Two expressions that must be equal, each over the columns of its own input. */
    public record Pair(RexNode left, RexNode right) {}

    /** Whether some conjunct equates something of the left input with something of the right. */
    public static boolean hasEquality(Join join) {
        return !of(join).isEmpty();
    }

    public static List<Pair> of(Join join) {
        int leftWidth = Plans.width(join.getLeft());
        return Expressions.conjuncts(join.getCondition()).stream()
                .flatMap(term -> pair(term, leftWidth).stream())
                .toList();
    }

    /** The conjunct as a pair, if it is one, in a join whose left input has the given number of columns. */
    public static Optional<Pair> pair(RexNode conjunct, int leftWidth) {
        if (!Expressions.is(conjunct, Form.EQUALS)) {
            return Optional.empty();
        }
        List<RexNode> sides = Expressions.operands(conjunct);
        return pair(sides.get(0), sides.get(1), leftWidth).or(() -> pair(sides.get(1), sides.get(0), leftWidth));
    }

    /** The column that a key is, as it stands or widened to 64 bits. */
    public static OptionalInt column(RexNode key) {
        RexNode bare = Expressions.unwidened(key);
        return bare instanceof RexInputRef reference ? OptionalInt.of(reference.getIndex()) : OptionalInt.empty();
    }

    private static Optional<Pair> pair(RexNode first, RexNode second, int leftWidth) {
        ImmutableBitSet left = Expressions.inputs(first);
        ImmutableBitSet right = Expressions.inputs(second);
        return !left.isEmpty() && !right.isEmpty() && left.length() <= leftWidth && right.nextSetBit(0) >= leftWidth
                ? Optional.of(new Pair(first, Expressions.renumber(second, index -> index - leftWidth)))
                : Optional.empty();
    }
}
