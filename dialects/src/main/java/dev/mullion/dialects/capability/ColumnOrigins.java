package dev.mullion.dialects.capability;

import dev.mullion.plan.Expressions;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Scans;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Windowing;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;

/** The stored columns from which an operator's column may be computed. */
public final class ColumnOrigins {
    private ColumnOrigins() {}

    /** Past an operator that does more than pass its input's columns on, this takes in all that are read. */
    public static Stream<NativeColumn> of(RelNode node, int column) {
        if (node instanceof Scan scan) {
            return read(scan).skip(column).limit(1);
        }
        if (node instanceof Project project && Subquery.within(project).isEmpty()) {
            return Expressions.inputs(project.getProjects().get(column)).asList().stream()
                    .flatMap(input -> of(project.getInput(), input));
        }
        if (node instanceof Grouping grouping && column < grouping.keys().size()) {
            return of(grouping.getInput(), grouping.keys().get(column));
        }
        if (node instanceof Join || node instanceof Filter || node instanceof Ordering || node instanceof Windowing) {
            int place = column;
            for (RelNode input : node.getInputs()) {
                if (place < Plans.width(input)) {
                    return of(input, place);
                }
                place -= Plans.width(input);
            }
        }
        return within(node);
    }

    /** The stored column that an operator's column is, unchanged and row for row. */
    public static Optional<StoredColumn> stored(RelNode node, int column) {
        if (node instanceof Scan scan && scan.table() instanceof SqlTable table) {
            return Optional.of(table.stored().get(scan.indexes().get(column)));
        }
        if (node instanceof Project project) {
            return project.getProjects().get(column) instanceof RexInputRef reference
                    ? stored(project.getInput(), reference.getIndex())
                    : Optional.empty();
        }
        if (!(node instanceof Filter || node instanceof Join)) {
            return Optional.empty();
        }
        int width = Plans.width(node.getInput(0));
        return column < width ? stored(node.getInput(0), column) : stored(node.getInput(1), column - width);
    }

    /** Whether an operator's column is one of a table of any source, passed on as it is. */
    public static boolean isUncomputed(RelNode node, int column) {
        if (node instanceof Project project) {
            return project.getProjects().get(column) instanceof RexInputRef reference
                    && isUncomputed(project.getInput(), reference.getIndex());
        }
        if (node instanceof Join || node instanceof Filter || node instanceof Ordering || node instanceof Windowing) {
            int place = column;
            for (RelNode input : node.getInputs()) {
                if (place < Plans.width(input)) {
                    return isUncomputed(input, place);
                }
                place -= Plans.width(input);
            }
        }
        return node instanceof Scan;
    }

    /** Every column that the plan reads. */
    public static Stream<NativeColumn> within(RelNode plan) {
        return Scans.within(plan).stream().flatMap(ColumnOrigins::read);
    }

    private static Stream<NativeColumn> read(Scan scan) {
        return scan.table() instanceof SqlTable table
                ? scan.indexes().stream().map(index -> table.stored().get(index).origin())
                : Stream.empty();
    }
}
