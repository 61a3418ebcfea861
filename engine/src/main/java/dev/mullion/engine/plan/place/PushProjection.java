package dev.mullion.engine.plan.place;

import org.apache.calcite.rel.core.Project;

/** PUSH-PROJECT. A projection works row by row, so it is right wherever each of its expressions is exact. */
final class PushProjection extends PushRule<Project> {
    PushProjection() {
        super("PUSH-PROJECT", Project.class);
    }
}
