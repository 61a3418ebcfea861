package dev.mullion.server.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import java.time.Duration;

/** Counts failures. After a few, each brings a pause that is twice the last. Not thread-safe. */
final class Throttle<K> {
    private static final Duration MEMORY = Duration.ofMinutes(15);
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final int MOST_DOUBLINGS = 6;

    private record Failures(int count, long lastNanos) {}

    private final int free;
    private final Ticker clock;
    private final Cache<K, Failures> failures;

    Throttle(int free, Ticker clock) {
        this.free = free;
        this.clock = clock;
        this.failures = Caffeine.newBuilder()
                .ticker(clock)
                .executor(Runnable::run)
                .expireAfterWrite(MEMORY)
                .maximumSize(100_000)
                .build();
    }

    void fail(K key) {
        Failures before = failures.getIfPresent(key);
        failures.put(key, new Failures(before == null ? 1 : before.count() + 1, clock.read()));
    }

    /** What is left of the key's pause; zero if it may try now. */
    Duration pause(K key) {
        Failures known = failures.getIfPresent(key);
        if (known == null || known.count() < free) {
            return Duration.ZERO;
        }
        Duration left = FIRST_PAUSE
                .multipliedBy(1L << Math.min(known.count() - free, MOST_DOUBLINGS))
                .minusNanos(clock.read() - known.lastNanos());
        return left.isNegative() ? Duration.ZERO : left;
    }
}
