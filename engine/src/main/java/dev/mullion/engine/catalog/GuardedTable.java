package dev.mullion.engine.catalog;

import dev.mullion.plan.Column;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;

/**
 * A table as a user sees it whose roles limit it. No plan reads it: binding puts the whole table, behind the policy,
 * in its place.
 *
 * @param user whom {@code current_user} means in the policy
 * @param columns those that are not hidden
 * @param filters a row is seen if it passes any; with none, all are
 * @param masks the expression that stands for a column, by the column's name
 */
public record GuardedTable(
        SourceTable whole, String user, List<Column> columns, List<String> filters, Map<String, String> masks)
        implements SourceTable {
    @Override
    public String source() {
        return whole.source();
    }

    @Override
    public String schema() {
        return whole.schema();
    }

    @Override
    public String name() {
        return whole.name();
    }

    @Override
    public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable table) {
        throw new IllegalStateException("a table under a policy is read only through it");
    }
}
