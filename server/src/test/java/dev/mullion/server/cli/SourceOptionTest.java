package dev.mullion.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.plan.type.Types;
import dev.mullion.server.config.Config;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class SourceOptionTest {
    private static final Terminal QUIET = Terminal.of(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            OutputStream.nullOutputStream(),
            Map.of("SECRET", "hunter2"));

    @TempDir
    Path folder;

    @Test
    void aFileIsReadAsItsOptionsSay() throws IOException {
        Path file = Files.writeString(folder.resolve("t.csv"), "name!price\nMüller!2\n", Charset.forName("cp1252"));
        assertThat(run(
                        "--source=s=" + file,
                        "--option=s.encoding=windows-1252",
                        "--option=S.delimiter=!",
                        "--option=s.tables.t.columns.price=DECIMAL(9,2)"))
                .isEqualTo("0 name,price\nMüller,2.00\n");
    }

    @Test
    void aServerKeepsItsOwnOptions() {
        assertThat(run("--url=http://127.0.0.1:1", "--option=s.trim=false"))
                .startsWith("2 ")
                .contains("--option");
    }

    @Test
    void theKeyTellsHowAValueIsRead() {
        SourceConfig source = source(
                "jdbc:h2:mem:",
                "s.password=[a, b]=",
                "s.user={${SECRET}}",
                "s.include=a,b",
                "s.include=c",
                "s.exclude=[old, '*.xlsx']",
                "s.tables.\"sales.orders\".columns={id: BIGINT}",
                "s.tables.\"sales.orders\".columns.\"a = b\"=DATE");
        assertThat(source.password()).contains("[a, b]=");
        assertThat(source.user()).contains("{hunter2}");
        assertThat(source.include()).containsExactly("a,b", "c");
        assertThat(source.exclude()).containsExactly("old", "*.xlsx");
        assertThat(source.table("sales", "orders").columns())
                .isEqualTo(Map.of("id", Types.BIGINT, "a = b", Types.DATE));
    }

    @Test
    void nestedKeysMeanWhatTheConfigsDo() {
        String url = "http://127.0.0.1:1/items";
        SourceConfig expected = SourceConfig.read(
                "s", url, Path.of("").toAbsolutePath(), OptionMap.of(Map.of("paging", Map.of("type", "offset"))));
        assertThat(source(url, "s.paging.type=offset")).isEqualTo(expected).isNotEqualTo(source(url));
        assertThat(source(url, "s.paging={type: offset}")).isEqualTo(expected);
    }

    @Test
    void theyStandOverTheFileEachTimeItIsRead() throws IOException {
        Path file = folder.resolve("m.yaml");
        ConfigOptions options = CommandLine.populateCommand(
                new ConfigOptions(),
                "--config=" + file,
                "--option=a.pool_size=3",
                "--option=a.tables.t.columns.x=DATE");
        for (String user : new String[] {"before", "after"}) {
            Files.writeString(file, """
                    sources:
                      a: &both {url: "jdbc:h2:mem:", user: %s, pool_size: 5, tables: {t: {columns: {y: BIGINT}}}}
                      b: *both
                    """.formatted(user));
            Config config = options.load(QUIET);
            assertThat(config.sources()).extracting(SourceConfig::poolSize).containsExactly(3, 5);
            assertThat(config.sources().get(0).user()).contains(user);
            assertThat(config.sources().get(0).table("", "t").columns()).containsOnlyKeys("x", "y");
        }
        options.sourceOptions.add("b.pasword=hunter2");
        assertThatThrownBy(() -> options.load(QUIET))
                .hasMessageContainingAll("m.yaml with --option: unknown key pasword", "password")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s.pasword=hunter2              | --option for source s: unknown key pasword
            s.tabels.t.sql=hunter2         | unknown key tabels
            s.tables.t={sqll: hunter2}     | unknown key sqll
            s.tables={t:hunter2}           | a key has no value
            s.tables=hunter2               | tables: must hold keys and values
            s.password.x=hunter2           | password: must be a single value
            s.exclude=["hunter2]           | not valid YAML
            s.pool_size=hunter2            | pool_size: must be a whole number
            s.password=hunter2${GONE}      | GONE is not set
            s.password:hunter2==           | --option takes NAME.KEY=VALUE
            password=hunter2               | --option takes NAME.KEY=VALUE
            other.password=hunter2         | has a source other
            """)
    void aMistakeIsNamedAndItsValueIsNot(String option, String message) {
        assertThat(run("--source=s=jdbc:h2:mem:", "--option=" + option))
                .startsWith("2 [CONFIG]")
                .contains(message)
                .doesNotContain("hunter2");
    }

    private static SourceConfig source(String location, String... given) {
        ConfigOptions options = CommandLine.populateCommand(new ConfigOptions(), "--source=s=" + location);
        Stream.of(given).forEach(options.sourceOptions::add);
        return options.load(QUIET).sources().get(0);
    }

    /** The exit status, then all that was printed. */
    private static String run(String... options) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        int status = Main.run(
                Terminal.of(InputStream.nullInputStream(), printed, printed, Map.of()),
                Stream.concat(Stream.of("run", "--format=csv", "-e", "SELECT * FROM s.t"), Stream.of(options))
                        .toArray(String[]::new));
        return status + " " + printed.toString(StandardCharsets.UTF_8);
    }
}
