package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.plan.Plans;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;

/** Makes one filter of two, so that every conjunct gets its own chance to move. */
final class MergeFilters extends Rule<Filter, Filter> {
    MergeFilters() {
        super(Filter.class, Filter.class);
    }

    @Override
    protected Optional<RelNode> apply(Filter above, Filter below) {
        return Optional.of(Plans.filter(below.getInput(), List.of(below.getCondition(), above.getCondition())));
    }
}
