package dev.mullion.engine.scope;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The planning that a thread is doing. A source's catalog is asked through calls that take no scope, from deep inside
 * the binder and the placer; this is how such a call learns that it should stop.
 */
public final class Planning {
    private static final ThreadLocal<@Nullable Planning> CURRENT = new ThreadLocal<>();

    private final QueryScope scope;
    private final List<Runnable> remembered;

    private Planning(QueryScope scope, List<Runnable> remembered) {
        this.scope = scope;
        this.remembered = remembered;
    }

    /** Does the work as the planning of that scope's statement. */
    public static <T> T within(QueryScope scope, Supplier<T> work) {
        Planning outer = CURRENT.get();
        CURRENT.set(new Planning(scope, outer == null ? new ArrayList<>() : outer.remembered));
        try {
            return work.get();
        } finally {
            CURRENT.set(outer);
        }
    }

    /** The scope of what this thread is planning, if anything. */
    public static Optional<QueryScope> scope() {
        return Optional.ofNullable(CURRENT.get()).map(planning -> planning.scope);
    }

    /** Notes that a table's columns came from a cache, and how to drop them from it. */
    public static void usedRemembered(Runnable forget) {
        Planning planning = CURRENT.get();
        if (planning != null) {
            planning.remembered.add(forget);
        }
    }

    /** Drops the cached tables that this planning has used, and tells whether there were any. */
    public static boolean forgetRemembered() {
        Planning planning = CURRENT.get();
        if (planning == null || planning.remembered.isEmpty()) {
            return false;
        }
        planning.remembered.forEach(Runnable::run);
        planning.remembered.clear();
        return true;
    }
}
