package dev.mullion.engine.stored.rollup.state;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.language.function.Durations;
import dev.mullion.engine.language.parse.CommandOption;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What WITH and ALTER ROLLUP ... SET have said, as it was written. */
public record RollupOptions(Map<String, String> values) {
    public static final RollupOptions NONE = new RollupOptions(Map.of());

    private static final String DETECT = "detect";
    private static final String OFF = "none";
    private static final String AUTO = "auto";
    private static final String COLUMN = "column:";
    private static final Duration QUICKEST = Duration.ofMillis(10);
    private static final List<String> KEYS =
            List.of("refresh_every", "refresh_lag", "lookback", "freeze_after", DETECT, "horizon", "overlap");

    /** How changes to old buckets are found. */
    public enum Detect {
        AUTO,
        NONE,
        TRIGGERS,
        COLUMN,
        CHECKSUM
    }

    public RollupOptions {
        values = Collections.unmodifiableSortedMap(new TreeMap<>(values));
    }

    /** These with some changed; {@code none} takes an option away, and for {@code detect} so does {@code auto}. */
    public RollupOptions with(List<CommandOption> changes) {
        Map<String, String> changed = new HashMap<>(values);
        for (CommandOption change : changes) {
            try {
                check(change.key(), change.value());
            } catch (MullionException invalid) {
                throw invalid.at(change.position());
            }
            changed.compute(
                    change.key(),
                    (key, old) ->
                            change.value().equalsIgnoreCase(key.equals(DETECT) ? AUTO : OFF) ? null : change.value());
        }
        return new RollupOptions(changed);
    }

    public RollupOptions withTriggers(boolean on) {
        return on || detect() == Detect.TRIGGERS
                ? with(List.of(new CommandOption(DETECT, on ? "triggers" : AUTO, new Position(1, 1))))
                : this;
    }

    public Optional<Duration> refreshEvery() {
        return length("refresh_every");
    }

    public Duration refreshLag() {
        return length("refresh_lag").orElse(Duration.ZERO);
    }

    public Duration lookback() {
        return length("lookback").orElse(Duration.ZERO);
    }

    public Optional<Duration> freezeAfter() {
        return length("freeze_after");
    }

    /** How far behind the watermark checksums are compared. */
    public Duration horizon() {
        return length("horizon").orElse(Duration.ofDays(30));
    }

    /** How long after its modification time a row may still be committed. */
    public Duration overlap() {
        return length("overlap").orElse(Duration.ofMinutes(5));
    }

    public Detect detect() {
        return Detect.valueOf(detection().replaceFirst("(?s):.*", "").toUpperCase(Locale.ROOT));
    }

    /** The option {@code detect} as it was written. */
    public String detection() {
        return values.getOrDefault(DETECT, AUTO);
    }

    /** The modification time's name, when {@link #detect} is COLUMN. */
    public Name column() {
        return new Name(detection().substring(COLUMN.length()).strip(), false);
    }

    @Override
    public String toString() {
        return Each.text(values.entrySet(), option -> option.getKey() + " = '" + option.getValue() + "'");
    }

    private Optional<Duration> length(String key) {
        return Optional.ofNullable(values.get(key)).map(text -> Durations.parse(key, text));
    }

    private static void check(String key, String value) {
        if (!KEYS.contains(key)) {
            throw ErrorCode.INVALID_SETTING.error(
                    "unknown option " + key + Suggestions.didYouMeanOrList(key, KEYS, "options"));
        }
        if (value.equalsIgnoreCase(OFF)) {
            return;
        }
        if (key.equals(DETECT)) {
            if (!value.matches("(?i)auto|triggers|checksum|column:.{1,200}")) {
                throw ErrorCode.INVALID_SETTING.error(
                        "detect is 'auto', 'triggers', 'column:NAME', 'checksum' or 'none'");
            }
        } else if (Durations.parse(key, value).compareTo(QUICKEST) < 0 && key.equals("refresh_every")) {
            throw ErrorCode.INVALID_SETTING.error("refresh_every is at least '10 ms', or 'none'");
        }
    }
}
