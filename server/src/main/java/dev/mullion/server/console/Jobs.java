package dev.mullion.server.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.mullion.engine.access.User;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.Daemons;
import dev.mullion.engine.scope.QueryScope;
import java.time.Duration;
import java.util.List;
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
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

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

    /** The work of a job. It may hand on what it has so far, which is then not changed any more. */
    interface Task {
        ObjectNode run(QueryScope scope, Consumer<ObjectNode> sofar);
    }

    private record Job(
            String owner,
            QueryScope scope,
            CompletableFuture<ObjectNode> answer,
            AtomicReference<ObjectNode> sofar,
            AtomicLong askedNanos) {}

    /** {@code patience} is how long a job lasts with nobody asking for it. */
    Jobs(Duration patience) {
        this.patience = patience;
    }

    synchronized ObjectNode start(User user, Task work) {
        List<String> own = List.copyOf(
                Maps.filterValues(jobs, job -> job.owner().equals(user.name())).keySet());
        if (own.size() >= PER_USER && own.stream().noneMatch(this::dropIfEnded)) {
            throw ErrorCode.BUSY.error("you already have " + PER_USER + " things running in the console");
        }
        String id = UUID.randomUUID().toString();
        QueryScope scope = new QueryScope();
        AtomicReference<ObjectNode> sofar = new AtomicReference<>(JsonAnswers.object());
        jobs.put(
                id,
                new Job(
                        user.name(),
                        scope,
                        CompletableFuture.supplyAsync(() -> work.run(scope, sofar::set), workers),
                        sofar,
                        new AtomicLong(System.nanoTime())));
        expireLater(id, patience);
        return JsonAnswers.object().put("job", id);
    }

    /** The answer, which stays until it is forgotten, as a reply may be lost; or after a moment, what there is so far. */
    ObjectNode await(User user, String id) {
        Job job = find(user, id);
        job.askedNanos().set(System.nanoTime());
        try {
            return job.answer().get(WAIT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException running) {
            return JsonAnswers.object()
                    .put("pending", true)
                    .set("sofar", job.sofar().get());
        } catch (ExecutionException failed) {
            throw MullionException.of(Objects.requireNonNullElse(failed.getCause(), failed));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw ErrorCode.CANCELLED.error("the server is stopping");
        }
    }

    void forget(User user, String id) {
        stop(user, id);
        jobs.remove(id);
    }

    private boolean dropIfEnded(String id) {
        Job job = jobs.get(id);
        if (job != null && job.answer().isDone()) {
            jobs.remove(id);
            job.scope().cancel();
        }
        return !jobs.containsKey(id);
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
