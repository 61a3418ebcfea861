package dev.mullion.engine.admin.probe;

import com.google.common.collect.MapMaker;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.engine.source.Source;
import java.util.HashMap;
import java.util.Map;

/**
 * Probes a source whose dialect was never tested on a live server before it is first sent any work, and keeps in the
 * engine whatever fails. Thread-safe.
 */
public final class FirstUseProbe {
    private final Prober prober;

    // By the source itself, since a reload may give its name to another.
    private final Map<Source, Map<Feature, Verdict>> verdicts =
            new MapMaker().weakKeys().makeMap();
    private final Map<Source, Object> locks = new MapMaker().weakKeys().makeMap();

    public FirstUseProbe(Prober prober) {
        this.prober = prober;
    }

    /** Returns once the source can be trusted. If it cannot be reached, the next call tries again. */
    public void ensure(Source source) {
        if (!(source instanceof Source.Narrowable narrowable)
                || source.describe().profile().dialect().isVerified()) {
            return;
        }
        synchronized (locks.computeIfAbsent(source, unused -> new Object())) {
            if (verdicts.containsKey(source)) {
                return;
            }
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
    }

    /** What the probe found; empty if it has not run. */
    public Map<Feature, Verdict> verdicts(Source source) {
        return verdicts.getOrDefault(source, Map.of());
    }
}
