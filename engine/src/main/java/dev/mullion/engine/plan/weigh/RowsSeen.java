package dev.mullion.engine.plan.weigh;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.source.Remote;
import dev.mullion.plan.Scans;
import java.time.Duration;
import java.util.OptionalDouble;

/** Remembers the rows of large parts whose estimates were far off, so that the next plan of that shape is made for the true size. Thread-safe. */
public final class RowsSeen {
    private static final double LEAST_ROWS = 10_000;
    private static final double LEAST_ERROR = 3;

    private final Cache<String, Double> byShape = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofHours(1))
            .build();

    public Remote recall(Remote part) {
        if (Scans.areVeiled(part.plan())) {
            // Users with different policies would learn each other's counts.
            return part;
        }
        String shape = PlanShape.of(part.plan());
        Double seen = byShape.getIfPresent(shape);
        return part.remembering(seen == null ? OptionalDouble.empty() : OptionalDouble.of(seen), rows -> {
            // Other constants may give more rows again, so the figure falls slowly.
            double now = Math.max((double) Math.max(1, rows), seen == null ? 0 : seen / 2);
            double guessed = RowEstimates.of(part.plan());
            boolean farOff = Math.max(now, guessed) >= Math.max(LEAST_ROWS, LEAST_ERROR * Math.min(now, guessed));
            byShape.asMap().compute(shape, (_shape, _before) -> farOff ? now : null);
        });
    }
}
