package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.rule.RuleRecord;
import dev.mullion.plan.ExpressionText;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Subquery;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexNode;

/** UNION-001. UNION ALL passes each row on as it is, so each input may be filtered by itself, in its own source. */
final class MoveFilterBelowUnion extends MoveFilter<Union> {
    private final Consumer<RuleRecord> records;

    MoveFilterBelowUnion(Consumer<RuleRecord> records) {
        super(Union.class);
        this.records = records;
    }

    @Override
    boolean canMove(RexNode conjunct, Union union) {
        // A subquery would run once for each input.
        return Expressions.parts(conjunct).stream()
                .noneMatch(part -> Subquery.of(part).isPresent());
    }

    @Override
    RelNode move(List<RexNode> conjuncts, Union union) {
        records.accept(new RuleRecord(
                "UNION-001", "moved " + ExpressionText.of(Expressions.and(conjuncts), union) + " into each input"));
        return Plans.unionAll(union.getInputs().stream()
                .map(input -> Plans.filter(input, conjuncts))
                .toList());
    }
}
