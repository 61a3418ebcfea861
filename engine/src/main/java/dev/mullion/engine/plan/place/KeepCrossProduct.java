package dev.mullion.engine.plan.place;

import dev.mullion.dialects.capability.Profile;
import dev.mullion.plan.Cardinality;
import dev.mullion.plan.Expressions;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;

/** KEEP-CROSS-PRODUCT. Its inputs are fewer rows to send than it is. It must not fire where one of them is a single row. */
final class KeepCrossProduct extends KeepRule {
    KeepCrossProduct() {
        super("KEEP-CROSS-PRODUCT", KeptReason.Cause.SLOWER);
    }

    @Override
    Optional<String> objection(RelNode operator, Supplier<Profile> source) {
        boolean product = operator instanceof Join join
                && join.getJoinType() == JoinRelType.INNER
                && Expressions.conjuncts(join.getCondition()).isEmpty()
                && join.getInputs().stream().noneMatch(Cardinality::atMostOne);
        return product ? Optional.of("a cross product has more rows than its inputs") : Optional.empty();
    }
}
