package dev.mullion.dialects.sqlserver;

import dev.mullion.dialects.capability.ColumnOrigins;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.type.Carrier;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.SetOp;

/** The operators that SQL Server would refuse, or answer from other values than it shows. */
final class SqlServerObjections {
    /** What the column query reports, in place of a collation, for a column with a dynamic data mask. */
    static final String MASKED = "masked";

    private SqlServerObjections() {}

    static Optional<String> to(RelNode operator) {
        if (computesOnMasked(operator)) {
            return Optional.of("SQL Server would compute on the values behind a column's mask");
        }
        long collations = ColumnOrigins.within(operator)
                .map(NativeColumn::collation)
                .filter(name -> !name.isEmpty())
                .distinct()
                .count();
        return collations > 1 && choosesText(operator)
                ? Optional.of("SQL Server cannot put text of two collations into one column")
                : Optional.empty();
    }

    /** Over a scan of a masked column, only choosing columns and filtering by others is sent. */
    private static boolean computesOnMasked(RelNode operator) {
        if (operator instanceof Filter filter
                && filter.getInput() instanceof Scan scan
                && Subquery.within(filter).isEmpty()) {
            List<NativeColumn> columns = ColumnOrigins.within(scan).toList();
            return !columns.isEmpty()
                    && Expressions.inputs(filter.getCondition()).asList().stream()
                            .map(columns::get)
                            .anyMatch(SqlServerObjections::isMasked);
        }
        return !(operator instanceof Scan)
                && !Plans.onlyPicks(operator)
                && ColumnOrigins.within(operator).anyMatch(SqlServerObjections::isMasked);
    }

    private static boolean choosesText(RelNode operator) {
        return operator instanceof SetOp
                ? Plans.columnTypes(operator).stream().anyMatch(type -> Carrier.of(type) == Carrier.TEXT)
                : Plans.parts(operator)
                        .anyMatch(part -> (Expressions.is(part, Form.CASE) || Expressions.is(part, Form.COALESCE))
                                && Carrier.of(part.getType()) == Carrier.TEXT);
    }

    private static boolean isMasked(NativeColumn column) {
        return column.collation().equals(MASKED);
    }
}
