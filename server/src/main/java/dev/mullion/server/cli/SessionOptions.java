package dev.mullion.server.cli;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.server.config.Config;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say where statements run: on sources opened in this process, or on a server. */
final class SessionOptions {
    @Mixin
    ConfigOptions sources = new ConfigOptions();

    @Option(names = "--url", paramLabel = "URL", description = "Run on a server: its HTTP or JDBC URL.")
    @Nullable
    String url;

    @Mixin
    LoginOptions login = new LoginOptions();

    Config load(Terminal terminal) {
        if (url != null && sources.namesSources()) {
            throw ErrorCode.CONFIG.error(
                    "--url uses the server's sources; leave out --config and --source, and any --option");
        }
        if (url == null && login.given()) {
            throw ErrorCode.CONFIG.error("--user and --trust are for a server; give its --url");
        }
        return sources.load(terminal);
    }

    Runner open(Config config, Terminal terminal) throws IOException {
        return url == null
                ? new LocalRunner(config.openEngine())
                : RemoteRunner.connect(url, login.properties(terminal), sources.settings());
    }
}
