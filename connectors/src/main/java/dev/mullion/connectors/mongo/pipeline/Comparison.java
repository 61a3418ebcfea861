package dev.mullion.connectors.mongo.pipeline;

import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;
import org.bson.BsonValue;

/**
 * A comparison of an expression with a constant other than NULL, turned so that the constant is on the right.
 *
 * @param form for a time between two of MongoDB's, the one that says the same of the earlier of them
 */
record Comparison(RexNode operand, Form form, Object constant, BsonValue bson) {
    static Optional<Comparison> of(RexNode node) {
        Optional<Form> form =
                Expressions.form(node).filter(each -> each.comparison().isPresent());
        if (form.isEmpty()) {
            return Optional.empty();
        }
        List<RexNode> sides = Expressions.operands(node);
        return of(sides.get(0), form.get(), sides.get(1))
                .or(() -> of(sides.get(1), form.get().mirrored(), sides.get(0)));
    }

    static Optional<Comparison> of(RexNode operand, Form form, RexNode other) {
        Object constant = Constant.is(other) ? Constant.value(other) : null;
        if (constant == null) {
            return Optional.empty();
        }
        if (!BsonLiterals.isFiner(constant) || form == Form.EQUALS || form == Form.NOT_EQUALS) {
            return Optional.of(new Comparison(operand, form, constant, BsonLiterals.of(constant)));
        }
        boolean later = form == Form.GREATER || form == Form.GREATER_OR_EQUAL;
        return Optional.of(new Comparison(
                operand, later ? Form.GREATER : Form.LESS_OR_EQUAL, constant, BsonLiterals.floor(constant)));
    }

    static String operator(Form form) {
        return Objects.requireNonNull(Map.of(
                        Form.EQUALS, "$eq",
                        Form.NOT_EQUALS, "$ne",
                        Form.LESS, "$lt",
                        Form.LESS_OR_EQUAL, "$lte",
                        Form.GREATER, "$gt",
                        Form.GREATER_OR_EQUAL, "$gte")
                .get(form));
    }
}
