package dev.mullion.engine.session;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.catalog.PolicyErrors;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Scans;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;

/** Runs a plan so that neither its warnings nor its errors tell of what a policy hides. */
final class VeiledRuns {
    private VeiledRuns() {}

    static BatchStream start(RelNode plan, QueryScope scope, Function<QueryScope, BatchStream> start) {
        Optional<Scan> veiled = Scans.within(plan).stream()
                .filter(scan -> scan.veil() != Scan.Veil.NONE)
                .max(Comparator.comparing(Scan::veil));
        if (veiled.isEmpty()) {
            return start.apply(scope);
        }
        Scan scan = veiled.get();
        return BatchStream.masked(
                () -> start.apply(scope.muted()),
                failure -> PolicyErrors.masked(
                        failure,
                        scan.table().source() + "." + scan.table().name(),
                        scan.veil() == Scan.Veil.FALLIBLE_POLICY));
    }
}
