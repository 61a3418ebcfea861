package dev.mullion.engine.admin.dictionary;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Longs;
import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.Daemons;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Source;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Lists each source in the background and for all users at once, so that a slow one holds up only those who ask about it. Thread-safe. */
final class Listings implements AutoCloseable {
    private static final Duration LEAST_TRUST = Duration.ofSeconds(2);

    /** A listing is trusted for this many times as long as it took, which bounds the load on a large source. */
    private static final int TRUST_FACTOR = 10;

    private static final Duration MOST_TRUST = Duration.ofMinutes(1);
    private static final Duration OLDEST = Duration.ofMinutes(10);
    private static final Duration FIRST_WAIT = Duration.ofSeconds(3);
    private static final Duration LATER_WAIT = Duration.ofMillis(500);

    private final ExecutorService threads = Daemons.pool("listing");
    private final Cache<Source, Attempt> attempts = Caffeine.newBuilder()
            .weakKeys()
            .expireAfterAccess(OLDEST)
            .executor(Runnable::run)
            .build();

    /** One reading of a source, and what the one before it found. */
    static final class Attempt {
        private final long began = System.nanoTime();
        private final long version;
        private final Duration patience;
        private final Optional<Listing> earlier;
        private final QueryScope scope = new QueryScope();
        private final CompletableFuture<Listing> result = new CompletableFuture<>();
        private volatile long trustedUntil;

        private Attempt(long version, @Nullable Attempt before) {
            this.version = version;
            this.patience = before == null ? FIRST_WAIT : LATER_WAIT;
            this.earlier = before == null || before.version != version || before.result.isCompletedExceptionally()
                    ? Optional.empty()
                    : Optional.ofNullable(before.result.getNow(null));
        }

        /**
         * The listing, or an earlier one if the source is slow.
         *
         * @param insist whether to wait as long as it takes
         */
        Listing await(String source, boolean insist, QueryScope waiter) {
            CompletableFuture<Listing> own = result.copy();
            QueryScope.Registration waking =
                    waiter.onCancel(() -> waiter.reason().ifPresent(own::completeExceptionally));
            try (waking) {
                return insist && earlier.isEmpty()
                        ? own.get()
                        : own.get(began + patience.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException slow) {
                return earlier.orElseThrow(
                        () -> ErrorCode.SOURCE_UNREACHABLE.error(source + " has not listed its tables yet"));
            } catch (ExecutionException failed) {
                throw MullionException.of(Objects.requireNonNullElse(failed.getCause(), failed));
            } catch (InterruptedException interrupted) {
                throw MullionException.interrupted();
            }
        }

        private void read(Source source, Catalog catalog) {
            try {
                Listing listing = Listing.read(
                        source,
                        catalog.as(User.OPERATOR).within(scope).asOf(began).schema(source.name()),
                        scope);
                trust();
                result.complete(listing);
            } catch (RuntimeException | Error failure) {
                trust();
                result.completeExceptionally(failure);
            }
        }

        private void trust() {
            long now = System.nanoTime();
            trustedUntil = now
                    + Longs.constrainToRange(TRUST_FACTOR * (now - began), LEAST_TRUST.toNanos(), MOST_TRUST.toNanos());
        }
    }

    /** The attempt to list a configured source that is still trusted or under way, or else a new one. */
    Attempt of(Source source, Catalog catalog) {
        return attempts.asMap().compute(source, (_source, last) -> {
            if (last != null
                    && (!last.result.isDone()
                            || (last.version == catalog.version() && System.nanoTime() - last.trustedUntil < 0))) {
                return last;
            }
            Attempt next = new Attempt(catalog.version(), last);
            threads.execute(() -> next.read(source, catalog));
            return next;
        });
    }

    @Override
    public void close() {
        attempts.asMap().values().forEach(attempt -> attempt.scope.cancel());
        threads.shutdown();
    }
}
