package dev.mullion.plan;

import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;

/** Finds and replaces the scans of a plan, those of its subqueries too. */
public final class Scans {
    private Scans() {}

    public static List<Scan> within(RelNode plan) {
        return Plans.all(plan, Scan.class);
    }

    /** Whether the plan reads a table through a policy. */
    public static boolean areVeiled(RelNode plan) {
        return within(plan).stream().anyMatch(scan -> scan.veil() != Scan.Veil.NONE);
    }

    /** The plan with each scan replaced by something with columns of the same types. */
    public static RelNode replace(RelNode plan, Function<Scan, RelNode> replacement) {
        return plan instanceof Scan scan
                ? replacement.apply(scan)
                : Plans.mapBelow(plan, below -> replace(below, replacement));
    }
}
