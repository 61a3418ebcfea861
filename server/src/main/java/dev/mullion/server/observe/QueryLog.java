package dev.mullion.server.observe;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mullion.engine.admin.control.QueryRecord;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.parse.ScriptOutline;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes a line of JSON for each statement that ends. A thread of its own does the writing, so a slow or full disk
 * delays no query; what it could not write is counted in the next line that it can. Thread-safe.
 */
public final class QueryLog implements Consumer<QueryRecord>, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(QueryLog.class);
    private static final int BACKLOG = 4_096;
    private static final long LAST_WAIT_MILLIS = 5_000;

    /** How much of a statement is written. */
    public enum Text {
        /** Without its comments and values. An error has only its code, since its message may quote a value. */
        MASKED,
        FULL,
        NONE
    }

    /**
     * The config's {@code query_log}.
     *
     * @param keep how many full files stay beside the current one
     */
    public record Options(Path path, Text text, Duration slowerThan, long maxBytes, int keep) {}

    private final Options options;
    private final LogFile file;
    /** An empty element ends the writer. */
    private final BlockingQueue<Optional<QueryRecord>> waiting = new ArrayBlockingQueue<>(BACKLOG);

    private final AtomicLong lost = new AtomicLong();
    private final Thread writer = new Thread(this::writeAll, "mullion-query-log");

    private QueryLog(Options options) {
        this.options = options;
        file = new LogFile(options.path(), options.maxBytes(), options.keep());
    }

    /** Fails at once if the file cannot be written. */
    public static QueryLog open(Options options) {
        QueryLog log = new QueryLog(options);
        try {
            log.file.append(new byte[0]);
        } catch (IOException failure) {
            throw ErrorCode.CONFIG.causedBy(
                    failure, "query_log: cannot write " + options.path() + "; check the path and its owner");
        }
        log.writer.setDaemon(true);
        log.writer.start();
        return log;
    }

    @Override
    public void accept(QueryRecord query) {
        boolean wanted = query.error().isPresent() || query.elapsed().compareTo(options.slowerThan()) >= 0;
        if (wanted && !waiting.offer(Optional.of(query))) {
            lost.incrementAndGet();
        }
    }

    /** Writes what is waiting. */
    @Override
    public void close() {
        try {
            if (waiting.offer(Optional.empty(), LAST_WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
                writer.join(LAST_WAIT_MILLIS);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void writeAll() {
        try (file) {
            for (Optional<QueryRecord> next = waiting.take(); next.isPresent(); next = waiting.take()) {
                write(next.get());
            }
        } catch (InterruptedException | IOException failure) {
            LOG.warn("The query log has stopped: {}", failure.toString());
        }
    }

    private void write(QueryRecord query) {
        long missed = lost.getAndSet(0);
        ObjectNode line = line(query);
        if (missed > 0) {
            line.put("lost_before", missed);
        }
        try {
            file.append((line + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException failure) {
            lost.addAndGet(missed + 1);
            if (missed == 0) {
                LOG.warn("The query log cannot be written, and is losing lines: {}", failure.toString());
            }
        }
    }

    private ObjectNode line(QueryRecord query) {
        ObjectNode line = JsonNodeFactory.instance
                .objectNode()
                .put("started", query.started().toString())
                .put("id", query.id())
                .put("user", query.user())
                .put("state", query.state().word())
                .put("millis", BigDecimal.valueOf(query.elapsed().toNanos() / 1000, 3))
                .put("rows", query.rows());
        query.sources().forEach(line.putArray("sources")::add);
        Map<String, Set<String>> columns = new TreeMap<>();
        query.reads()
                .forEach(read -> columns.computeIfAbsent(
                                String.join(".", read.source(), read.schema(), read.table()), _table -> new TreeSet<>())
                        .addAll(read.columns()));
        ObjectNode tables = line.putObject("tables");
        columns.forEach((table, names) -> names.forEach(tables.putArray(table)::add));
        query.error().ifPresent(error -> line.put("code", error.code().name()));
        return switch (options.text()) {
            // What does not parse may be anything, such as a password typed in the wrong window.
            case MASKED ->
                query.error().filter(error -> error.code() == ErrorCode.SYNTAX).isPresent()
                        ? line
                        : line.put("text", ScriptOutline.of(query.text()).masked());
            case FULL -> {
                query.error().ifPresent(error -> line.put("error", error.detail()));
                yield line.put("text", query.text());
            }
            case NONE -> line;
        };
    }
}
