package dev.mullion.plan;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * A plan as some columns of its highest operator that does more than pick them.
 *
 * @param columns that operator's, for each of the plan's
 */
public record PickedColumns(RelNode from, List<Integer> columns) {
    public static PickedColumns of(RelNode plan) {
        List<Integer> columns = IntStream.range(0, Plans.width(plan)).boxed().toList();
        RelNode node = plan;
        for (; Plans.onlyPicks(node); node = node.getInput(0)) {
            List<RexNode> values = ((Project) node).getProjects();
            columns = Each.map(columns, column -> ((RexInputRef) values.get(column)).getIndex());
        }
        return new PickedColumns(node, columns);
    }
}
