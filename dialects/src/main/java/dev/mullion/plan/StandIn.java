package dev.mullion.plan;

import java.util.OptionalDouble;
import org.apache.calcite.rel.RelNode;

/** A leaf whose rows are those of another plan, which is computed elsewhere. */
public interface StandIn {
    RelNode plan();

    /** How many rows a plan of this shape really gave, where that was far from its estimate. */
    default OptionalDouble rowsSeen() {
        return OptionalDouble.empty();
    }
}
