package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Values;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;

/** EMPTY-001. Under a filter that is never true, or a limit of 0, nothing need be read. */
final class DropEmptyInput extends Rule<RelNode> {
    private static final Map<Form, IntPredicate> OUTCOMES = Map.of(
            Form.EQUALS, order -> order == 0,
            Form.NOT_EQUALS, order -> order != 0,
            Form.LESS, order -> order < 0,
            Form.LESS_OR_EQUAL, order -> order <= 0,
            Form.GREATER, order -> order > 0,
            Form.GREATER_OR_EQUAL, order -> order >= 0);

    DropEmptyInput() {
        super("EMPTY-001", RelNode.class);
    }

    @Override
    protected Optional<RelNode> apply(RelNode node, RuleTrace trace) {
        boolean neverTrue = node instanceof Filter filter
                && Expressions.conjuncts(filter.getCondition()).stream().anyMatch(DropEmptyInput::isNeverTrue);
        boolean noneWanted =
                node instanceof Ordering ordering && ordering.limit().orElse(1) == 0;
        if (!neverTrue && !noneWanted) {
            return Optional.empty();
        }
        trace.record(code(), () -> "dropped an input from which no row can come");
        return Optional.of(new InlineRows(node.getCluster(), "", node.getRowType(), List.of()));
    }

    /** FALSE, NULL, or a comparison such as the 1 = 0 with which tools ask for a table's columns. */
    private static boolean isNeverTrue(RexNode conjunct) {
        return Constant.is(conjunct) || truth(conjunct).equals(Optional.of(false));
    }

    /** The outcome of comparing two constants, or of denying that; empty for anything else. */
    private static Optional<Boolean> truth(RexNode condition) {
        List<RexNode> sides = Expressions.operands(condition);
        if (Expressions.is(condition, Form.NOT)) {
            return truth(sides.get(0)).map(holds -> !holds);
        }
        if (!sides.stream()
                .allMatch(side -> Constant.is(side) && Kind.of(side.getType()).sortsAsCarried())) {
            return Optional.empty();
        }
        List<Object> values = sides.stream()
                .flatMap(side -> Stream.ofNullable(Constant.value(side)))
                .toList();
        if (sides.size() != 2 || values.size() != 2) {
            return Optional.empty();
        }
        return Expressions.form(condition)
                .map(OUTCOMES::get)
                .map(outcome -> outcome.test(Values.compare(values.get(0), values.get(1))));
    }
}
