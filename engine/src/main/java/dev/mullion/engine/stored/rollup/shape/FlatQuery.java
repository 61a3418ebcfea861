package dev.mullion.engine.stored.rollup.shape;

import dev.mullion.engine.source.TableName;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Scans;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.Subquery;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * Scans, filters, projections and joins in a form in which two spellings of the same rows compare equal. Expressions
 * read the columns of all the tables, side by side in the order of their names.
 *
 * @param columns what each column of the flattened plan is
 * @param conditions those of filters and inner joins
 * @param optional for the right side of each LEFT JOIN, the conditions on which it matches
 */
record FlatQuery(
        List<SourceTable> tables,
        List<RexNode> columns,
        Set<RexNode> conditions,
        Map<TableName, Set<RexNode>> optional) {
    private static final int MOST_PARTS = 1000;

    /** Empty for a plan that holds anything else, a subquery or a random value, or that reads a table twice. */
    static Optional<FlatQuery> of(RelNode plan) {
        boolean plain = Plans.operators(plan).stream()
                .allMatch(operator -> Subquery.within(operator).isEmpty()
                        && Plans.expressions(operator).stream().allMatch(RexUtil::isDeterministic));
        List<SourceTable> tables = Scans.within(plan).stream()
                .map(Scan::table)
                .sorted(Comparator.comparing(table -> TableName.of(table).toString()))
                .toList();
        return plain && Set.copyOf(TableName.within(plan)).size() == tables.size()
                ? of(plan, tables)
                : Optional.empty();
    }

    /** An expression over the plan's columns, as one over the tables'. */
    RexNode inline(RexNode expression) {
        return Expressions.substitute(expression, reference -> columns.get(reference.getIndex()));
    }

    RexNode column(SourceTable table, int index) {
        return column(tables, table, index);
    }

    /** The names of the columns that expressions read. */
    List<String> names() {
        return tables.stream()
                .flatMap(table -> table.columns().stream())
                .map(Column::name)
                .toList();
    }

    boolean joinsAs(FlatQuery other) {
        Function<SourceTable, List<Object>> identity = table -> List.of(TableName.of(table), table.columns());
        return optional.equals(other.optional) && Each.map(tables, identity).equals(Each.map(other.tables, identity));
    }

    private static RexNode column(List<SourceTable> tables, SourceTable table, int index) {
        int before = tables.stream()
                .takeWhile(each -> !TableName.of(each).equals(TableName.of(table)))
                .mapToInt(each -> each.columns().size())
                .sum();
        return new RexInputRef(before + index, table.columns().get(index).type());
    }

    private static Optional<FlatQuery> of(RelNode node, List<SourceTable> tables) {
        if (node instanceof Scan scan) {
            List<RexNode> columns = Each.map(scan.indexes(), index -> column(tables, scan.table(), index));
            return Optional.of(new FlatQuery(tables, columns, Set.of(), Map.of()));
        }
        if (node instanceof Filter filter) {
            return of(filter.getInput(), tables).map(below -> below.where(below.terms(filter.getCondition())));
        }
        if (node instanceof Project project) {
            return of(project.getInput(), tables)
                    .map(below -> new FlatQuery(
                            tables, Each.map(project.getProjects(), below::inline), below.conditions, below.optional))
                    .filter(flat -> flat.columns.stream()
                            .allMatch(column -> Expressions.parts(column).size() <= MOST_PARTS));
        }
        if (node instanceof Ordering ordering && !ordering.cuts()) {
            return of(ordering.getInput(), tables);
        }
        return node instanceof Join join
                ? of(join.getLeft(), tables)
                        .flatMap(left -> of(join.getRight(), tables).flatMap(right -> left.join(join, right)))
                : Optional.empty();
    }

    private Optional<FlatQuery> join(Join join, FlatQuery right) {
        Map<TableName, Set<RexNode>> allOptional = new HashMap<>(optional);
        allOptional.putAll(right.optional);
        List<RexNode> allColumns = Each.concat(columns, right.columns);
        FlatQuery both = new FlatQuery(tables, allColumns, conditions, allOptional);
        Set<RexNode> matching = both.terms(join.getCondition());
        matching.addAll(right.conditions);
        if (join.getJoinType() == JoinRelType.INNER) {
            return Optional.of(both.where(matching));
        }
        List<TableName> padded = TableName.within(join.getRight());
        // An expression below the join is NULL for a row with no match, and above it need not be.
        if (join.getJoinType() != JoinRelType.LEFT
                || padded.size() != 1
                || !right.columns.stream().allMatch(RexInputRef.class::isInstance)) {
            return Optional.empty();
        }
        allOptional.put(padded.get(0), matching);
        return Optional.of(new FlatQuery(tables, allColumns, conditions, allOptional));
    }

    private Set<RexNode> terms(RexNode condition) {
        return new LinkedHashSet<>(Expressions.conjuncts(inline(condition)));
    }

    private FlatQuery where(Set<RexNode> more) {
        Set<RexNode> all = new LinkedHashSet<>(conditions);
        all.addAll(more);
        return new FlatQuery(tables, columns, all, optional);
    }
}
