package dev.mullion.server.cli;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.plan.Each;
import dev.mullion.server.config.Config;
import dev.mullion.server.config.SourceOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which sources and settings a command works with. */
final class ConfigOptions {
    @Option(names = "--config", paramLabel = "FILE", description = "The YAML config.")
    @Nullable
    Path file;

    @Option(names = "--source", paramLabel = "NAME=URL_OR_PATH", description = "Add a source. Repeatable.")
    List<String> sources = new ArrayList<>();

    @Option(
            names = "--option",
            paramLabel = "NAME.KEY=VALUE",
            description = "Set an option of a source, as the config does. Repeatable.")
    List<String> sourceOptions = new ArrayList<>();

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Change a setting, as SET does. Repeatable.")
    List<String> settings = new ArrayList<>();

    boolean namesSources() {
        return file != null || !sources.isEmpty() || !sourceOptions.isEmpty();
    }

    Config load(Terminal terminal) {
        SourceOptions given = new SourceOptions(sourceOptions, terminal.environment());
        Config config = file == null ? Config.empty() : Config.load(file, terminal.environment(), given);
        for (String source : sources) {
            config = config.withSource(source, given);
        }
        given.checkNames(config.sources());
        for (Map.Entry<String, String> setting : settings()) {
            config = config.withSetting(setting.getKey(), setting.getValue());
        }
        return config;
    }

    List<Map.Entry<String, String>> settings() {
        return Each.map(settings, ConfigOptions::setting);
    }

    private static Map.Entry<String, String> setting(String argument) {
        int equals = argument.indexOf('=');
        if (equals <= 0) {
            throw ErrorCode.CONFIG.error("--set takes KEY=VALUE, such as pushdown=never");
        }
        String value = argument.substring(equals + 1).strip().replaceFirst("^'(.*)'$", "$1");
        return Map.entry(argument.substring(0, equals).strip(), value);
    }
}
