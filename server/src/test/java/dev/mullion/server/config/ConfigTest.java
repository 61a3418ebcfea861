package dev.mullion.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.source.Pushdown;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest {
    @TempDir
    Path folder;

    @Test
    void readsEverySection() throws IOException {
        Config config = load("""
                server: {host: localhost, port: 9000}
                data_dir: ./state
                limits: {memory: 1GB, query_timeout: 90s, concurrent_queries: 4}
                defaults: {time_zone: Europe/Berlin, pushdown: never}
                sources:
                  pg: {url: "jdbc:postgresql://db/shop", user: no, password: "a${SECRET}$${b}", pool_size: 3}
                  lite:
                    path: ./ticks.db
                    password: 0123
                """);
        assertThat(config.host()).isEqualTo("localhost");
        assertThat(config.port()).isEqualTo(9000);
        assertThat(config.dataDirectory()).isEqualTo(folder.resolve("state")).doesNotExist();
        assertThat(config.limits())
                .isEqualTo(new Limits(
                        1L << 30, Duration.ofSeconds(90), 4, Limits.defaults().spillDirectory()));
        assertThat(config.defaults())
                .isEqualTo(Settings.DEFAULTS.with("time_zone", "Europe/Berlin").with("pushdown", "never"));
        SourceConfig pg = config.sources().get(0);
        assertThat(pg.user()).contains("no");
        assertThat(pg.password()).contains("a$1 \\${X}${b}");
        assertThat(pg.poolSize()).isEqualTo(3);
        assertThat(config.sources().get(1).baseDirectory()).isEqualTo(folder);
        assertThat(config.sources().get(1).password()).contains("0123");
    }

    @Test
    void anEmptyFileGivesTheDefaults() throws IOException {
        Config config = load("# nothing yet\n");
        assertThat(config.host() + ":" + config.port()).isEqualTo("127.0.0.1:8765");
        assertThat(config.sources()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsWindowsFiles(String charset) throws IOException {
        Path file = folder.resolve("m.yaml");
        Files.writeString(file, "\uFEFFsources:\r\n  a:\r\n    path: größe.db\r\n", Charset.forName(charset));
        assertThat(Config.load(file, Map.of()).sources().get(0).location()).isEqualTo("größe.db");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sorces: {}                                    | line 1, column 1: unknown key sorces; did you mean sources?
            sources:~  a: {ulr: x}                        | line 2, column 7: unknown key ulr
            sources:~  a: {url: x, pasword: y}            | did you mean password?
            server:~  port: 1~  port: 2                   | line 3, column 3: duplicate key port; it is also at line 2
            server: {port: 70000}                         | port: must be a whole number from 0 to 65535
            server: {host: 0.0.0.0}                       | allow_unauthenticated_remote: true
            server: {host: db.example.com}                | is not a loopback address
            users: {ana: {admin: true}}                   | ana: needs a password_hash
            users:                                        | users: lists nobody
            users: {ana: {password: x}}                   | password: give password_hash
            users: {ana: {password_hash: x}}              | password_hash: is not one that
            users: {ana: {pasword_hash: x}}               | did you mean password_hash
            users: {ana: {sources: [pg]}}                 | sources: the config has no source pg
            users: {ana: {sources: [a.b.c.d]}}            | sources: a grant is source
            users: {ana: {defaults: {pushdown: x}}}       | pushdown: pushdown is
            users: {'a:b': {}}                            | a user's name holds
            users: {Operator: {}}                         | this name is reserved
            server: {tls: {key: a.pem}}                   | tls: takes certificate and key
            server: {tls: {keystore: none.p12}}           | keystore: names no file
            server: {allowed_hosts: ['http://a']}         | allowed_hosts: takes host names alone
            limits: {memory: lots}                        | memory: must be a size
            limits: {memory: 1kb}                         | at least 16MB
            defaults: {pushdwn: never}                    | did you mean pushdown?
            sources: {System: {url: x}}                   | reserved
            sources: {a: {url: x}, A: {url: y}}           | already a source named a
            sources: {a: {user: x}}                       | a: needs a url or a path
            sources: {a: {url: x, path: y}}               | has both
            sources: {a: {url: "${NOT_THERE}"}}           | the environment variable NOT_THERE is not set
            sources: {a: {url: "${A:-b}"}}                | write a variable as ${NAME}
            sources: &a {b: *a}                           | too deep or too large
            - a                                           | must hold keys and values
            """)
    void aMistakeNamesTheFileAndThePlace(String yaml, String message) {
        assertThatThrownBy(() -> load(yaml.replace('~', '\n')))
                .hasMessageStartingWith("[CONFIG] " + folder.resolve("m.yaml") + ", line ")
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{url: x, password: \"hunter2}",
                "{url: x, password: *hunter2}",
                "{url: x, password: !hunter2 }",
                "{url: x, password: &hunter2 }",
                "{url: x, password: @hunter2}",
                "{url: x, password:hunter2}",
                "{url: x, password: a,hunter2}",
                "{url: x, password: [hunter2]}",
                "jdbc:postgresql://db/shop?password=hunter2"
            })
    void anErrorNeverRepeatsAPassword(String source) {
        assertThatThrownBy(() -> load("sources:\n  a: " + source))
                .hasMessageContaining("line 2")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void theCommandLineAddsSourcesAndSettings() {
        Config config = Config.empty().withSource("a=jdbc:h2:x;MODE=DB2").withSetting("pushdown", "always");
        assertThat(config.sources().get(0).location()).isEqualTo("jdbc:h2:x;MODE=DB2");
        assertThat(config.defaults().pushdown()).isEqualTo(Pushdown.ALWAYS);
        assertThatThrownBy(() -> config.withSource("A=y")).hasMessageContaining("already a source named a");
        assertThatThrownBy(() -> config.withSource("system=y")).hasMessageContaining("reserved");
        assertThatThrownBy(() -> config.withSource("jdbc:mysql://me:hunter2@db/x?a=b"))
                .hasMessageContaining("NAME=URL_OR_PATH")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aFileThatCannotBeReadSaysWhy() throws IOException {
        assertThatThrownBy(() -> Config.load(folder.resolve("no.yaml"), Map.of()))
                .hasMessageContaining("no such file");
        assertThatThrownBy(() -> Config.load(folder, Map.of())).hasMessageContaining("cannot read it");
        Path latin = Files.writeString(folder.resolve("l.yaml"), "data_dir: größe", StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> Config.load(latin, Map.of())).hasMessageContaining("not UTF-8");
    }

    private Config load(String yaml) throws IOException {
        return Config.load(Files.writeString(folder.resolve("m.yaml"), yaml), Map.of("SECRET", "$1 \\${X}"));
    }
}
