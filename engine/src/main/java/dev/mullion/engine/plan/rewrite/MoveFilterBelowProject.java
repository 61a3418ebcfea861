package dev.mullion.engine.plan.rewrite;

import dev.mullion.plan.Each;
import dev.mullion.plan.Plans;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;

/** PROJECT-002. A projection keeps every row, so a filter may come first, on the expressions behind the columns that it reads. */
final class MoveFilterBelowProject extends MoveFilter<Project> {
    MoveFilterBelowProject() {
        super("PROJECT-002", Project.class);
    }

    @Override
    boolean canMove(RexNode conjunct, Project project) {
        return MergeProjects.canInline(conjunct, project);
    }

    @Override
    RelNode move(List<RexNode> conjuncts, Project project) {
        List<RexNode> below = Each.map(conjuncts, conjunct -> MergeProjects.inline(conjunct, project));
        return Plans.withInputs(project, List.of(Plans.filter(project.getInput(), below)));
    }

    @Override
    String destination(Project input) {
        return "below a projection";
    }
}
