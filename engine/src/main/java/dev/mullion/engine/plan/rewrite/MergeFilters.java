package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.plan.Plans;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;

/** FILTER-001. A row passes two filters just when it passes their conjunction, in which each conjunct can move alone. */
final class MergeFilters extends Rule<Filter> {
    MergeFilters() {
        super("FILTER-001", Filter.class, Filter.class);
    }

    @Override
    protected Optional<RelNode> apply(Filter above, RuleTrace trace) {
        Filter below = (Filter) above.getInput().stripped();
        trace.record(code(), () -> "merged two filters");
        return Optional.of(Plans.filter(below.getInput(), List.of(below.getCondition(), above.getCondition())));
    }
}
