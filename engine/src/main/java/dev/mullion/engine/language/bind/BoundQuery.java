package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.Position;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A query with its names and types settled.
 *
 * @param labels the name of each column of the plan as the user sees it; two may be the same
 * @param parameterTypes for each {@code ?}, the type that its place asks for, or text
 * @param readsClock whether the plan holds the time at which it was bound
 * @param sites where each expression stands whose scale an overflow may ask to change
 */
public record BoundQuery(
        RelNode plan,
        List<String> labels,
        List<RelDataType> parameterTypes,
        List<String> warnings,
        ResolvedNames reads,
        boolean readsClock,
        Map<String, Position> sites) {
    /** The same query with a plan that gives the same rows. */
    public BoundQuery withPlan(RelNode other) {
        return new BoundQuery(other, labels, parameterTypes, warnings, reads, readsClock, sites);
    }
}
