package dev.mullion.engine.session;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.catalog.PolicyErrors;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Scans;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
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
        BatchStream rows = masking(veiled.get(), () -> start.apply(scope.muted()));
        return BatchStream.of(
                () -> masking(veiled.get(), () -> Optional.ofNullable(rows.next()))
                        .orElse(null),
                rows::close);
    }

    private static <T> T masking(Scan scan, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | AssertionError failure) {
            throw PolicyErrors.masked(
                    MullionException.of(failure),
                    scan.table().source() + "." + scan.table().name(),
                    scan.veil() == Scan.Veil.FALLIBLE_POLICY);
        }
    }
}
