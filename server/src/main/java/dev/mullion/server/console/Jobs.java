package dev.mullion.server.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mullion.engine.access.User;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.Daemons;
import dev.mullion.engine.scope.QueryScope;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * Work that outlasts a request. A page starts it and keeps asking for its answer, so no proxy times it out, and it is
 * cancelled once its page has gone. Thread-safe.
 */
final class Jobs implements AutoCloseable {
    private static final int PER_USER = 16;
    private static final long WAIT_MILLIS = 1_000;

    private final ExecutorService workers = Daemons.pool("console");

    private final Map<String, Job> jobs = new ConcurrentHashMap<>();
    private final Duration patience;

    private record Job(String owner, QueryScope scope, CompletableFuture<ObjectNode> answer, AtomicLong askedNanos) {}

    /** {@code patience} is how long a job lasts with nobody asking for it. */
    Jobs(Duration patience) {
        this.patience = patience;
    }

    synchronized ObjectNode start(User user, Function<QueryScope, ObjectNode> work) {
        if (jobs.values().stream()
                        .filter(job -> job.owner().equals(user.name()))
                        .count()
                >= PER_USER) {
            throw ErrorCode.BUSY.error("you already have " + PER_USER + " things running in the console");
        }
        String id = UUID.randomUUID().toString();
        QueryScope scope = new QueryScope();
        jobs.put(
                id,
                new Job(
                        user.name(),
                        scope,
                        CompletableFuture.supplyAsync(() -> work.apply(scope), workers),
                        new AtomicLong(System.nanoTime())));
        expireLater(id, patience);
        return JsonAnswers.object().put("job", id);
    }

    /** The answer, once; or after a moment, word that there is none yet. */
    ObjectNode await(User user, String id) {
        Job job = find(user, id);
        job.askedNanos().set(System.nanoTime());
        try {
            ObjectNode answer = job.answer().get(WAIT_MILLIS, TimeUnit.MILLISECONDS);
            jobs.remove(id);
            return answer;
        } catch (TimeoutException running) {
            return JsonAnswers.object().put("pending", true);
        } catch (ExecutionException failed) {
            jobs.remove(id);
            throw MullionException.of(Objects.requireNonNullElse(failed.getCause(), failed));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw ErrorCode.CANCELLED.error("the server is stopping");
        }
    }

    void stop(User user, String id) {
        find(user, id).scope().cancel();
    }

    @Override
    public void close() {
        jobs.values().forEach(job -> job.scope().cancel());
        workers.shutdown();
    }

    private Job find(User user, String id) {
        Job job = jobs.get(id);
        if (job == null || !job.owner().equals(user.name())) {
            throw ErrorCode.INVALID_ARGUMENT.error("the server no longer has that work; run it again");
        }
        return job;
    }

    private void expireLater(String id, Duration delay) {
        CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS, workers)
                .execute(() -> {
                    Job job = jobs.get(id);
                    if (job == null) {
                        return;
                    }
                    Duration left = patience.minusNanos(
                            System.nanoTime() - job.askedNanos().get());
                    if (!left.isNegative()) {
                        expireLater(id, left);
                        return;
                    }
                    jobs.remove(id);
                    job.scope().cancel(ErrorCode.CANCELLED.error("its console page was closed"));
                });
    }
}
