package dev.mullion.dialects.write;

import dev.mullion.plan.StandIn;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;

/** A leaf that stands for a plan whose rows the database has been given under some name. */
public final class NamedRelation extends AbstractRelNode implements StandIn {
    private final RelNode plan;
    private final String relation;

    /** The relation is what is written in FROM. Its columns are named as {@link SqlWriter#columnName} says. */
    public NamedRelation(RelNode plan, String relation) {
        super(plan.getCluster(), plan.getCluster().traitSet());
        this.plan = plan;
        this.relation = relation;
        this.rowType = plan.getRowType();
    }

    @Override
    public RelNode plan() {
        return plan;
    }

    public String relation() {
        return relation;
    }
}
