package dev.mullion.server.observe;

import dev.mullion.engine.admin.control.QueryRecord;
import dev.mullion.engine.admin.control.QueryRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What the statements that read each source have come to since the server started. Thread-safe. */
public final class Tallies {
    /** The sums for one source. */
    public record Tally(long queries, long failed, Duration time) {
        private Tally plus(Tally other) {
            return new Tally(queries + other.queries, failed + other.failed, time.plus(other.time));
        }
    }

    private static final Tally NONE = new Tally(0, 0, Duration.ZERO);

    private final Map<String, Tally> bySource = new ConcurrentHashMap<>();

    public Tallies(QueryRegistry queries) {
        queries.listen(query -> {
            Tally one = new Tally(1, query.state() == QueryRecord.State.FAILED ? 1 : 0, query.elapsed());
            query.sources().forEach(source -> bySource.merge(source, one, Tally::plus));
        });
    }

    public Tally of(String source) {
        return bySource.getOrDefault(source, NONE);
    }
}
