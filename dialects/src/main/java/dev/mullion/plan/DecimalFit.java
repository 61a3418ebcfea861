package dev.mullion.plan;

import com.google.common.base.Splitter;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/**
 * What a {@link Scalar#FITTED} computes.
 *
 * @param site names the expression in the error that asks for another scale
 * @param scale the decimals of a result that has no end, where its size leaves room for them and needs no more; 0 for one that must be exact if it can
 * @param loose whether a result keeps only the digits that it must
 */
public record DecimalFit(Operation operation, String site, int scale, boolean loose) {
    /** What is done with the operands. */
    public enum Operation {
        PLUS,
        MINUS,
        TIMES,
        DIVIDE,
        MOD,
        /** The one operand, which may be the text of a number. */
        VALUE,
        /** -1, 0 or 1. */
        COMPARE
    }

    public static DecimalFit parse(String text) {
        List<String> words = Splitter.on(' ').splitToList(text);
        return new DecimalFit(
                Operation.valueOf(words.get(0)),
                words.get(1),
                Integer.parseInt(words.get(2)),
                words.get(3).equals("loose"));
    }

    public RexNode constant() {
        return Constant.of(operation + " " + site + " " + scale + (loose ? " loose" : " whole"));
    }
}
