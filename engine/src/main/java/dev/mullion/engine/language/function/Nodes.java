package dev.mullion.engine.language.function;

import dev.mullion.engine.value.routine.RoutineTable;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** Builds expressions from operands that already have the right types, folding those of constants. */
final class Nodes {
    private Nodes() {}

    static Kind kind(RexNode node) {
        return Kind.of(node.getType());
    }

    /** The value of a constant other than NULL. */
    static Optional<Object> constant(RexNode node) {
        return Constant.is(node) ? Optional.ofNullable(Constant.value(node)) : Optional.empty();
    }

    static boolean isNull(RexNode node) {
        return Constant.is(node) && Constant.value(node) == null;
    }

    /** Whether the node is this INTEGER or BIGINT constant. */
    static boolean is(RexNode node, long number) {
        return kind(node).isInteger()
                && constant(node)
                        .filter(value -> ((Number) value).longValue() == number)
                        .isPresent();
    }

    static RexNode nothing(RelDataType type) {
        return Constant.of(null, type);
    }

    /** A number as a constant of any numeric type. */
    static RexNode number(long value, RelDataType type) {
        return cast(Constant.of(value), type);
    }

    static RexNode call(Scalar function, RelDataType type, RexNode... operands) {
        return call(function, type, List.of(operands));
    }

    static RexNode call(Scalar function, RelDataType type, List<RexNode> operands) {
        if (!function.takesNulls() && operands.stream().anyMatch(Nodes::isNull)) {
            return nothing(type);
        }
        if (ConstantFolding.isRoutine(function) && operands.stream().allMatch(Constant::is)) {
            return ConstantFolding.routine(function.name(), type, operands)
                    .orElseGet(() -> Expressions.call(function, type, operands));
        }
        List<Object> values =
                operands.stream().flatMap(operand -> constant(operand).stream()).toList();
        Optional<Object> folded = values.isEmpty() || values.size() < operands.size()
                ? Optional.empty()
                : ConstantFolding.call(function, type, values);
        return folded.map(value -> Constant.of(value, type))
                .orElseGet(() -> Expressions.call(function, type, operands));
    }

    /** A call of an entry of {@link RoutineTable}. */
    static RexNode routine(String name, ZoneConversions zone, List<RexNode> operands) {
        RoutineTable.Entry entry = Objects.requireNonNull(RoutineTable.entries().get(name));
        List<RexNode> all = Each.concat(List.of(Constant.of(name)), operands);
        return call(
                Scalar.ROUTINE,
                entry.result().apply(Expressions.types(operands)),
                entry.zoned() ? Each.concat(all, List.of(Constant.of(zone.id().getId()))) : all);
    }

    /** The value, or where the condition holds, an error with that message. */
    static RexNode unless(RexNode invalid, String message, RexNode value) {
        RexNode zero = Constant.of(0.0, Types.DOUBLE);
        RexNode checked =
                like(Scalar.FINITE, choose(invalid, Constant.of(Double.NaN, Types.DOUBLE), zero), Constant.of(message));
        return Constant.is(checked) ? value : Expressions.where(test(Form.EQUALS, checked, zero), value);
    }

    /** A call whose result has its first operand's type. */
    static RexNode like(Scalar function, RexNode... operands) {
        return call(function, operands[0].getType(), operands);
    }

    /** Integer arithmetic with a constant, in the left operand's type. */
    static RexNode with(Scalar function, RexNode left, long right) {
        boolean changesNothing = (function == Scalar.TIMES || function == Scalar.DIVIDE)
                ? right == 1
                : (right == 0 && function != Scalar.MOD);
        return changesNothing ? left : like(function, left, number(right, left.getType()));
    }

    /** The sum of two integers of one type. */
    static RexNode sum(RexNode left, RexNode right) {
        if (is(left, 0) || is(right, 0)) {
            return is(left, 0) ? right : left;
        }
        return like(Scalar.PLUS, left, right);
    }

    /** A cast between kinds that a plan may cast between. */
    static RexNode cast(RexNode node, RelDataType type) {
        return cast(node, type, false);
    }

    static RexNode cast(RexNode node, RelDataType type, boolean orNull) {
        if (node.getType().equals(type)) {
            return node;
        }
        if (isNull(node)) {
            return nothing(type);
        }
        Optional<RexNode> folded = Constant.is(node) && Kind.of(type).isRich()
                ? ConstantFolding.routine(Form.CAST.name(), type, List.of(node))
                : constant(node)
                        .flatMap(value -> ConstantFolding.cast(value, type))
                        .map(value -> Constant.of(value, type));
        return folded.orElseGet(() -> Expressions.call(orNull ? Form.TRY_CAST : Form.CAST, type, List.of(node)));
    }

    static RexNode test(Form form, RexNode... operands) {
        boolean testsNull = form == Form.IS_NULL || form == Form.IS_NOT_NULL;
        if (testsNull && Constant.is(operands[0])) {
            return Constant.of(isNull(operands[0]) == (form == Form.IS_NULL));
        }
        if (form == Form.NOT && Constant.is(operands[0])) {
            return constant(operands[0])
                    .map(truth -> Constant.of(!(Boolean) truth))
                    .orElse(operands[0]);
        }
        return Expressions.test(form, operands);
    }

    static RexNode choose(RexNode condition, RexNode then, RexNode otherwise) {
        if (Constant.is(condition)) {
            return Objects.equals(Constant.value(condition), true) ? then : otherwise;
        }
        return Expressions.choose(condition, then, otherwise);
    }

    static RexNode coalesce(RexNode... operands) {
        List<RexNode> possible =
                Stream.of(operands).filter(operand -> !isNull(operand)).toList();
        if (possible.isEmpty()) {
            return operands[0];
        }
        return possible.size() == 1 || Constant.is(possible.get(0))
                ? possible.get(0)
                : Expressions.call(Form.COALESCE, operands[0].getType(), possible);
    }

    static RexNode concat(List<RexNode> parts) {
        List<RexNode> flat = parts.stream()
                .flatMap(part ->
                        Expressions.is(part, Scalar.CONCAT) ? Expressions.operands(part).stream() : Stream.of(part))
                .toList();
        return flat.size() == 1 ? flat.get(0) : call(Scalar.CONCAT, Types.TEXT, flat);
    }

    static RexNode concat(RexNode... parts) {
        return concat(List.of(parts));
    }
}
