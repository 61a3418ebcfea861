package dev.mullion.connectors.mongo.pipeline;

import dev.mullion.dialects.capability.Refusal;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import org.apache.calcite.rex.RexNode;

/**
 * A LIKE's constant pattern as a regular expression.
 *
 * @param prefix the expression for the text that every match starts with; empty if there is none
 */
record LikePattern(String regex, String prefix) {
    private static final int MAX_LENGTH = 1000;

    static LikePattern of(RexNode like) {
        List<RexNode> operands = Expressions.operands(like);
        String pattern = text(operands.get(1));
        int escape = operands.size() > 2
                ? text(operands.get(2)).codePoints().findFirst().orElse(-1)
                : -1;
        List<StringBuilder> pieces = new ArrayList<>(List.of(new StringBuilder()));
        StringBuilder prefix = new StringBuilder();
        boolean wild = false;
        PrimitiveIterator.OfInt points = pattern.codePoints().iterator();
        while (points.hasNext()) {
            int point = points.nextInt();
            StringBuilder piece = pieces.get(pieces.size() - 1);
            if (point == escape && !points.hasNext()) {
                throw new Refusal("the LIKE pattern ends with its escape character");
            } else if (point != escape && point == '%') {
                pieces.add(new StringBuilder());
                wild = true;
            } else if (point != escape && point == '_') {
                piece.append('.');
                wild = true;
            } else {
                String plain = quoted(point == escape ? points.nextInt() : point);
                piece.append(plain);
                prefix.append(wild ? "" : plain);
            }
        }
        // The first place that a piece fits is as good as any, so nothing is tried twice and the time stays linear.
        StringBuilder regex = new StringBuilder("(?s)^").append(pieces.get(0));
        for (int index = 1; index < pieces.size(); index++) {
            regex.append(index < pieces.size() - 1 ? "(?>.*?" + pieces.get(index) + ")" : ".*" + pieces.get(index));
        }
        return new LikePattern(regex + "\\z", prefix.toString());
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

    private static String quoted(int point) {
        return (point < 128 && !Character.isLetterOrDigit(point) ? "\\" : "") + Character.toString(point);
    }
}
