package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Subquery;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** PROJECT-001. A column may be replaced by its expression, so two projections make one. It must not fire where that would repeat a subquery or a volatile call. */
final class MergeProjects extends Rule<Project> {
    /** Writing an expression into each place that reads it can double a plan at every level. */
    private static final int MAX_INLINED_PARTS = 100;

    MergeProjects() {
        super("PROJECT-001", Project.class, Project.class);
    }

    @Override
    protected Optional<RelNode> apply(Project above, RuleTrace trace) {
        Optional<RelNode> merged = merge(above, (Project) above.getInput().stripped());
        merged.ifPresent(_plan -> trace.record(code(), () -> "merged two projections"));
        return merged;
    }

    static Optional<RelNode> merge(Project above, Project below) {
        List<RexNode> expressions = above.getProjects();
        boolean picksEachOnce =
                Plans.onlyPicks(above) && Set.copyOf(expressions).size() == expressions.size();
        if (!picksEachOnce && !expressions.stream().allMatch(expression -> canInline(expression, below))) {
            return Optional.empty();
        }
        List<RexNode> merged = Each.map(expressions, expression -> inline(expression, below));
        return Optional.of(
                Plans.project(below.getInput(), merged, above.getRowType().getFieldNames()));
    }

    /** Whether an expression over the projection's columns may be written over its input's. */
    static boolean canInline(RexNode expression, Project project) {
        int added = 0;
        for (RexNode part : Expressions.parts(expression)) {
            if (part instanceof RexInputRef reference) {
                RexNode read = project.getProjects().get(reference.getIndex());
                List<RexNode> parts = Expressions.parts(read);
                if (!RexUtil.isDeterministic(read)
                        || parts.stream().anyMatch(each -> Subquery.of(each).isPresent())) {
                    return false;
                }
                added += parts.size() - 1;
            }
        }
        return added == 0 || added + Expressions.parts(expression).size() <= MAX_INLINED_PARTS;
    }

    static RexNode inline(RexNode expression, Project project) {
        return Expressions.substitute(
                expression, reference -> project.getProjects().get(reference.getIndex()));
    }
}
