package dev.mullion.server.config;

import dev.mullion.connectors.Sources;
import dev.mullion.connectors.config.ClusterConfig;
import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.jdbc.JdbcCluster;
import dev.mullion.engine.access.User;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.session.ShowStatements;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.store.Store;
import dev.mullion.engine.stored.continuous.ContinuousQueries;
import dev.mullion.engine.stored.local.LocalTables;
import dev.mullion.engine.stored.rollup.Rollups;
import dev.mullion.engine.stored.saved.TableStatements;
import dev.mullion.engine.stored.view.ViewStatements;
import dev.mullion.plan.Each;
import dev.mullion.server.access.Account;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Everything the operator decides, already checked.
 *
 * @param dataDirectory where state is stored; whoever first stores something creates it
 */
public record Config(
        ServerConfig server,
        Path dataDirectory,
        Limits limits,
        Settings defaults,
        List<SourceConfig> sources,
        Optional<ClusterConfig> cluster) {
    public static final String DEFAULT_HOST = "127.0.0.1";
    public static final int DEFAULT_PORT = 8765;

    /** A config with no cluster. */
    public Config(
            ServerConfig server, Path dataDirectory, Limits limits, Settings defaults, List<SourceConfig> sources) {
        this(server, dataDirectory, limits, defaults, sources, Optional.empty());
    }

    /** The config when there is no file. */
    public static Config empty() {
        return ConfigReader.read(OptionMap.of(Map.of()), Path.of("").toAbsolutePath(), SourceOptions.NONE);
    }

    /** Reads a YAML file, taking each {@code ${NAME}} from the environment. */
    public static Config load(Path file, Map<String, String> environment) {
        return load(file, environment, SourceOptions.NONE);
    }

    /** As {@link #load(Path, Map)}, with options that take the place of the file's. */
    public static Config load(Path file, Map<String, String> environment, SourceOptions given) {
        try {
            OptionMap options = new YamlReader(environment).read(file);
            Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
            return ConfigReader.read(options, folder, given);
        } catch (MullionException failure) {
            String place =
                    failure.position().map(position -> ", " + position).orElse(given.isEmpty() ? "" : " with --option");
            throw ErrorCode.CONFIG.error(file + place + ": " + failure.detail());
        }
    }

    public String host() {
        return server.host();
    }

    public int port() {
        return server.port();
    }

    public List<User> users() {
        return Each.map(server.accounts(), Account::user);
    }

    /** Adds a source given as {@code NAME=URL_OR_PATH}. */
    public Config withSource(String argument) {
        return withSource(argument, SourceOptions.NONE);
    }

    /** As {@link #withSource(String)}, with those of the options that are for it. */
    public Config withSource(String argument, SourceOptions given) {
        int equals = argument.indexOf('=');
        if (equals <= 0 || argument.substring(equals + 1).isBlank()) {
            throw ErrorCode.CONFIG.error("--source takes NAME=URL_OR_PATH, such as lite=jdbc:sqlite:ticks.db");
        }
        String name = argument.substring(0, equals);
        Optional<String> problem = ConfigReader.nameProblem(name, sources);
        if (problem.isPresent()) {
            throw ErrorCode.CONFIG.error("--source NAME=URL_OR_PATH: " + problem.get());
        }
        try {
            OptionMap options = OptionMap.of(Map.of());
            given.applyTo(name, options);
            SourceConfig source = SourceConfig.read(
                    name, argument.substring(equals + 1), Path.of("").toAbsolutePath(), options);
            options.rejectUnknownKeys();
            return withSource(source);
        } catch (MullionException failure) {
            throw ErrorCode.CONFIG.error("--option for source " + name + ": " + failure.detail());
        }
    }

    public Config withSource(SourceConfig source) {
        List<SourceConfig> all = Each.concat(sources, List.of(source));
        return new Config(server, dataDirectory, limits, defaults, all, cluster);
    }

    /** Changes the default of a setting. */
    public Config withSetting(String key, String value) {
        try {
            return new Config(server, dataDirectory, limits, defaults.with(key, value), sources, cluster);
        } catch (MullionException failure) {
            throw ErrorCode.CONFIG.error("--set: " + failure.detail());
        }
    }

    /** An engine over the sources, which connect on first use. The caller closes it. */
    public Engine openEngine() {
        List<Source> opened = new ArrayList<>();
        try {
            sources.forEach(source -> opened.add(Sources.open(source)));
            Engine engine = new Engine(opened, limits, defaults, Store.in(dataDirectory));
            engine.setCluster(cluster.map(JdbcCluster::new));
            engine.setUsers(users());
            ShowStatements.addTo(engine);
            ViewStatements.addTo(engine);
            Rollups.addTo(engine);
            LocalTables local = LocalTables.addTo(engine);
            TableStatements.addTo(engine, local);
            ContinuousQueries.addTo(engine, local);
            return engine;
        } catch (RuntimeException failure) {
            opened.forEach(Source::close);
            throw failure;
        }
    }
}
