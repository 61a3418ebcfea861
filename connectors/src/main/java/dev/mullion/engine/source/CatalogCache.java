package dev.mullion.engine.source;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.mullion.engine.scope.Planning;
import dev.mullion.plan.SourceTable;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A server's schemas and tables, remembered for a few seconds. Thread-safe. */
public final class CatalogCache {
    private static final Duration LIFETIME = Duration.ofSeconds(10);

    private final Cache<String, List<String>> schemas = briefCache();
    private final Cache<String, List<String>> tableNames = briefCache();
    private final Cache<String, Set<String>> viewNames = briefCache();
    private final Cache<List<String>, SourceTable> tables = briefCache();

    public List<String> schemas(Supplier<List<String>> load) {
        return cached(schemas, "", load);
    }

    public List<String> tables(String schema, Supplier<List<String>> load) {
        return cached(tableNames, schema, load);
    }

    public Set<String> views(String schema, Supplier<Set<String>> load) {
        return cached(viewNames, schema, load);
    }

    public SourceTable table(String schema, String name, Supplier<SourceTable> load) {
        List<String> key = List.of(schema, name);
        if (tables.getIfPresent(key) != null) {
            Planning.usedRemembered(() -> tables.invalidate(key));
        }
        return cached(tables, key, load);
    }

    public void clear() {
        schemas.invalidateAll();
        tableNames.invalidateAll();
        viewNames.invalidateAll();
        tables.invalidateAll();
    }

    /** Loads outside the cache's locks, so that a slow table holds up no other. */
    private static <K, V> V cached(Cache<K, V> cache, K key, Supplier<V> load) {
        V value = cache.getIfPresent(key);
        if (value == null) {
            value = load.get();
            cache.put(key, value);
        }
        return value;
    }

    private static <K, V> Cache<K, V> briefCache() {
        return Caffeine.newBuilder()
                .expireAfterWrite(LIFETIME)
                .maximumSize(10_000)
                .build();
    }
}
