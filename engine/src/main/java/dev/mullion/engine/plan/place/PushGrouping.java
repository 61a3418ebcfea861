package dev.mullion.engine.plan.place;

import dev.mullion.plan.Grouping;

/** PUSH-GROUP. The source has every row of every group, so it is right where its equality and its aggregates are ours. */
final class PushGrouping extends PushRule<Grouping> {
    PushGrouping() {
        super("PUSH-GROUP", Grouping.class);
    }
}
