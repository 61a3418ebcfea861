package dev.mullion.engine.session;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.DefaultSchema;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.function.Durations;
import dev.mullion.engine.language.function.PostgreSqlZones;
import dev.mullion.engine.plan.cache.PlanCache;
import dev.mullion.engine.plan.place.ExecutorChoice;
import dev.mullion.engine.plan.rewrite.JoinReduction;
import dev.mullion.engine.source.ParallelReads;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What SET can change for a connection. A new setting is a constant here.
 *
 * @param changed the values that are not their setting's initial one, by key
 */
public record Settings(Map<String, Object> changed) {
    private static final int LONGEST_VALUE = 4_096;

    private static final int LONGEST_NAME = 63;
    private static final List<Setting<?>> ALL = new ArrayList<>();

    public static final Setting<Pushdown> PUSHDOWN = listed(Setting.choice("pushdown", Pushdown.AUTO));
    public static final Setting<ZoneId> TIME_ZONE =
            listed(new Setting<>("time_zone", ZoneId.class, ZoneId.of("UTC"), Settings::zone));
    public static final Setting<Compatibility> COMPATIBILITY =
            listed(Setting.choice("compatibility", Compatibility.MULLION));
    public static final Setting<ParallelReads> PARALLEL_READS =
            listed(Setting.choice("parallel_reads", ParallelReads.AUTO));
    public static final Setting<JoinReduction> JOIN_REDUCTION =
            listed(Setting.choice("join_reduction", JoinReduction.AUTO));
    public static final Setting<ExecutorChoice> EXECUTOR = listed(Setting.choice("executor", ExecutorChoice.AUTO));
    public static final Setting<Timestamps> TIMESTAMPS = listed(Setting.choice("timestamps", Timestamps.NATIVE));
    public static final Setting<String> CATALOG = listed(new Setting<>("catalog", String.class, "", name -> name));
    public static final Setting<String> SCHEMA = listed(new Setting<>("schema", String.class, "", name -> name));

    public static final Setting<NonFinite> NON_FINITE = listed(Setting.choice("non_finite", NonFinite.ALLOW));
    public static final Setting<PlanCache.Use> PLAN_CACHE = listed(Setting.choice("plan_cache", PlanCache.Use.ON));

    public static final Setting<RollupRewrite> ROLLUP_REWRITE =
            listed(Setting.choice("rollup_rewrite", RollupRewrite.AUTO));
    public static final Setting<Duration> ROLLUP_STALENESS = listed(new Setting<>(
            "rollup_staleness", Duration.class, Duration.ZERO, text -> Durations.parse("rollup_staleness", text)));
    public static final Setting<Boolean> HEARTBEAT = listed(Setting.flag("heartbeat"));
    public static final Setting<String> CONTINUOUS_POLL = listed(length("continuous_poll"));
    public static final Setting<String> CONTINUOUS_LATENESS = listed(length("continuous_lateness"));
    public static final Setting<String> CONTINUOUS_IDLE = listed(length("continuous_idle"));

    public static final Setting<String> CONTINUOUS_MAX_WAIT = listed(length("continuous_max_wait"));
    public static final Setting<OnLate> CONTINUOUS_ON_LATE = listed(Setting.choice("continuous_on_late", OnLate.AUTO));
    public static final Setting<String> SEARCH_PATH =
            listed(new Setting<>("search_path", String.class, DefaultSchema.USUAL_PATH, path -> path));
    public static final Setting<Duration> STATEMENT_TIMEOUT = listed(new Setting<>(
            "statement_timeout",
            Duration.class,
            Duration.ZERO,
            text -> Durations.parse("statement_timeout", text.matches("\\d+") ? text + " milliseconds" : text)));
    public static final Setting<String> APPLICATION_NAME = listed(new Setting<>(
            "application_name",
            String.class,
            "",
            name -> Ascii.truncate(CharMatcher.javaIsoControl().replaceFrom(name, '?'), LONGEST_NAME, "")));

    /** The database that a client of PostgreSQL's protocol has asked for, and the number by which it knows its connection. */
    private static final Setting<String> DATABASE = new Setting<>("database", String.class, "", name -> name);

    private static final Setting<Integer> PROCESS_ID = new Setting<>("process_id", Integer.class, 0, Integer::valueOf);

    /** Whether the client's protocol has only milliseconds. The server says so; SET cannot. */
    private static final Setting<Boolean> MILLISECOND_PROTOCOL = Setting.flag("millisecond_protocol");

    public static final Settings DEFAULTS = new Settings(Map.of());
    public static final List<String> KEYS = Each.map(ALL, Setting::key);

    /** What a window aggregate other than a monitor does with NaN and the infinities. */
    public enum NonFinite {
        ALLOW,
        REFUSE
    }

    /** Whether a row that comes after its window was sent to a client is an error, or is only counted. */
    public enum OnLate {
        AUTO,
        COUNT
    }

