package dev.mullion.engine.plan.rewrite;

import dev.mullion.plan.Expressions;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Subquery;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;

/**
 * A filter over one source's rows, parted into what that source can decide and what needs another for a subquery.
 *
 * @param input the rows, with the conjuncts that need no other source applied
 */
record SourceConditions(RelNode input, List<RexNode> foreign) {
    /** A filter whose input is not one source's alone has only foreign conjuncts. */
    static SourceConditions of(Filter filter) {
        Set<String> own = Plans.sources(filter.getInput());
        List<RexNode> local = new ArrayList<>();
        List<RexNode> foreign = new ArrayList<>();
        for (RexNode conjunct : Expressions.conjuncts(filter.getCondition())) {
            (own.size() == 1 && own.containsAll(subquerySources(conjunct)) ? local : foreign).add(conjunct);
        }
        return new SourceConditions(Plans.filter(filter.getInput(), local), foreign);
    }

    static Set<String> subquerySources(RexNode condition) {
        return Expressions.parts(condition).stream()
                .flatMap(part -> Subquery.of(part).stream())
                .flatMap(subquery -> Plans.sources(subquery.plan()).stream())
                .collect(Collectors.toSet());
    }
}
