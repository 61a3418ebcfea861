package dev.mullion.plan;

import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlSyntax;

/** An operator that Calcite's rules can move about but know nothing of, so they never fold or expand it. */
class PlanOperator extends SqlSpecialOperator {
    private final boolean deterministic;

    PlanOperator(String name, boolean deterministic) {
        super(name, SqlKind.OTHER_FUNCTION);
        this.deterministic = deterministic;
    }

    @Override
    public SqlSyntax getSyntax() {
        return SqlSyntax.FUNCTION;
    }

    @Override
    public boolean isDeterministic() {
        return deterministic;
    }
}
