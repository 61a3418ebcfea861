package dev.mullion.engine.session;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.function.Durations;
import dev.mullion.plan.Each;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * One thing that SET can change.
 *
 * @param reader turns a value as it is written into the setting's own, or fails and says what is allowed
 */
public record Setting<T>(String key, Class<T> type, T initial, Function<String, T> reader) {
    /** A setting whose values are the names of an enum's constants, in any case. */
    static <T extends Enum<T>> Setting<T> choice(String key, T initial) {
        Class<T> type = initial.getDeclaringClass();
        List<T> choices = List.copyOf(EnumSet.allOf(type));
        List<String> words = Each.map(choices, each -> "'" + each.name().toLowerCase(Locale.ROOT) + "'");
        String allowed = String.join(", ", words.subList(0, words.size() - 1)) + " or " + words.get(words.size() - 1);
        return new Setting<>(
                key,
                type,
                initial,
                value -> Each.first(choices, each -> each.name().equalsIgnoreCase(value))
                        .orElseThrow(() -> invalid(key + " is " + allowed + ", not '" + value + "'")));
    }

    /** A setting that is false until it is set. */
    static Setting<Boolean> flag(String key) {
        return new Setting<>(key, Boolean.class, false, value -> switch (value.toLowerCase(Locale.ROOT)) {
            case "true", "on" -> true;
            case "false", "off" -> false;
            default -> throw invalid(key + " is true or false, not '" + value + "'");
        });
    }

    /** A value as SHOW gives it, which SET reads back. */
    static String text(Object value) {
        if (value instanceof Enum<?> choice) {
            return choice.name().toLowerCase(Locale.ROOT);
        }
        if (value instanceof Duration length) {
            return length.isZero() ? "0" : Durations.text(length);
        }
        return value.toString();
    }

    static MullionException invalid(String detail) {
        return ErrorCode.INVALID_SETTING.error(detail);
    }
}
