package dev.mullion.engine.source;

import dev.mullion.plan.Each;
import dev.mullion.plan.Scans;
import dev.mullion.plan.SourceTable;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/** A table, spelled exactly. */
public record TableName(String source, String schema, String table) {
    public static TableName of(SourceTable table) {
        return new TableName(table.source(), table.schema(), table.name());
    }

    /** The tables that a plan and its subqueries scan, once for each scan. */
    public static List<TableName> within(RelNode plan) {
        return Each.map(Scans.within(plan), scan -> of(scan.table()));
    }

    @Override
    public String toString() {
        return source + "." + (schema.equals(source) ? "" : schema + ".") + table;
    }
}
