package dev.mullion.engine.plan.place;

import dev.mullion.dialects.capability.ColumnOrigins;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.JoinKeys;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;

/** KEEP-PAIRWISE-JOIN. The engine hashes a join whose keys are all columns that the source must compare pair by pair. */
final class KeepPairwiseJoin extends KeepRule {
    KeepPairwiseJoin() {
        super("KEEP-PAIRWISE-JOIN", KeptReason.Cause.SLOWER);
    }

    @Override
    Optional<String> objection(RelNode operator, Supplier<Profile> source) {
        if (!(operator instanceof Join join
                && JoinKeys.hasEquality(join)
                && source.get().dialect() instanceof Dialect dialect)) {
            return Optional.empty();
        }
        boolean byPairs = Expressions.conjuncts(join.getCondition()).stream()
                .filter(term -> Expressions.is(term, Form.EQUALS)
                        && Expressions.operands(term).stream().noneMatch(Constant::is))
                .flatMap(term -> Expressions.inputs(term).asList().stream())
                .allMatch(column -> ColumnOrigins.stored(join, column)
                        .filter(key -> !dialect.looksUp(key))
                        .isPresent());
        return byPairs
                ? Optional.of(dialect.title() + " would compare every pair of rows to join on these columns")
                : Optional.empty();
    }
}
