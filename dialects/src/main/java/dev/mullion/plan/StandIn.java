package dev.mullion.plan;

import org.apache.calcite.rel.RelNode;

/** A leaf whose rows are those of another plan, which is computed elsewhere. */
public interface StandIn {
    RelNode plan();
}
