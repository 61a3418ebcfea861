package dev.mullion.connectors.config;

import dev.mullion.dialects.Dialects;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.SourceKind;
import dev.mullion.dialects.capability.Version;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * One entry of the config's {@code sources}.
 *
 * @param location a URL, or the path of a file, folder or glob
 * @param baseDirectory where relative paths start, those inside a JDBC URL too
 * @param include patterns with {@code *} and {@code ?} for a table's name, with or without its schema; none means all
 * @param sampleSize how many documents at each end of a MongoDB collection give its schema
 * @param disable feature ids, or their leading parts, to keep in the engine
 */
public record SourceConfig(
        String name,
        String location,
        Path baseDirectory,
        Optional<String> user,
        Optional<String> password,
        Optional<String> dialect,
        Pushdown pushdown,
        Optional<Boolean> windows,
        boolean filterAboveWindow,
        int poolSize,
        int sampleSize,
        boolean writable,
        boolean clientWrites,
        List<String> include,
        List<String> exclude,
        List<String> disable,
        TableConfig defaults,
        Map<String, TableConfig> tables) {
    private static final int DEFAULT_POOL_SIZE = 8;
    private static final int DEFAULT_SAMPLE_SIZE = 1000;

    public static boolean isMongoDb(String location) {
        return location.matches("(?is)mongodb(\\+srv)?://.*");
    }

    /** A source with no options, as {@code --source} gives. */
    public static SourceConfig of(String name, String location) {
        return read(name, location, Path.of("").toAbsolutePath(), OptionMap.of(Map.of()));
    }

    /** Reads every key of a source but {@code url} and {@code path}. */
    public static SourceConfig read(String name, String location, Path baseDirectory, OptionMap options) {
        LocationKind medium = LocationKind.of(location);
        TableConfig defaults = TableConfig.read(options, TableConfig.DEFAULTS, medium);
        Map<String, TableConfig> tables = new LinkedHashMap<>();
        OptionMap listed = options.section("tables");
        listed.keys()
                .forEach(table -> tables.put(table, TableConfig.readTable(listed.section(table), defaults, medium)));
        return new SourceConfig(
                name,
                location,
                baseDirectory,
                options.text("user"),
                options.text("password"),
                options.choice("dialect", Dialects.names()),
                options.choice("pushdown", List.of("auto", "always", "never"))
                        .map(mode -> Pushdown.valueOf(mode.toUpperCase(Locale.ROOT)))
                        .orElse(Pushdown.AUTO),
                options.flag("windows"),
                options.flag("filter_above_window").orElse(false),
                options.number("pool_size", 1, 1000).orElse(DEFAULT_POOL_SIZE),
                isMongoDb(location)
                        ? options.number("sample_size", 1, Integer.MAX_VALUE).orElse(DEFAULT_SAMPLE_SIZE)
                        : DEFAULT_SAMPLE_SIZE,
                options.flag("writable").orElse(false),
                clientWrites(options),
                options.texts("include"),
                options.texts("exclude"),
                features(options),
                defaults,
                tables);
    }

    /** The options of a table: its entry under {@code schema.table} or {@code table}, else the source's. */
    public TableConfig table(String schema, String table) {
        return new Name(schema + "." + table, false)
                .among(tables.keySet())
                .or(() -> new Name(table, false).among(tables.keySet()))
                .map(tables::get)
                .orElse(defaults);
    }

    /** Whether {@code include} and {@code exclude} let the table be seen. */
    public boolean shows(String schema, String table) {
        Predicate<String> fits = pattern -> fits(pattern, table) || fits(pattern, schema + "." + table);
        return (include.isEmpty() || include.stream().anyMatch(fits))
                && exclude.stream().noneMatch(fits);
    }

    /** Whether {@code exclude} names a file. A pattern with no dot or slash may be meant for tables, so it leaves out none that can be read. */
    public boolean excludesFile(String path, boolean readable) {
        return exclude.stream()
                .anyMatch(pattern -> (!readable || pattern.matches("(?s).*[./].*")) && fits(pattern, path));
    }

    public void requireWritable() {
        if (!writable) {
            throw ErrorCode.READ_ONLY.error("source " + name + " is read-only; give it writable: true in the config");
        }
    }

    public void requireClientWrites() {
        if (!clientWrites) {
            throw ErrorCode.READ_ONLY.error("source " + name
                    + " takes no tables from clients; give it writable: true and client_writes: true in the config");
        }
    }

    private static boolean clientWrites(OptionMap options) {
        boolean asked = options.flag("client_writes").orElse(false);
        if (asked && !options.flag("writable").orElse(false)) {
            throw options.error("client_writes", "needs writable: true as well");
        }
        return asked;
    }

    /** What the source can take, given what it turned out to be. */
    public Profile profile(SourceKind found, Version version) {
        Map<String, String> off = new HashMap<>();
        disable.forEach(entry -> off.put(entry, "the source has disable: [" + entry + "]"));
        return new Profile(found, version, windows, filterAboveWindow, off);
    }

    /** Only the name: the rest may hold secrets. */
    @Override
    public String toString() {
        return "source " + name;
    }

    static List<String> features(OptionMap options) {
        List<String> entries = options.texts("disable");
        for (String entry : entries) {
            if (Feature.all().stream().noneMatch(feature -> Profile.covers(entry, feature))) {
                List<String> ids = Each.map(Feature.all(), Feature::id);
                throw options.error("disable", "there is no capability " + entry + Suggestions.didYouMean(entry, ids));
            }
        }
        return entries;
    }

    private static boolean fits(String pattern, String name) {
        String regex = Pattern.quote(pattern).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
                .matcher(name)
                .matches();
    }
}
