package dev.mullion.engine.plan.place;

import org.apache.calcite.rel.core.Filter;

/** PUSH-FILTER. A source that computes a condition exactly keeps the same rows, and sends no others. */
final class PushFilter extends PushRule<Filter> {
    PushFilter() {
        super("PUSH-FILTER", Filter.class);
    }
}
