package dev.mullion.plan;

import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Builds and inspects expressions. An expression is a column reference, a {@link Constant}, an {@link OuterValue}, a
 * {@link Subquery}, or a call of a {@link Form} or {@link Scalar}. Nothing here checks or converts types.
 */
public final class Expressions {
    public static final RexBuilder BUILDER = new RexBuilder(Types.FACTORY);

    private Expressions() {}

    public static RexNode column(RelNode input, int index) {
        return RexInputRef.of(index, input.getRowType());
    }

    public static RexNode lastColumn(RelNode input) {
        return column(input, Plans.width(input) - 1);
    }

    /** References to all of the input's columns. */
    public static List<RexNode> columns(RelNode input) {
        return Each.index(input.getRowType().getFieldCount(), index -> column(input, index));
    }

    public static RexNode call(Scalar scalar, RelDataType type, List<RexNode> operands) {
        return BUILDER.makeCall(type, Operators.of(scalar), operands);
    }

    public static RexNode call(Scalar scalar, RelDataType type, RexNode... operands) {
        return call(scalar, type, List.of(operands));
    }

    public static RexNode call(Form form, RelDataType type, List<RexNode> operands) {
        if (form == Form.AND || form == Form.OR) {
            // Calcite requires these to be flat.
            List<RexNode> flat = operands.stream()
                    .flatMap(operand -> is(operand, form) ? operands(operand).stream() : Stream.of(operand))
                    .toList();
            if (flat.size() < 2) {
                return flat.isEmpty() ? Constant.of(form == Form.AND) : flat.get(0);
            }
            return BUILDER.makeCall(type, Operators.of(form), flat);
        }
        return BUILDER.makeCall(type, Operators.of(form), operands);
    }

    /** A call of a form that gives a boolean. */
    public static RexNode test(Form form, RexNode... operands) {
        return call(form, Types.BOOLEAN, List.of(operands));
    }

    public static RexNode and(List<RexNode> operands) {
        return call(Form.AND, Types.BOOLEAN, operands);
    }

    public static RexNode or(List<RexNode> operands) {
        return call(Form.OR, Types.BOOLEAN, operands);
    }

    public static RexNode choose(RexNode condition, RexNode then, RexNode otherwise) {
        return call(Form.CASE, then.getType(), List.of(condition, then, otherwise));
    }

    /** The value where the condition is true, and else NULL. */
    public static RexNode where(RexNode condition, RexNode value) {
        return choose(condition, value, Constant.of(null, value.getType()));
    }

    /** The operand as the given type, with no call if it has that type already. */
    public static RexNode cast(RexNode operand, RelDataType type) {
        return operand.getType().equals(type) ? operand : call(Form.CAST, type, List.of(operand));
    }

    /** The operand of a cast from a 32-bit integer to a 64-bit one; any other node as it is. */
    public static RexNode unwidened(RexNode node) {
        if (!is(node, Form.CAST) || Kind.of(node.getType()) != Kind.BIGINT) {
            return node;
        }
        RexNode operand = operands(node).get(0);
        return Kind.of(operand.getType()) == Kind.INTEGER ? operand : node;
    }

    public static Optional<Form> form(RexNode node) {
        return node instanceof RexCall call ? Operators.form(call.getOperator()) : Optional.empty();
    }

    public static Optional<Scalar> scalar(RexNode node) {
        return node instanceof RexCall call ? Operators.scalar(call.getOperator()) : Optional.empty();
    }

    public static boolean is(RexNode node, Form form) {
        return node instanceof RexCall call && call.getOperator().equals(Operators.of(form));
    }

    public static boolean is(RexNode node, Scalar scalar) {
        return node instanceof RexCall call && call.getOperator().equals(Operators.of(scalar));
    }

    public static List<RexNode> operands(RexNode node) {
        return node instanceof RexCall call ? call.getOperands() : List.of();
    }

    public static List<RelDataType> types(List<RexNode> nodes) {
        return Each.map(nodes, RexNode::getType);
    }

    /** The terms of a conjunction, without any that are plainly TRUE. */
    public static List<RexNode> conjuncts(RexNode condition) {
        if (is(condition, Form.AND)) {
            return operands(condition).stream()
                    .flatMap(operand -> conjuncts(operand).stream())
                    .toList();
        }
        boolean alwaysTrue = Constant.is(condition) && Objects.equals(Constant.value(condition), true);
        return alwaysTrue ? List.of() : List.of(condition);
    }

    /** The node and everything below it, short of the plans of subqueries. */
    public static List<RexNode> parts(RexNode node) {
        List<RexNode> parts = new ArrayList<>(List.of(node));
        for (int next = 0; next < parts.size(); next++) {
            parts.addAll(operands(parts.get(next)));
        }
        return parts;
    }

    public static boolean has(RexNode node, Predicate<RexNode> test) {
        return parts(node).stream().anyMatch(test);
    }

    /** The input columns that the node reads. */
    public static ImmutableBitSet inputs(RexNode node) {
        return RelOptUtil.InputFinder.bits(node);
    }

    /** The node with each column reference replaced. */
    public static RexNode substitute(RexNode node, Function<RexInputRef, RexNode> replacement) {
        if (node instanceof RexInputRef reference) {
            return replacement.apply(reference);
        }
        if (!(node instanceof RexCall call) || call.getOperands().isEmpty()) {
            return node;
        }
        List<RexNode> operands = Each.map(call.getOperands(), operand -> substitute(operand, replacement));
        return form(call)
                .map(form -> call(form, call.getType(), operands))
                .orElseGet(() -> call.clone(call.getType(), operands));
    }

    /** The node with each column reference moved to another index. */
    public static RexNode renumber(RexNode node, IntUnaryOperator index) {
        return substitute(node, old -> new RexInputRef(index.applyAsInt(old.getIndex()), old.getType()));
    }
}
