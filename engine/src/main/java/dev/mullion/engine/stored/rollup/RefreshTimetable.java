package dev.mullion.engine.stored.rollup;

import dev.mullion.engine.admin.schedule.Scheduler;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.engine.stored.rollup.refresh.Refresher;
import dev.mullion.engine.stored.rollup.state.Rollup;
import dev.mullion.engine.stored.rollup.state.RollupRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** Has the server refresh each rollup that has a {@code refresh_every}, after those that it reads. */
record RefreshTimetable(Scheduler scheduler, RollupRegistry registry, Refresher refresher) {
    private static final String LOADING = "Reading the rollups";
    private static final Duration RETRY = Duration.ofSeconds(1);

    /** The store is not opened before the server starts, and may be in use by a command even then. */
    void load() {
        scheduler.schedule(LOADING, RETRY, scope -> {
            List<Rollup> rollups = registry.all();
            rollups.forEach(this::follow);
            // Another process may yet make the store.
            if (!rollups.isEmpty()) {
                scheduler.unschedule(LOADING);
            }
            return RETRY.multipliedBy(5);
        });
    }

    void follow(Rollup rollup) {
        rollup.options()
                .refreshEvery()
                .ifPresentOrElse(
                        every -> scheduler.schedule(
                                job(rollup),
                                Collections.min(List.of(every, RETRY)),
                                scope -> step(rollup, every, scope)),
                        () -> scheduler.unschedule(job(rollup)));
    }

    void cancel(Rollup rollup) {
        scheduler.cancel(job(rollup));
    }

    private Duration step(Rollup earlier, Duration every, QueryScope scope) {
        Rollup rollup = registry.current(earlier.definition());
        if (!rollup.contents().youngerThan(every)) {
            registry.withAllBelow(rollup).forEach(each -> refresher.refresh(each, false, scope));
            return every;
        }
        return Duration.between(
                Instant.now(), Ticks.instant(rollup.contents().refreshed()).plus(every));
    }

    private static String job(Rollup rollup) {
        return "The refresh of rollup " + rollup.name();
    }
}
