package dev.mullion.server.observe;

import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.Daemons;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.plan.Each;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Whether each source answers. Sources are asked side by side, only when someone wants to know, and one question at a
 * time however many do. Thread-safe.
 */
public final class Health implements AutoCloseable {
    private static final Duration FRESH = Duration.ofSeconds(5);
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    /** A question may hang on a dead connection long after its source is back. */
    private static final Duration HOPELESS = Duration.ofMinutes(2);

    /** What a check found. */
    public enum Status {
        UP,
        DOWN,
        /** It has neither answered nor failed yet. */
        SILENT,
        /** It has nothing harmless to be asked. */
        UNCHECKED;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        public boolean isTrouble() {
            return this == DOWN || this == SILENT;
        }
    }

    /** One source's state; {@code took} is how long its answer or its silence lasted. */
    public record Report(
            String source,
            Status status,
            Optional<SourceDescription> description,
            Duration took,
            Optional<String> error) {}

    private record Check(Source source, long startedNanos, CompletableFuture<Report> report) {
        Duration age() {
            return Duration.ofNanos(System.nanoTime() - startedNanos);
        }

        boolean isStale() {
            return age().compareTo(report.isDone() ? FRESH.plus(report.join().took()) : HOPELESS) > 0;
        }
    }

    private final Engine engine;
    private final Map<String, Check> checks = new ConcurrentHashMap<>();
    private final ExecutorService workers = Daemons.pool("health");

    public Health(Engine engine) {
        this.engine = engine;
    }

    /** A report on each source that the user has a grant for, within a few seconds whatever the sources do. */
    public List<Report> of(User user) {
        Catalog all = engine.catalog();
        checks.values().removeIf(check -> !all.sources().contains(check.source()));
        List<Check> started = Each.map(all.as(user).configured(), seen -> check(all.source(seen.name())));
        return Each.map(started, Health::await);
    }

    @Override
    public void close() {
        workers.shutdownNow();
    }

    private Check check(Source source) {
        return checks.compute(
                source.name(),
                (name, last) -> last != null && !last.isStale()
                        ? last
                        : new Check(
                                source, System.nanoTime(), CompletableFuture.supplyAsync(() -> ask(source), workers)));
    }

    private static Report await(Check check) {
        try {
            return check.report().get(Math.max(0, PATIENCE.minus(check.age()).toMillis()), TimeUnit.MILLISECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw ErrorCode.CANCELLED.error("the server is stopping");
        } catch (ExecutionException failure) {
            throw MullionException.of(failure);
        } catch (TimeoutException silent) {
            return new Report(check.source().name(), Status.SILENT, Optional.empty(), check.age(), Optional.empty());
        }
    }

    private static Report ask(Source source) {
        long start = System.nanoTime();
        try {
            SourceDescription description = source.describe();
            // The first connection loads a driver, which says nothing of the source's speed.
            long connected = System.nanoTime();
            Status status = source.ping() ? Status.UP : Status.UNCHECKED;
            return new Report(
                    source.name(),
                    status,
                    Optional.of(description),
                    Duration.ofNanos(System.nanoTime() - connected),
                    Optional.empty());
        } catch (RuntimeException | LinkageError failure) {
            return new Report(
                    source.name(),
                    Status.DOWN,
                    Optional.empty(),
                    Duration.ofNanos(System.nanoTime() - start),
                    Optional.of(MullionException.of(failure).detail()));
        }
    }
}
