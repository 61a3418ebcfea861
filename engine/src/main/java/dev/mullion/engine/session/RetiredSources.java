package dev.mullion.engine.session;

import dev.mullion.engine.admin.control.QueryRecord;
import dev.mullion.engine.admin.control.QueryRegistry;
import dev.mullion.engine.run.QueryRunner;
import dev.mullion.engine.source.Source;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Closes the sources that a reload has replaced, each once the queries that had found it are done. Thread-safe. */
final class RetiredSources implements AutoCloseable {
    private static final Executor LATER = CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS);

    private final Set<Source> retired = ConcurrentHashMap.newKeySet();
    private final QueryRegistry queries;
    private final QueryRunner runner;

    RetiredSources(QueryRegistry queries, QueryRunner runner) {
        this.queries = queries;
        this.runner = runner;
    }

    void add(Source source) {
        retired.add(source);
        watch(source, Instant.now(), false);
    }

    /** It must be unused at two looks in a row, since a query is unseen between its planning and its first read. */
    private void watch(Source source, Instant since, boolean wasUnused) {
        LATER.execute(() -> {
            boolean unused = !runner.reads(source)
                    && queries.running().stream()
                            .noneMatch(query -> query.state() == QueryRecord.State.PLANNING
                                    && !query.started().isAfter(since));
            if (unused && wasUnused) {
                release(source);
            } else if (retired.contains(source)) {
                watch(source, since, unused);
            }
        });
    }

    private void release(Source source) {
        if (retired.remove(source)) {
            source.close();
        }
    }

    @Override
    public void close() {
        retired.forEach(this::release);
    }
}
