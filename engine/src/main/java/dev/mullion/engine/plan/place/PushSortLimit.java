package dev.mullion.engine.plan.place;

import dev.mullion.plan.Ordering;

/**
 * PUSH-SORT-LIMIT. Where a source's order of the keys is ours, it gives the same first rows. That holds directly on a pushed
 * window too, since SQL sorts and cuts after it has computed windows. It must not fire above a filter that has stayed,
 * which would then drop some of too few rows.
 */
final class PushSortLimit extends PushRule<Ordering> {
    PushSortLimit() {
        super("PUSH-SORT-LIMIT", Ordering.class);
    }
}
