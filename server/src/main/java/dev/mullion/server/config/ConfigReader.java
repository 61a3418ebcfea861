package dev.mullion.server.config;

import dev.mullion.connectors.config.ClusterConfig;
import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.place.ExecutorChoice;
import dev.mullion.engine.run.QueueLimits;
import dev.mullion.engine.run.SpillSpace;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Gives each key of the config its meaning. */
final class ConfigReader {
    private static final Pattern SOURCE_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_-]*");
    private static final long LEAST_MEMORY = 16L << 20;

    private ConfigReader() {}

    static Config read(OptionMap root, Path folder, SourceOptions given) {
        OptionMap server = root.section("server");
        Path dataDirectory = folder(root, "data_dir", folder)
                .orElse(folder.resolve("mullion-data").normalize());
        OptionMap limits = root.section("limits");
        Settings defaults = defaults(root.section("defaults"));
        List<SourceConfig> sources = sources(root.section("sources"), folder, given);
        Config config = new Config(
                ServerConfig.read(server, limits, UsersReader.read(root, sources), folder),
                dataDirectory,
                limits(limits, folder),
                defaults,
                sources,
                ClusterConfig.read(root, sources, folder));
        root.rejectUnknownKeys();
        if (config.cluster().isEmpty() && defaults.get(Settings.EXECUTOR) == ExecutorChoice.CLUSTER) {
            throw root.section("defaults").error("executor", "is 'cluster', and the config has no cluster");
        }
        return config;
    }

    /** Why a source cannot have this name. A malformed one is not repeated, since it may be a misplaced URL. */
    static Optional<String> nameProblem(String name, List<SourceConfig> others) {
        if (!SOURCE_NAME.matcher(name).matches()) {
            return Optional.of("a source's name starts with a letter and holds only letters, digits, _ and -");
        }
        if (name.equalsIgnoreCase(Catalog.SYSTEM)
                || name.equalsIgnoreCase(Catalog.VIEWS)
                || name.equalsIgnoreCase(Catalog.LOCAL)
                || name.equalsIgnoreCase(RollupDefinition.SOURCE)) {
            return Optional.of("the name " + name + " is reserved for Mullion's own tables");
        }
        return others.stream()
                .map(SourceConfig::name)
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .map(taken -> "there is already a source named " + taken);
    }

    private static Optional<Path> folder(OptionMap options, String key, Path base) {
        try {
            return options.text(key).map(path -> base.resolve(path).normalize());
        } catch (java.nio.file.InvalidPathException malformed) {
            throw options.error(key, "must be the path of a folder");
        }
    }

    private static Limits limits(OptionMap options, Path folder) {
        Limits usual = Limits.defaults();
        long memory = options.size("memory").orElse(usual.memoryBytes());
        if (memory < LEAST_MEMORY) {
            throw options.error("memory", "must be at least 16MB");
        }
        return new Limits(
                memory,
                options.duration("query_timeout").orElse(usual.queryTimeout()),
                new QueueLimits(
                        options.number("concurrent_queries", 1, 10_000)
                                .orElse(usual.turns().running()),
                        options.number("queued_queries", 0, 10_000)
                                .orElse(usual.turns().queued()),
                        options.duration("queue_timeout").orElse(usual.turns().longestWait())),
                new SpillSpace(
                        folder(options, "spill_dir", folder).orElse(usual.spillDirectory()),
                        options.size("spill").orElse(usual.spill().bytes())),
                maxWork(options).orElse(usual.maxWork()));
    }

    private static Optional<Double> maxWork(OptionMap options) {
        return options.text("max_work").map(text -> {
            double steps = text.matches("\\d{1,30}(\\.\\d{1,30})?([eE]\\+?\\d{1,2})?") ? Double.parseDouble(text) : 0;
            if (steps < 1) {
                throw options.error("max_work", "must be a number of steps, at least 1, such as 1e12");
            }
            return steps;
        });
    }

    static Settings defaults(OptionMap options) {
        Settings settings = Settings.DEFAULTS;
        for (String key : options.keys()) {
            String value = options.text(key).orElseThrow();
            try {
                settings = settings.with(key, value);
            } catch (MullionException failure) {
                throw options.error(key, failure.detail());
            }
        }
        return settings;
    }

    private static List<SourceConfig> sources(OptionMap listed, Path folder, SourceOptions given) {
        List<SourceConfig> sources = new ArrayList<>();
        for (String name : listed.keys()) {
            Optional<String> problem = nameProblem(name, sources);
            if (problem.isPresent()) {
                throw ErrorCode.CONFIG.error(
                        problem.get(), listed.error(name, "").position().orElse(null));
            }
            OptionMap options = listed.section(name);
            given.applyTo(name, options);
            Optional<String> url = options.text("url");
            Optional<String> path = options.text("path");
            SourceConfig source = SourceConfig.read(name, url.or(() -> path).orElse(""), folder, options);
            // First, so that a mistyped url is reported as that and not as a missing one.
            options.rejectUnknownKeys();
            if (url.isPresent() && path.isPresent()) {
                throw listed.error(name, "has both a url and a path; keep one");
            }
            if (source.location().isBlank()) {
                throw listed.error(name, "needs a url or a path");
            }
            sources.add(source);
        }
        return List.copyOf(sources);
    }
}
