package dev.mullion.engine.language.bind;

import dev.mullion.plan.Expressions;
import dev.mullion.plan.Lateral;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Unnesting;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Tells which columns of a FROM clause have one value wherever some others do, because those are their table's primary key. */
final class PrimaryKeys {
    private final Binding binding;
    private final RelNode from;
    private final IdentityHashMap<Scan, List<String>> asked = new IdentityHashMap<>();

    /** A column of one use of a table. */
    private record Origin(Scan scan, String column) {}

    PrimaryKeys(Binding binding, RelNode from) {
        this.binding = binding;
        this.from = from;
    }

    boolean decides(List<RexNode> keys, RexNode column) {
        return origin(from, column)
                .map(Origin::scan)
                .filter(scan -> {
                    List<String> primary = asked.computeIfAbsent(
                            scan, _scan -> binding.context().catalog().primaryKey(scan.table()));
                    List<Origin> given = keys.stream()
                            .flatMap(key -> origin(from, key).stream())
                            .toList();
                    return !primary.isEmpty()
                            && primary.stream().allMatch(name -> given.contains(new Origin(scan, name)));
                })
                .isPresent();
    }

    private static Optional<Origin> origin(RelNode node, RexNode value) {
        if (!(value instanceof RexInputRef reference)) {
            return Optional.empty();
        }
        int column = reference.getIndex();
        if (node instanceof Scan scan) {
            return Optional.of(new Origin(scan, scan.columns().get(column).name()));
        }
        if (node instanceof Project project) {
            return origin(project.getInput(), project.getProjects().get(column));
        }
        if (node instanceof Join
                || node instanceof Filter
                || node instanceof Ordering
                || node instanceof Lateral
                || node instanceof Unnesting) {
            for (RelNode input : node.getInputs()) {
                if (column < Plans.width(input)) {
                    return origin(input, Expressions.column(input, column));
                }
                column -= Plans.width(input);
            }
        }
        return Optional.empty();
    }
}
