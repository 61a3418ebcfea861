package dev.mullion.connectors.mongo.pipeline;

import dev.mullion.dialects.capability.Refusal;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.LikeRegex;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** The pattern of a LIKE, which MongoDB can take only as a constant. */
final class LikePattern {
    private static final int MAX_LENGTH = 1000;

    private LikePattern() {}

    static LikeRegex of(RexNode like) {
        List<RexNode> operands = Expressions.operands(like);
        return LikeRegex.of(text(operands.get(1)), operands.size() > 2 ? text(operands.get(2)) : "")
                .orElseThrow(() -> new Refusal("the LIKE pattern ends with its escape character"));
    }

    private static String text(RexNode operand) {
        if (Constant.is(operand)
                && Constant.value(operand) instanceof String text
                && text.length() <= MAX_LENGTH
                && text.indexOf(0) < 0) {
            return text;
        }
        throw new Refusal("MongoDB is sent only a constant LIKE pattern of at most " + MAX_LENGTH + " characters");
    }
}