    /** Whether a query on a raw table may be answered from a rollup. */
    public enum RollupRewrite {
        AUTO,
        NEVER
    }

    public Settings {
        changed = Map.copyOf(changed);
    }

    public <T> T get(Setting<T> setting) {
        return setting.type().cast(changed.getOrDefault(setting.key(), setting.initial()));
    }

    public Pushdown pushdown() {
        return get(PUSHDOWN);
    }

    public ZoneId timeZone() {
        return get(TIME_ZONE);
    }

    public Compatibility compatibility() {
        return get(COMPATIBILITY);
    }

    public DefaultSchema home() {
        return new DefaultSchema(get(CATALOG), get(SCHEMA), get(DATABASE), get(SEARCH_PATH));
    }

    /** These settings with names looked for there. */
    public Settings at(DefaultSchema home) {
        return with(CATALOG, home.source())
                .with(SCHEMA, home.schema())
                .with(DATABASE, home.database())
                .with(SEARCH_PATH, home.path());
    }

    /** The time for {@code now()}: no finer than the client can be sent. */
    Instant now() {
        boolean coarse = get(MILLISECOND_PROTOCOL) && get(TIMESTAMPS) != Timestamps.TEXT;
        return Instant.now().truncatedTo(coarse ? ChronoUnit.MILLIS : ChronoUnit.MICROS);
    }

    Settings overMillisecondProtocol() {
        return with(MILLISECOND_PROTOCOL, "true");
    }

    /**
     * These settings for a connection of PostgreSQL's protocol.
     *
     * @param source the one whose schemas the database has, or empty if it has those of all
     */
    public Settings overPostgreSqlProtocol(String database, String source, int processId) {
        return with(DATABASE, database).with(CATALOG, source).with(PROCESS_ID, Integer.toString(processId));
    }

    int processId() {
        return get(PROCESS_ID);
    }

    /** Without what tells connections apart and changes no plan. */
    Settings forPlans() {
        return new Settings(
                Maps.filterKeys(changed, key -> !key.equals(PROCESS_ID.key()) && !key.equals(APPLICATION_NAME.key())));
    }

    /** Every setting, PostgreSQL's too, as SHOW gives it to this user. A name is found in any case. */
    public SortedMap<String, String> shown(User user) {
        SortedMap<String, String> shown = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Each.concat(ALL, PostgreSqlSettings.ALL)
                .forEach(setting -> shown.put(setting.key(), Setting.text(get(setting))));
        shown.putAll(PostgreSqlSettings.facts(this, user));
        return shown;
    }

    /** These settings with one changed; a bad key or value is an error that says what is allowed. */
    public Settings with(String key, String value) {
        if (value.length() > LONGEST_VALUE) {
            throw Setting.invalid("a setting's value has at most " + LONGEST_VALUE + " characters");
        }
        boolean foreignZone =
                key.equalsIgnoreCase(PostgreSqlSettings.TIME_ZONE) && compatibility() == Compatibility.POSTGRESQL;
        return with(named(key), foreignZone ? PostgreSqlZones.ofSession(value) : value);
    }

    /** These settings with one as the others have it. */
    public Settings withAsIn(Settings others, String key) {
        Setting<?> setting = named(key);
        return holding(setting, others.get(setting));
    }

    private static Setting<?> named(String key) {
        return key.equalsIgnoreCase(PostgreSqlSettings.TIME_ZONE)
                ? TIME_ZONE
                : Each.first(
                                Each.concat(ALL, PostgreSqlSettings.ALL),
                                each -> each.key().equalsIgnoreCase(key))
                        .orElseThrow(() -> unknown(key));
    }

    static MullionException unknown(String key) {
        String close = Suggestions.didYouMean(key, KEYS);
        return Setting.invalid(
                "unknown setting " + key + (close.isEmpty() ? "; the settings are " + String.join(", ", KEYS) : close));
    }

    private Settings with(Setting<?> setting, String value) {
        return holding(setting, setting.reader().apply(value));
    }

    private Settings holding(Setting<?> setting, Object value) {
        Map<String, Object> values = new HashMap<>(changed);
        values.put(setting.key(), value);
        values.remove(setting.key(), setting.initial());
        return new Settings(values);
    }

    /** A length of time as it is written; empty for the default of whatever reads it. */
    private static Setting<String> length(String key) {
        return new Setting<>(
                key, String.class, "", text -> text.isEmpty() ? text : Durations.text(Durations.parse(key, text)));
    }

    private static ZoneId zone(String value) {
        Set<String> regions = ZoneId.getAvailableZoneIds();
        try {
            return ZoneId.of(new Name(value, false).among(regions).orElse(value));
        } catch (DateTimeException unknown) {
            throw Setting.invalid("unknown time zone '" + value + "'" + Suggestions.didYouMean(value, regions));
        }
    }

    private static <T> Setting<T> listed(Setting<T> setting) {
        ALL.add(setting);
        return setting;
    }
}
