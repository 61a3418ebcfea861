package dev.mullion.engine.admin.control;

import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A statement as it stood at one moment.
 *
 * @param text as the client sent it, cut short if it is very long; never with its parameters' values
 * @param rows how many it has given, or saved
 * @param reads the tables and columns that its plan reads, which a published view's reader may have no grant for
 * @param error why it failed or was cancelled
 */
public record QueryRecord(
        String id,
        String user,
        String text,
        State state,
        Instant started,
        Duration elapsed,
        long rows,
        List<Progress.Read> reads,
        Optional<MullionException> error) {
    public List<String> sources() {
        return reads.stream().map(Progress.Read::source).distinct().sorted().toList();
    }

    public enum State {
        PLANNING,
        QUEUED,
        RUNNING,
        FINISHED,
        FAILED,
        CANCELLED;

        public boolean ended() {
            return compareTo(FINISHED) >= 0;
        }

        /** As {@code system.queries} shows it. */
        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
