package dev.mullion.engine.plan.place;

import org.apache.calcite.rel.core.Join;

/** PUSH-JOIN. The source has both inputs whole, so it is right where its condition is exact. It can use its indexes too. */
final class PushJoin extends PushRule<Join> {
    PushJoin() {
        super("PUSH-JOIN", Join.class);
    }
}
