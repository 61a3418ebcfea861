package dev.mullion.engine.session;

import dev.mullion.engine.admin.control.QueryRecord;
import dev.mullion.engine.admin.control.QueryRegistry;
import dev.mullion.engine.run.QueryRunner;
import dev.mullion.engine.source.SourceConvention;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Closes the sources that a reload has replaced, each once the queries that had found it are done. Thread-safe. */
final class RetiredSources implements AutoCloseable {
    private static final Executor LATER = CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS);

    private final Map<SourceConvention, Runnable> retired = new ConcurrentHashMap<>();
    private final QueryRegistry queries;
    private final QueryRunner runner;

    RetiredSources(QueryRegistry queries, QueryRunner runner) {
        this.queries = queries;
        this.runner = runner;
    }

    void add(SourceConvention source, Runnable close) {
        retired.put(source, close);
        watch(source, Instant.now(), false);
    }

    /** It must be unused at two looks in a row, since a query is unseen between its planning and its first read. */
    private void watch(SourceConvention source, Instant since, boolean wasUnused) {
        LATER.execute(() -> {
            boolean unused = !runner.reads(source)
                    && queries.running().stream()
                            .noneMatch(query -> query.state() == QueryRecord.State.PLANNING
                                    && !query.started().isAfter(since));
            if (unused && wasUnused) {
                release(source);
            } else if (retired.containsKey(source)) {
                watch(source, since, unused);
            }
        });
    }

    private void release(SourceConvention source) {
        Optional.ofNullable(retired.remove(source)).ifPresent(Runnable::run);
    }

    @Override
    public void close() {
        retired.keySet().forEach(this::release);
    }
}
