package dev.mullion.connectors.config;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One mapping of a config, read key by key. It remembers which keys were asked for, so that any other can be reported
 * as unknown. Errors name the key and its line, and never repeat a value that may be a secret.
 */
public final class OptionMap {
    /** A value, which is text, a list of values, an {@link OptionMap} or an {@link Argument}, and where its key stands. */
    public record Entry(Object value, @Nullable Position position) {}

    /**
     * A value from a command line. Only its key tells whether {@code [a]} is a password or a list.
     *
     * @param structure the list or mapping that the text spells, or else the text
     */
    public record Argument(String text, Supplier<Object> structure) {}

    private final Map<String, Entry> entries;
    private final Set<String> asked = new LinkedHashSet<>();

    public OptionMap(Map<String, Entry> entries) {
        this.entries = new LinkedHashMap<>(entries);
    }

    /** Options from plain maps, lists and scalars, with no positions. */
    public static OptionMap of(Map<?, ?> values) {
        Map<String, Entry> entries = new LinkedHashMap<>();
        values.forEach((key, value) -> entries.put(key.toString(), new Entry(convert(value), null)));
        return new OptionMap(entries);
    }

    private static Object convert(Object value) {
        if (value instanceof Map<?, ?> map) {
            return of(map);
        }
        return value instanceof List<?> list ? Each.map(list, OptionMap::convert) : value.toString();
    }

    /** Sets the value at a path of keys, in place of any that is there. */
    public void put(List<String> path, Object value) {
        String key = path.get(0);
        if (path.size() == 1) {
            entries.put(key, new Entry(value, null));
            return;
        }
        OptionMap section = section(key);
        // Whether the key is known is for the reader to say.
        asked.remove(key);
        section.put(path.subList(1, path.size()), value);
        Entry written = entries.get(key);
        entries.put(key, new Entry(section, written == null ? null : written.position()));
    }

    public List<String> keys() {
        return List.copyOf(entries.keySet());
    }

    public Optional<String> text(String key) {
        return value(key).map(value -> single(key, value));
    }

    /** A list of texts; one text counts as a list of it. */
    public List<String> texts(String key) {
        return structure(key).stream()
                .flatMap(value -> value instanceof List<?> list ? list.stream() : Stream.of(value))
                .map(value -> single(key, value))
                .toList();
    }

    /** One of the choices, whatever its case. */
    public Optional<String> choice(String key, List<String> choices) {
        return text(key)
                .map(text -> new Name(text, false)
                        .among(choices)
                        .orElseThrow(() -> error(
                                key,
                                "must be one of " + String.join(", ", choices)
                                        + Suggestions.didYouMean(text, choices))));
    }

    public Optional<Boolean> flag(String key) {
        return choice(key, List.of("true", "false")).map(Boolean::valueOf);
    }

    public Optional<Integer> number(String key, int least, int most) {
        return text(key).map(text -> {
            long number = text.matches("-?\\d{1,18}") ? Long.parseLong(text) : Long.MIN_VALUE;
            if (number < least || number > most) {
                throw error(key, "must be a whole number from " + least + " to " + most);
            }
            return (int) number;
        });
    }

    /** A size such as {@code 512MB}, in bytes; the units are powers of 1024. */
    public Optional<Long> size(String key) {
        Map<String, Long> units = new HashMap<>(Map.of("b", 1L));
        for (int power = 1; power <= 4; power++) {
            String prefix = "kmgt".substring(power - 1, power);
            for (String suffix : List.of("", "b", "ib")) {
                units.put(prefix + suffix, 1L << (10 * power));
            }
        }
        return quantity(key, units, "a size such as 512MB or 2GB");
    }

    /** A length of time such as {@code 30s} or {@code 10m}. */
    public Optional<Duration> duration(String key) {
        Map<String, Long> units =
                Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
        return quantity(key, units, "a time such as 500ms, 30s, 10m or 2h").map(Duration::ofMillis);
    }

    /** A nested mapping; an empty one when the key is absent. */
    public OptionMap section(String key) {
        Object value = structure(key).orElse("");
        if (value instanceof OptionMap section) {
            return section;
        }
        if (value.equals("")) {
            return new OptionMap(Map.of());
        }
        throw error(key, "must hold keys and values");
    }

    /** Fails on the first key, here or in a nested mapping, that nothing has asked for. */
    public void rejectUnknownKeys() {
        entries.forEach((key, entry) -> {
            if (!asked.contains(key)) {
                String close = Suggestions.didYouMean(key, asked);
                String help = close.isEmpty() ? "; the keys here are " + String.join(", ", asked) : close;
                throw ErrorCode.CONFIG.error("unknown key " + key + help, entry.position());
            }
            if (entry.value() instanceof OptionMap section) {
                section.rejectUnknownKeys();
            }
        });
    }

    /** An error about a key's value, placed at the key. */
    public MullionException error(String key, String problem) {
        Entry entry = entries.get(key);
        return ErrorCode.CONFIG.error(key + ": " + problem, entry == null ? null : entry.position());
    }

    private Optional<Long> quantity(String key, Map<String, Long> units, String expected) {
        return text(key).map(text -> {
            Matcher parts =
                    Pattern.compile("(\\d{1,12}(?:\\.\\d{1,6})?) ?([a-z]+)").matcher(text.toLowerCase(Locale.ROOT));
            Long unit = parts.matches() ? units.get(parts.group(2)) : null;
            long amount = unit == null ? 0 : (long) (Double.parseDouble(parts.group(1)) * unit);
            if (amount <= 0) {
                throw error(key, "must be " + expected);
            }
            return amount;
        });
    }

    private Optional<Object> value(String key) {
        asked.add(key);
        return Optional.ofNullable(entries.get(key)).map(Entry::value);
    }

    private Optional<Object> structure(String key) {
        entries.computeIfPresent(
                key,
                (name, entry) -> entry.value() instanceof Argument argument
                        ? new Entry(argument.structure().get(), null)
                        : entry);
        return value(key);
    }

    private String single(String key, Object value) {
        if (value instanceof Argument argument) {
            return argument.text();
        }
        if (value instanceof String text) {
            return text;
        }
        throw error(key, "must be a single value");
    }
}
