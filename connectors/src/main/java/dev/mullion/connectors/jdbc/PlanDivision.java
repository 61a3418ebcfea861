package dev.mullion.connectors.jdbc;

import com.google.common.math.LongMath;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.PickedColumns;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.type.Kind;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;

/**
 * How a plan over one table falls into parts whose rows together are its own. Filters and projections work row by row,
 * so any shares of the table will do. Windows and groups need shares that keep each value of one of their keys together.
 *
 * @param body the plan below its sort
 * @param key the column that every window and grouping is partitioned by, if there are any
 * @param ordering the sort at the top, if any, which each part makes too and by which they are merged
 * @param columns those of the body's that the plan gives
 * @param rows about how many rows there are to share out
 */
record PlanDivision(
        RelNode body,
        Scan scan,
        Optional<StoredColumn> key,
        Optional<Ordering> ordering,
        List<Integer> columns,
        double rows) {

    static Optional<PlanDivision> of(RelNode plan, ToDoubleFunction<RelNode> estimates) {
        List<RelNode> operators = Plans.operators(plan);
        if (!(operators.get(operators.size() - 1) instanceof Scan scan)
                || operators.stream()
                        .anyMatch(each -> each.getInputs().size() > 1
                                || !Subquery.within(each).isEmpty())) {
            return Optional.empty();
        }
        PickedColumns picked = PickedColumns.of(plan);
        List<Integer> columns = picked.columns();
        Optional<Ordering> ordering = picked.from() instanceof Ordering sort ? Optional.of(sort) : Optional.empty();
        RelNode body = ordering.map(Ordering::getInput).orElse(plan);
        List<RelNode> whole = Each.filter(
                Plans.operators(body),
                each -> !(each instanceof Scan || each instanceof Filter || each instanceof Project));
        if (whole.isEmpty()) {
            // The source sorts best by itself, with an index or its own workers.
            return ordering.isPresent()
                    ? Optional.empty()
                    : Optional.of(new PlanDivision(
                            body, scan, Optional.empty(), ordering, columns, estimates.applyAsDouble(body)));
        }
        // So it does with groups, but it gives a window one core.
        if (whole.stream().noneMatch(Windowing.class::isInstance)
                || ordering.filter(sort -> sort.keys().isEmpty()).isPresent()) {
            return Optional.empty();
        }
        double rows = estimates.applyAsDouble(whole.get(whole.size() - 1).getInput(0));
        return key(whole, scan).map(key -> new PlanDivision(body, scan, Optional.of(key), ordering, columns, rows));
    }

    SqlTable table() {
        return (SqlTable) scan.table();
    }

    /** About how many values the key has; infinite if that is not known. */
    double keyValues() {
        return key.map(column -> table().columnStatistics().get(column.column().name()))
                .map(known -> known.distinct().orElse(Double.POSITIVE_INFINITY))
                .orElse(Double.POSITIVE_INFINITY);
    }

    /** Whether a filter tests a column of the table, so that the column's index may be of use. */
    boolean filters(StoredColumn column) {
        return Plans.operators(body).stream()
                .filter(Filter.class::isInstance)
                .flatMap(filter -> Expressions.parts(((Filter) filter).getCondition()).stream()
                        .filter(RexInputRef.class::isInstance)
                        .flatMap(read -> scanned(filter, ((RexInputRef) read).getIndex()).stream()))
                .anyMatch(
                        index -> table().stored().get(scan.indexes().get(index)).equals(column));
    }

    /** The plan of one part, which reads the given table in place of the whole. */
    RelNode part(SqlTable share) {
        RelNode part = reading(body, share);
        return ordering.<RelNode>map(sort -> new Ordering(
                        part,
                        sort.keys(),
                        0,
                        sort.limit().stream()
                                .map(limit -> LongMath.saturatedAdd(limit, sort.offset()))
                                .findAny(),
                        sort.isImplied()))
                .orElse(part);
    }

    private RelNode reading(RelNode node, SqlTable share) {
        return node instanceof Scan
                ? scan.reading(share)
                : Plans.withInputs(node, List.of(reading(node.getInput(0), share)));
    }

    /** Values that are equal to us must be so to the source, as they are not where reading rounds or casts them. */
    private static Optional<StoredColumn> key(List<RelNode> whole, Scan scan) {
        SqlTable table = (SqlTable) scan.table();
        return scannedKeys(whole.get(0)).stream()
                .filter(key -> whole.stream()
                        .allMatch(operator -> scannedKeys(operator).contains(key)))
                .map(scan.indexes()::get)
                .filter(index -> Kind.of(table.columns().get(index).type()).equalsAsCarried())
                .filter(index -> table.stored().get(index).compared().apply("c").equals("c"))
                .max(Comparator.comparingDouble(
                        index -> scan.statistics(index).distinct().orElse(0)))
                .map(table.stored()::get);
    }

    /** The scan's columns that the operator keeps apart. */
    private static List<Integer> scannedKeys(RelNode operator) {
        List<Integer> keys = operator instanceof Windowing windowing
                ? windowing.call().partition()
                : operator instanceof Grouping grouping && grouping.isPlain() ? grouping.keys() : List.of();
        return keys.stream()
                .flatMap(key -> scanned(operator.getInput(0), key).stream())
                .toList();
    }

    private static Optional<Integer> scanned(RelNode node, int column) {
        if (node instanceof Scan) {
            return Optional.of(column);
        }
        RelNode input = node.getInput(0);
        if (node instanceof Project project) {
            return project.getProjects().get(column) instanceof RexInputRef reference
                    ? scanned(input, reference.getIndex())
                    : Optional.empty();
        }
        if (node instanceof Grouping grouping) {
            return column < grouping.keys().size()
                    ? scanned(input, grouping.keys().get(column))
                    : Optional.empty();
        }
        return column < Plans.width(input) ? scanned(input, column) : Optional.empty();
    }
}
