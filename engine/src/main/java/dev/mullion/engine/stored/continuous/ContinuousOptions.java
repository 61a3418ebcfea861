package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.language.function.Durations;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The options of a continuous query.
 *
 * @param maxWait how long one open transaction may hold windows
 * @param lookback how far behind the watermark late rows are looked for at every poll
 * @param maxFuture how far ahead of the clock a row may be and still close windows
 * @param stepRows about how many rows of each input one step reads
 */
record ContinuousOptions(
        Duration poll,
        Duration lateness,
        Optional<Duration> idle,
        Duration maxWait,
        OnLate onLate,
        Duration lookback,
        Duration maxFuture,
        long stepRows) {
    private static final List<String> KEYS =
            List.of("poll", "lateness", "idle", "max_wait", "on_late", "lookback", "max_future", "step_rows");
    private static final Duration LEAST_POLL = Duration.ofMillis(10);

    /** What is done about rows that come after their window was written. */
    enum OnLate {
        /** Recomputes where that is possible and loses nothing, and else stops with an error. */
        AUTO,
        RECOMPUTE,
        COUNT
    }

    /** Fails on a bad value. Some defaults depend on the length of a window. */
    static ContinuousOptions of(Map<String, String> options, Duration window) {

        Function<String, Optional<Duration>> length =
                key -> Optional.ofNullable(options.get(key)).map(text -> Durations.parse(key, text));
        Duration poll = length.apply("poll").orElse(Duration.ofSeconds(1));
        if (poll.compareTo(LEAST_POLL) < 0) {
            throw ErrorCode.INVALID_SETTING.error("poll is at least 10 milliseconds");
        }
        String onLate = options.getOrDefault("on_late", "auto").toLowerCase(Locale.ROOT);
        if (!Set.of("auto", "count", "recompute").contains(onLate)) {
            throw ErrorCode.INVALID_SETTING.error("on_late is 'auto', 'count' or 'recompute'");
        }
        String stepRows = options.getOrDefault("step_rows", "1000000");
        if (!stepRows.matches("[1-9][0-9]{0,11}")) {
            throw ErrorCode.INVALID_SETTING.error("step_rows is a whole number of 1 to 12 digits");
        }
        Duration lateness = length.apply("lateness").orElse(Duration.ofSeconds(5));
        return new ContinuousOptions(
                poll,
                lateness,
                length.apply("idle"),
                length.apply("max_wait").orElse(Duration.ofMinutes(1)),
                OnLate.valueOf(onLate.toUpperCase(Locale.ROOT)),
                length.apply("lookback").orElse(Collections.max(List.of(Duration.ofHours(1), window.multipliedBy(2)))),
                length.apply("max_future").orElse(window.plus(lateness)),
                Long.parseLong(stepRows));
    }

    static void check(String key) {
        if (!KEYS.contains(key)) {
            throw ErrorCode.INVALID_SETTING.error(
                    "unknown option " + key + Suggestions.didYouMeanOrList(key, KEYS, "options"));
        }
    }
}
