package dev.mullion.engine.admin.probe;

import com.google.common.collect.MapMaker;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.engine.scope.Daemons;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Source;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Probes a source whose dialect was never tested on a live server before it is first sent any work, and keeps in the
 * engine whatever fails. Thread-safe.
 */
public final class FirstUseProbe {
    private final Prober prober;

    // By the source itself, since a reload may give its name to another.
    private final Map<Source, Map<Feature, Verdict>> verdicts =
            new MapMaker().weakKeys().makeMap();
    private final Map<Source, CompletableFuture<Void>> attempts =
            new MapMaker().weakKeys().makeMap();

    public FirstUseProbe(Prober prober) {
        this.prober = prober;
    }

    /**
     * Returns once the source can be trusted. A cancel ends the wait, and the probe goes on for the next query. If the
     * source cannot be reached, the next call tries again.
     */
    public void ensure(Source source, QueryScope scope) {
        if (!(source instanceof Source.Narrowable narrowable)
                || verdicts.containsKey(source)
                || source.describe().profile().dialect().isVerified()) {
            return;
        }
        scope.await(attempts.compute(
                source,
                (_source, last) -> last != null && !last.isCompletedExceptionally()
                        ? last
                        : CompletableFuture.runAsync(
                                () -> probe(source, narrowable),
                                work -> Daemons.named("probe").newThread(work).start())));
    }

    private void probe(Source source, Source.Narrowable narrowable) {
        Map<Feature, Verdict> found = prober.probe(source);
        Map<String, String> failed = new HashMap<>();
        found.forEach((feature, verdict) -> {
            if (verdict.status() == Verdict.Status.FAILED) {
                failed.put(feature.id(), "its probe failed on this server: " + verdict.detail());
            }
        });
        narrowable.disable(failed);
        verdicts.put(source, found);
    }

    /** What the probe found; empty if it has not run. */
    public Map<Feature, Verdict> verdicts(Source source) {
        return verdicts.getOrDefault(source, Map.of());
    }
}
