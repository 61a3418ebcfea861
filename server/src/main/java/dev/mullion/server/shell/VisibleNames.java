package dev.mullion.server.shell;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Each;
import dev.mullion.server.output.Destination;
import dev.mullion.server.output.Heading;
import dev.mullion.server.output.Printer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The names that the session can see, asked for with ordinary statements, so that grants hold. A slow source delays a
 * key by a moment at most, and its answer is there for the next.
 */
final class VisibleNames {
    private static final Logger LOG = LoggerFactory.getLogger(VisibleNames.class);

    private final Backend backend;
    private final Executor workers;
    private final Duration patience;
    private final Cache<String, CompletableFuture<Answer>> answers = Caffeine.newBuilder()
            .maximumSize(500)
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();
    private final Set<QueryScope> asking = ConcurrentHashMap.newKeySet();

    /** A result, kept whole. */
    private static final class Answer implements Destination, Printer {
        private List<String> labels = List.of();
        private final List<List<@Nullable String>> rows = new ArrayList<>();

        List<String> column(String label) {
            int index = labels.indexOf(label);
            List<String> values = new ArrayList<>();
            for (List<@Nullable String> row : rows) {
                String value = index < 0 ? null : row.get(index);
                values.add(value == null ? "" : value);
            }
            return values;
        }

        @Override
        public Printer next(List<Heading> headings, boolean plan) {
            labels = Each.map(headings, Heading::label);
            return this;
        }

        @Override
        public void row(List<@Nullable String> values) {
            rows.add(values);
        }

        @Override
        public void end() {}

        @Override
        public void flush() {}

        @Override
        public void warn(String warning) {}
    }

    VisibleNames(Backend backend, Executor workers, Duration patience) {
        this.patience = patience;
        this.backend = backend;
        this.workers = workers;
    }

    List<String> sources() {
        return ask("SHOW SOURCES").column("source");
    }

    /** The schemas and tables that can follow the dot after a source or schema, as it was typed. */
    List<String> under(String path, boolean isSource) {
        Answer tables = ask("SHOW TABLES FROM " + path);
        List<String> schemas = tables.column("schema").stream().distinct().toList();
        return isSource && schemas.size() > 1 ? Each.concat(schemas, tables.column("table")) : tables.column("table");
    }

    List<String> columns(String table) {
        return ask("SELECT * FROM " + table + " WHERE 1 = 0").labels;
    }

    /** Makes way for a statement of the user's, which may also change the names. */
    void forget() {
        asking.forEach(QueryScope::cancel);
        answers.invalidateAll();
    }

    private Answer ask(String statement) {
        try {
            return answers.get(statement, this::start).get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException unanswered) {
            LOG.debug("No names to complete with", unanswered);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        return new Answer();
    }

    private CompletableFuture<Answer> start(String statement) {
        QueryScope scope = new QueryScope();
        asking.add(scope);
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        Answer answer = new Answer();
                        backend.run(Script.parse(statement).get(0), answer, scope);
                        return answer;
                    } catch (IOException failure) {
                        throw new UncheckedIOException(failure);
                    } finally {
                        asking.remove(scope);
                    }
                },
                workers);
    }
}
