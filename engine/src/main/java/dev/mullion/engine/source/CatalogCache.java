package dev.mullion.engine.source;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.ImmutableSet;
import dev.mullion.plan.SourceTable;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A server's schemas and tables, trusted for a few seconds. Thread-safe. */
public final class CatalogCache {
    private static final long TRUSTED_NANOS = Duration.ofSeconds(10).toNanos();

    /** For so long after a table was described, a quicker look may confirm it. */
    private static final long DESCRIBED_NANOS = Duration.ofMinutes(5).toNanos();

    private final Cache<List<String>, Learnt<Set<String>>> names = newCache();
    private final Cache<List<String>, Learnt<SourceTable>> tables = newCache();

    private final Cache<List<String>, Long> described = newCache();

    private record Learnt<T>(T value, long nanos) {
        boolean serves(Inquiry inquiry) {
            return System.nanoTime() - nanos < TRUSTED_NANOS
                    && nanos - inquiry.notBefore().orElse(nanos) >= 0;
        }
    }

    /** The names that a question gives, such as that of a schema's views. */
    public Set<String> names(List<String> question, Inquiry inquiry, Supplier<Collection<String>> ask) {
        return cached(names, question, inquiry, _known -> ImmutableSet.copyOf(ask.get()));
    }

    /** A table that is found unchanged stays the very same object, so the plans made for it stay too. */
    public SourceTable table(String schema, String name, Inquiry inquiry, Supplier<SourceTable> describe) {
        return table(schema, name, inquiry, describe, _known -> false);
    }

    /** The same, with a test that tells sooner than describing it that a table is as it was. */
    public SourceTable table(
            String schema,
            String name,
            Inquiry inquiry,
            Supplier<SourceTable> describe,
            Predicate<SourceTable> isUnchanged) {
        List<String> key = List.of(schema, name);
        return cached(tables, key, inquiry, known -> {
            Long since = described.getIfPresent(key);
            if (known.isPresent()
                    && since != null
                    && System.nanoTime() - since < DESCRIBED_NANOS
                    && isUnchanged.test(known.get())) {
                return known.get();
            }
            SourceTable now = describe.get();
            described.put(key, System.nanoTime());
            return known.filter(table -> table.isConfirmedBy(now)).orElse(now);
        });
    }

    public void clear() {
        names.invalidateAll();
        tables.invalidateAll();
    }

    /** Loads outside the cache's locks, so that a slow table holds up no other. */
    private static <T> T cached(
            Cache<List<String>, Learnt<T>> cache, List<String> key, Inquiry inquiry, Function<Optional<T>, T> load) {
        Learnt<T> known = cache.getIfPresent(key);
        if (known != null && known.serves(inquiry)) {
            return known.value();
        }
        T value = load.apply(Optional.ofNullable(known).map(Learnt::value));
        cache.put(key, new Learnt<>(value, System.nanoTime()));
        return value;
    }

    private static <T> Cache<List<String>, T> newCache() {
        return Caffeine.newBuilder()
                .expireAfterAccess(Duration.ofMinutes(10))
                .maximumSize(10_000)
                .build();
    }
}
