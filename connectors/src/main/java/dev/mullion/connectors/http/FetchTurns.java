package dev.mullion.connectors.http;

import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.scope.Tenant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Bounds how many statements fetch one source's pages at a time. Where there are several users, each has half. Thread-safe. */
final class FetchTurns {
    private static final long CHECK_MILLIS = 100;

    private final int size;
    private final Semaphore all;
    private final Map<String, Semaphore> byUser = new ConcurrentHashMap<>();

    FetchTurns(int size) {
        this.size = size;
        this.all = new Semaphore(size, true);
    }

    <T> T inTurn(QueryScope scope, Supplier<T> fetch) {
        Tenant tenant = scope.progress().holding().tenant();
        Supplier<T> admitted = () -> holding(all, scope, fetch);
        return tenant.others() == 0
                ? admitted.get()
                : holding(
                        byUser.computeIfAbsent(tenant.name(), _name -> new Semaphore((size + 1) / 2, true)),
                        scope,
                        admitted);
    }

    private static <T> T holding(Semaphore turns, QueryScope scope, Supplier<T> work) {
        try {
            while (!turns.tryAcquire(CHECK_MILLIS, TimeUnit.MILLISECONDS)) {
                scope.progress().queued(true);
                scope.check();
            }
        } catch (InterruptedException interrupted) {
            throw MullionException.interrupted();
        } finally {
            scope.progress().queued(false);
        }
        try {
            return work.get();
        } finally {
            turns.release();
        }
    }
}
