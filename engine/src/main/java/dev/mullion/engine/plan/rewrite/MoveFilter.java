package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.plan.ExpressionText;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Plans;
import dev.mullion.plan.type.Kind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** A rule that moves some of a filter's conjuncts below its input; the others stay. A volatile one never moves. */
abstract class MoveFilter<C extends RelNode> extends Rule<Filter> {
    private final Class<C> child;

    MoveFilter(String code, Class<C> child) {
        super(code, Filter.class, child);
        this.child = child;
    }

    abstract boolean canMove(RexNode conjunct, C input);

    /** The input with the conjuncts applied below it. */
    abstract RelNode move(List<RexNode> conjuncts, C input);

    /** Where a conjunct has gone and why it may, for the record. */
    abstract String destination(C input);

    @Override
    protected final Optional<RelNode> apply(Filter filter, RuleTrace trace) {
        C input = child.cast(filter.getInput().stripped());
        List<RexNode> moving = new ArrayList<>();
        List<RexNode> staying = new ArrayList<>();
        for (RexNode conjunct : Expressions.conjuncts(filter.getCondition())) {
            (RexUtil.isDeterministic(conjunct) && canMove(conjunct, input) ? moving : staying).add(conjunct);
        }
        moving.forEach(conjunct ->
                trace.record(code(), () -> "moved " + ExpressionText.of(conjunct, input) + " " + destination(input)));
        return moving.isEmpty() ? Optional.empty() : Optional.of(Plans.filter(move(moving, input), staying));
    }

    /**
     * Whether the conjunct reads only the given keys, and so keeps or drops all rows with equal keys together. That
     * fails for a function of a key that has several spellings, which may tell 0 from -0 though the two are one key.
     */
    static boolean keepsEqualKeysTogether(RexNode conjunct, ImmutableBitSet keys) {
        return keys.contains(Expressions.inputs(conjunct))
                && Expressions.parts(conjunct).stream()
                        .filter(part -> !isComparison(part))
                        .flatMap(part -> Expressions.operands(part).stream())
                        .noneMatch(operand -> operand instanceof RexInputRef
                                && !Kind.of(operand.getType()).hasOneSpelling());
    }

    private static boolean isComparison(RexNode node) {
        return Expressions.form(node)
                .filter(form -> form.comparison().isPresent()
                        || EnumSet.of(Form.IN, Form.IS_NULL, Form.IS_NOT_NULL, Form.NOT_DISTINCT)
                                .contains(form))
                .isPresent();
    }
}
