package dev.mullion.engine.plan.rule;

import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.tools.RelBuilderFactory;
import org.jspecify.annotations.Nullable;

/** A Calcite rule over an operator and its one input. */
public abstract class Rule<P extends RelNode, C extends RelNode> extends RelRule<Rule.Match> {
    private final Class<P> parent;
    private final Class<C> child;

    public Rule(Class<P> parent, Class<C> child) {
        super(new Match(
                parent.getSimpleName() + "Over" + child.getSimpleName(),
                top -> top.operand(parent)
                        .oneInput(below -> below.operand(child).anyInputs()),
                RelFactories.LOGICAL_BUILDER));
        this.parent = parent;
        this.child = child;
    }

    /** What replaces the parent, if the rule applies. */
    protected abstract Optional<RelNode> apply(P above, C below);

    @Override
    public final void onMatch(RelOptRuleCall call) {
        apply(parent.cast(call.rel(0)), child.cast(call.rel(1))).ifPresent(call::transformTo);
    }

    /** The configuration that Calcite asks of every rule. */
    record Match(String description, OperandTransform operandSupplier, RelBuilderFactory relBuilderFactory)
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
