package dev.mullion.server.observe;

import dev.mullion.engine.admin.control.QueryRecord;
import dev.mullion.engine.admin.control.QueryRegistry;
import dev.mullion.engine.error.ErrorCode;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** What the statements that read each source have come to since the server started. Thread-safe. */
public final class Tallies {
    /** The sums for one source. */
    public record Tally(long queries, long failed, Duration time) {
        private Tally plus(Tally other) {
            return new Tally(queries + other.queries, failed + other.failed, time.plus(other.time));
        }
    }

    private static final Set<ErrorCode> OF_A_SOURCE = EnumSet.of(
            ErrorCode.SOURCE_UNREACHABLE, ErrorCode.SOURCE_FAILED, ErrorCode.MALFORMED_INPUT, ErrorCode.MISFIT);
    private static final Tally NONE = new Tally(0, 0, Duration.ZERO);

    private final Map<String, Tally> bySource = new ConcurrentHashMap<>();

    public Tallies(QueryRegistry queries) {
        queries.listen(query -> {
            Optional<String> blamed = blamed(query);
            Stream.concat(query.sources().stream(), blamed.stream())
                    .distinct()
                    .forEach(source -> bySource.merge(
                            source,
                            new Tally(1, blamed.equals(Optional.of(source)) ? 1 : 0, query.elapsed()),
                            Tally::plus));
        });
    }

    /** The source whose own failure ended the statement. A mistake in a statement is no source's. */
    private static Optional<String> blamed(QueryRecord query) {
        List<String> read = query.sources();
        return query.error()
                .filter(error -> OF_A_SOURCE.contains(error.code()))
                .flatMap(error ->
                        error.source().or(() -> read.size() == 1 ? Optional.of(read.get(0)) : Optional.empty()));
    }

    public Tally of(String source) {
        return bySource.getOrDefault(source, NONE);
    }
}
