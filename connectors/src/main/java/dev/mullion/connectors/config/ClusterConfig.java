package dev.mullion.connectors.config;

import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.source.Cluster;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The config's {@code cluster}.
 *
 * @param connection how it is reached, as if it were a source
 * @param catalogs the cluster's catalog for each source that it reads, by the source's name
 */
public record ClusterConfig(SourceConfig connection, Map<String, String> catalogs, long minRows) {
    private static final long DEFAULT_MIN_ROWS = 10_000_000;

    /** The kinds of source that a cluster can read as Mullion does. */
    private static final Pattern READABLE = Pattern.compile("(?s)jdbc:(postgresql|mysql|mariadb|trino):.*");

    /** Empty if the root has no such section. */
    public static Optional<ClusterConfig> read(OptionMap root, List<SourceConfig> sources, Path baseDirectory) {
        OptionMap options = root.section("cluster");
        if (!root.keys().contains("cluster")) {
            return Optional.empty();
        }
        Optional<String> url = options.text("url");
        Map<String, Object> login = new HashMap<>(Map.of("filter_above_window", true));
        options.text("user").ifPresent(user -> login.put("user", user));
        options.text("password").ifPresent(password -> login.put("password", password));
        options.number("pool_size", 1, 1000).ifPresent(size -> login.put("pool_size", size));
        login.put("disable", SourceConfig.features(options));
        long minRows = options.text("min_rows").map(text -> rows(text, options)).orElse(DEFAULT_MIN_ROWS);
        Map<String, String> catalogs = catalogs(options.section("catalogs"), sources);
        // First, so that a mistyped key is reported as that and not as a missing one.
        options.rejectUnknownKeys();
        if (url.filter(text -> text.startsWith("jdbc:trino://")).isEmpty()) {
            throw root.error("cluster", "needs a url such as jdbc:trino://host:8080");
        }
        if (catalogs.isEmpty()) {
            throw root.error(
                    "cluster", "needs catalogs, such as {pg: pg_catalog}: its catalog for each source that it reads");
        }
        return Optional.of(new ClusterConfig(
                SourceConfig.read(Cluster.NAME, url.get(), baseDirectory, OptionMap.of(login)), catalogs, minRows));
    }

    private static long rows(String text, OptionMap options) {
        String digits = text.replace("_", "");
        if (!digits.matches("\\d{1,18}")) {
            throw options.error("min_rows", "must be a whole number of rows, such as 10000000");
        }
        return Long.parseLong(digits);
    }

    private static Map<String, String> catalogs(OptionMap listed, List<SourceConfig> sources) {
        List<String> names = Each.map(sources, SourceConfig::name);
        Map<String, String> catalogs = new HashMap<>();
        for (String key : listed.keys()) {
            String name = new Name(key, false)
                    .among(names)
                    .orElseThrow(
                            () -> listed.error(key, "there is no such source" + Suggestions.didYouMean(key, names)));
            if (!READABLE.matcher(sources.get(names.indexOf(name)).location()).matches()) {
                throw listed.error(key, "the cluster reads only PostgreSQL, MySQL, MariaDB and Trino sources");
            }
            String catalog = listed.text(key).orElse("");
            if (catalog.isBlank()) {
                throw listed.error(key, "needs the name of the cluster's catalog");
            }
            catalogs.put(name, catalog.toLowerCase(Locale.ROOT));
        }
        return Map.copyOf(catalogs);
    }
}
