package dev.mullion.engine.session;

import dev.mullion.engine.access.User;
import dev.mullion.engine.plan.cache.PlanCache;
import dev.mullion.engine.scope.Tenant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Keeps each user's account of memory, across their connections and through reloads. Thread-safe. */
public final class Tenants {
    /** What a character of a statement takes once it is parsed, bound and planned. */
    private static final int PLANNED_BYTES = 64;

    private static final long USUAL_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private final Map<String, AtomicLong> held = new ConcurrentHashMap<>();
    private final AtomicLong heldByAll = new AtomicLong();

    Tenant of(User user, int others) {
        return new Tenant(
                user.name(),
                user.admin(),
                user.allowance().queries().orElse(Integer.MAX_VALUE),
                user.allowance().bytes().orElse(user.admin() ? Tenant.CROWDED_BYTES : USUAL_BYTES),
                others,
                held.computeIfAbsent(user.name(), _name -> new AtomicLong()),
                heldByAll);
    }

    /** About what a statement takes while it is only kept. */
    public static long keptBytes(String text, List<@Nullable Object> parameters) {
        return 2L * text.length()
                + parameters.stream()
                        .mapToLong(value -> 32 + 2L * PlanCache.length(value))
                        .sum();
    }

    static long plannedBytes(String text) {
        return (long) PLANNED_BYTES * text.length();
    }
}
