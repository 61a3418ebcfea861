package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Recursion;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.DoubleStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/**
 * SIZE-001. A database builds whatever value it is asked for, outside its limit on memory and deaf to a cancel. So a
 * text function whose result may be far longer than anything stored is computed by the engine's own code, which looks
 * at the length first.
 */
public final class CheckLongValues extends Rule<RelNode> {
    public static final CheckLongValues RULE = new CheckLongValues();

    /** The length that a stored value is reckoned with, and the longest result that is left unchecked then. */
    private static final double STORED = 32;

    private static final double LONGEST = 32_000;

    private static final Set<Scalar> GROWING =
            EnumSet.of(Scalar.CONCAT, Scalar.REPEAT, Scalar.LPAD, Scalar.RPAD, Scalar.REPLACE, Scalar.REGEXP_REPLACE);

    private record Sized(RelNode plan, double longest) {}

    private CheckLongValues() {
        super("SIZE-001", RelNode.class);
    }

    @Override
    protected Optional<RelNode> apply(RelNode plan, RuleTrace trace) {
        if (!Plans.has(plan, node -> Plans.parts(node).anyMatch(CheckLongValues::grows))) {
            return Optional.empty();
        }
        Set<Scalar> found = EnumSet.noneOf(Scalar.class);
        RelNode checked = check(plan, false, found).plan();
        if (found.isEmpty()) {
            return Optional.empty();
        }
        trace.record(
                code(), () -> "kept " + Each.text(found, Scalar::name) + " in the engine, to check the length first");
        return Optional.of(checked);
    }

    private static Sized check(RelNode plan, boolean repeated, Set<Scalar> found) {
        List<Sized> below = new ArrayList<>();
        RelNode node = Plans.mapBelow(plan, input -> {
            Sized sized = check(input, repeated || plan instanceof Recursion, found);
            below.add(sized);
            return sized.plan();
        });
        double columns = below.stream().mapToDouble(Sized::longest).reduce(STORED, Math::max);
        RelNode checked = node.accept(new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                RexNode inside = super.visitCall(call);
                if (!grows(call) || (length(call, columns) <= LONGEST && !(repeated && multiplies(call, columns)))) {
                    return inside;
                }
                found.add(Expressions.scalar(call).orElseThrow());
                return sized(inside);
            }
        });
        return new Sized(
                checked,
                Plans.expressions(node).stream()
                        .mapToDouble(each -> length(each, columns))
                        .reduce(columns, Math::max));
    }

    private static RexNode sized(RexNode call) {
        Scalar function = Expressions.scalar(call).orElseThrow();
        List<RexNode> operands = Expressions.operands(call);
        RexNode name = Constant.of(function.sizedRoutine());
        if (function != Scalar.REGEXP_REPLACE) {
            return Expressions.call(Scalar.ROUTINE, call.getType(), Each.concat(List.of(name), operands));
        }
        RexNode text = Expressions.call(Scalar.ROUTINE, Types.TEXT, name, operands.get(0), operands.get(2));
        return Expressions.call(function, call.getType(), text, operands.get(1), operands.get(2));
    }

    private static boolean grows(RexNode part) {
        return Expressions.scalar(part).filter(GROWING::contains).isPresent();
    }

    /** Whether, fed its own result again and again, it would do more than add to it. */
    private static boolean multiplies(RexNode call, double columns) {
        List<RexNode> read = Each.filter(
                Expressions.parts(call), part -> part instanceof RexInputRef && Kind.of(part.getType()) == Kind.TEXT);
        return Expressions.is(call, Scalar.CONCAT)
                ? Set.copyOf(read).size() < read.size()
                : length(call, 2 * columns) - length(call, columns) > columns;
    }

    /** The most characters that it can have, if no column has more than so many. */
    private static double length(RexNode node, double columns) {
        if (Constant.is(node)) {
            return Constant.value(node) instanceof String text ? text.length() : STORED;
        }
        if (!(node instanceof RexCall) || Kind.of(node.getType()).carrier() != Carrier.TEXT) {
            return Kind.of(node.getType()).carrier() == Carrier.TEXT ? columns : STORED;
        }
        List<RexNode> operands = Expressions.operands(node);
        double[] lengths =
                operands.stream().mapToDouble(each -> length(each, columns)).toArray();
        return switch (Expressions.scalar(node).orElse(Scalar.ROUTINE)) {
            case CONCAT -> DoubleStream.of(lengths).sum();
            case REPEAT -> lengths[0] * most(operands.get(1));
            case LPAD, RPAD -> most(operands.get(1));
            case REPLACE ->
                lengths[0] * Math.max(1, lengths[2] / (Constant.is(operands.get(1)) ? Math.max(1, lengths[1]) : 1));
            case REGEXP_REPLACE -> lengths[0] * Math.max(1, lengths[2]);
            default -> DoubleStream.of(lengths).max().orElse(columns);
        };
    }

    /** The greatest value of an integer. */
    private static double most(RexNode count) {
        if (Constant.is(count)) {
            return Constant.value(count) instanceof Number number ? number.doubleValue() : 0;
        }
        if (Expressions.is(count, Scalar.MINUS)
                && Expressions.is(Expressions.operands(count).get(1), Scalar.LENGTH)) {
            return most(Expressions.operands(count).get(0));
        }
        boolean remainder = Expressions.is(count, Scalar.MOD)
                && Constant.is(Expressions.operands(count).get(1));
        return remainder ? Math.abs(most(Expressions.operands(count).get(1))) : Integer.MAX_VALUE;
    }
}
