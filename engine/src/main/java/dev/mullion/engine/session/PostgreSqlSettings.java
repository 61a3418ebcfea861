package dev.mullion.engine.session;

import dev.mullion.engine.access.User;
import dev.mullion.engine.language.function.PostgreSqlZones;
import dev.mullion.engine.value.TextValues;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The settings of PostgreSQL that its clients set and ask for, beside those that Mullion has itself. */
public final class PostgreSqlSettings {
    public static final String TIME_ZONE = "TimeZone";

    /** The least grave message that a client wants. */
    public static final Setting<String> MESSAGES = free("client_min_messages", "notice");

    static final List<Setting<String>> ALL = List.of(
            MESSAGES,
            // These decide how values are spelled, and there is one spelling.
            fixed("client_encoding", "UTF8", "utf-?8|unicode|sql_ascii|auto"),
            fixed("DateStyle", "ISO, MDY", "(?:iso|mdy|ymd|dmy|us|european|[ ,])+"),
            fixed("IntervalStyle", "postgres", "postgres"),
            fixed("bytea_output", "hex", "hex"),
            fixed("standard_conforming_strings", "on", "on|true"),
            fixed("row_security", "on", "on|off|true|false"),
            // Whatever is asked for, each statement reads anew.
            fixed("transaction_isolation", "read committed", "read (?:un)?committed"),
            fixed("default_transaction_isolation", "read committed", "read (?:un)?committed"),
            // These have nothing here to act on.
            free("transaction_read_only", "off"),
            free("default_transaction_read_only", "off"),
            free("transaction_deferrable", "off"),
            free("extra_float_digits", "1"),
            free("escape_string_warning", "on"),
            free("idle_in_transaction_session_timeout", "0"),
            free("lock_timeout", "0"),
            free("synchronous_commit", "on"),
            free("synchronize_seqscans", "on"),
            free("work_mem", "4MB"),
            free("geqo", "on"),
            free("jit", "off"));

    private static final Map<String, String> CONSTANTS = Map.of(
            "server_version", "15.0 (Mullion)",
            "server_version_num", "150000",
            "server_encoding", "UTF8",
            "integer_datetimes", "on",
            "in_hot_standby", "off",
            "lc_collate", "C",
            "lc_ctype", "C.UTF-8",
            "max_identifier_length", "1000",
            "max_index_keys", "32");

    private PostgreSqlSettings() {}

    /** What can be shown and not set, and the time zone under its other name. */
    static Map<String, String> facts(Settings settings, User user) {
        Map<String, String> facts = new HashMap<>(CONSTANTS);
        facts.put(TIME_ZONE, PostgreSqlZones.reported(settings.timeZone()));
        facts.put("session_authorization", user.name());
        facts.put("is_superuser", user.admin() ? "on" : "off");
        return facts;
    }

    private static Setting<String> free(String key, String initial) {
        return new Setting<>(key, String.class, initial, value -> value);
    }

    private static Setting<String> fixed(String key, String only, String spellings) {
        return new Setting<>(key, String.class, only, value -> {
            if (!value.replace("'", "").toLowerCase(Locale.ROOT).matches(spellings)) {
                throw Setting.invalid(key + " can only be " + only + ", not " + TextValues.shown(value));
            }
            return only;
        });
    }
}
