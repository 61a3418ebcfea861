package dev.mullion.engine.plan.rule;

import com.google.common.base.Verify;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.tools.RelBuilderFactory;
import org.jspecify.annotations.Nullable;

/**
 * The one shape of every rewrite and every placement: a Calcite rule over one kind of operator, which gives a plan of
 * the same rows and leaves a record. Under {@link Rules#untilSettled} an operator's inputs are the planner's vertices, so
 * such a rule looks at them through {@link RelNode#stripped}.
 */
public abstract class Rule<R extends RelNode> extends RelRule<Rule.Match> {
    private final String code;
    private final Class<R> operator;

    protected Rule(String code, Class<R> operator) {
        this(code, operator, RelNode.class);
    }

    /** A rule for an operator whose inputs are all of one class. */
    protected Rule(String code, Class<R> operator, Class<? extends RelNode> inputs) {
        super(new Match(
                code,
                top -> top.operand(operator)
                        .predicate(node -> hasOnly(inputs, node))
                        .anyInputs(),
                RelFactories.LOGICAL_BUILDER));
        this.code = code;
        this.operator = operator;
    }

    /** What replaces the operator, if anything does. */
    protected abstract Optional<RelNode> apply(R node, RuleTrace trace);

    /** Its name in EXPLAIN. */
    public final String code() {
        return code;
    }

    /** What replaces the node, if it fits the pattern and the rule fires. */
    public final Optional<RelNode> tryOn(RelNode node, RuleTrace trace) {
        int before = trace.records().size();
        Optional<RelNode> result = getOperand().matches(node) ? apply(operator.cast(node), trace) : Optional.empty();
        Verify.verify(result.isEmpty() || trace.records().size() > before, "%s left no record", code);
        return result;
    }

    @Override
    public final void onMatch(RelOptRuleCall call) {
        tryOn(call.rel(0), call.getPlanner().getContext().unwrapOrThrow(RuleTrace.class))
                .ifPresent(call::transformTo);
    }

    private static boolean hasOnly(Class<? extends RelNode> inputs, RelNode node) {
        for (RelNode input : node.getInputs()) {
            if (!inputs.isInstance(input.stripped())) {
                return false;
            }
        }
        return true;
    }

    /** The configuration that Calcite asks of every rule. */
    public record Match(String description, OperandTransform operandSupplier, RelBuilderFactory relBuilderFactory)
            implements RelRule.Config {
        @Override
        public RelOptRule toRule() {
            throw new UnsupportedOperationException("these rules are made by their constructors");
        }

        @Override
        public Config withRelBuilderFactory(RelBuilderFactory factory) {
            return new Match(description, operandSupplier, factory);
        }

        @Override
        public Config withDescription(@Nullable String other) {
            return new Match(Objects.requireNonNull(other), operandSupplier, relBuilderFactory);
        }

        @Override
        public Config withOperandSupplier(OperandTransform transform) {
            return new Match(description, transform, relBuilderFactory);
        }
    }
}
