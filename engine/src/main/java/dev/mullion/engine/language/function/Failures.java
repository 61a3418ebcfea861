package dev.mullion.engine.language.function;

import com.google.common.collect.Lists;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Types;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexNode;

/** Writes the condition on which an expression would fail, in a way that does not fail itself. That is how TRY works. */
final class Failures {
    private static final RexNode NEVER = Constant.of(false);
    private static final Set<Scalar> SAFE = EnumSet.of(
            Scalar.CONCAT,
            Scalar.LENGTH,
            Scalar.UPPER,
            Scalar.LOWER,
            Scalar.TRIM,
            Scalar.REPLACE,
            Scalar.REGEXP_LIKE,
            Scalar.RANDOM);

    private Failures() {}

    /** Never NULL. An operand is computed only once it is known not to fail. */
    static RexNode of(RexNode node) {
        List<RexNode> operands = Expressions.operands(node);
        if (Expressions.is(node, Form.CASE)) {
            RexNode rest = of(operands.get(operands.size() - 1));
            for (int when = operands.size() - 3; when >= 0; when -= 2) {
                rest = either(of(operands.get(when)), branch(operands.get(when), of(operands.get(when + 1)), rest));
            }
            return rest;
        }
        RexNode rest = own(node, operands);
        for (RexNode operand : Lists.reverse(operands)) {
            rest = either(
                    of(operand),
                    Expressions.is(node, Form.COALESCE)
                            ? branch(Nodes.test(Form.IS_NULL, operand), rest, NEVER)
                            : rest);
        }
        return rest;
    }

    private static RexNode own(RexNode node, List<RexNode> operands) {
        if (Expressions.is(node, Form.CAST)
                && new Feature.OfCast(Nodes.kind(operands.get(0)), Nodes.kind(node), true).exists()) {
            return Expressions.and(List.of(
                    Nodes.test(Form.IS_NOT_NULL, operands.get(0)),
                    Nodes.test(Form.IS_NULL, Nodes.cast(operands.get(0), node.getType(), true))));
        }
        return Expressions.scalar(node)
                .filter(function -> !SAFE.contains(function))
                .map(function -> Nodes.routine(
                        "_FAILS",
                        ZoneConversions.UTC,
                        Each.map(
                                Each.concat(
                                        List.of(Constant.of(function.name()), Nodes.nothing(node.getType())), operands),
                                operand -> Types.isDuration(operand.getType())
                                        ? Nodes.cast(operand, Types.BIGINT)
                                        : operand)))
                .orElse(NEVER);
    }

    private static RexNode either(RexNode first, RexNode second) {
        return second.equals(NEVER) ? first : Nodes.choose(first, Constant.of(true), second);
    }

    private static RexNode branch(RexNode condition, RexNode then, RexNode otherwise) {
        return then.equals(otherwise) ? then : Nodes.choose(condition, then, otherwise);
    }
}
