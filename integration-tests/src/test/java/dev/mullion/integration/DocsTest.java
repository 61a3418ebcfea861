package dev.mullion.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.server.cli.Main;
import dev.mullion.server.cli.Terminal;
import dev.mullion.server.demo.DemoSources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each {@code sql} block of the docs over the demo's sources, and compares what it prints with the {@code text}
 * block that follows. With -Ddocs.update=true it writes that block instead.
 */
class DocsTest {
    private static final Pattern EXAMPLE = Pattern.compile("(?s)```sql\n((?:(?!```).)*)```\n\n```text\n(.*?)```");
    private static final Pattern LINK = Pattern.compile("]\\(([^)#:]*)(?:#([^)]*))?\\)");
    private static final Pattern FILE = Pattern.compile("`([\\w./-]+/[\\w-]+\\.(?:java|md|xml|script))`");

    @TempDir
    static Path folders;

    private static DemoSources sources;

    @BeforeAll
    static void start() throws IOException, SQLException {
        sources = DemoSources.create();
    }

    @AfterAll
    static void stop() throws IOException {
        sources.close();
    }

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(Path.of("../docs"))) {
            return Stream.concat(
                            Stream.of(Path.of("../README.md")),
                            docs.filter(file -> file.toString().endsWith(".md")).sorted())
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void examplesPrintWhatThePageShows(Path page) throws IOException {
        String written = Files.readString(page);
        String actual = EXAMPLE.matcher(written)
                .replaceAll(example -> Matcher.quoteReplacement(
                        "```sql\n" + example.group(1) + "```\n\n```text\n" + run(example.group(1)) + "```"));
        if (Boolean.getBoolean("docs.update")) {
            Files.writeString(page, actual);
        }
        assertThat(Files.readString(page)).isEqualTo(actual);
        assertThat(EXAMPLE.matcher(written).results().count())
                .as("sql blocks that are followed by their output")
                .isEqualTo(written.lines().filter("```sql"::equals).count());
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadSomewhere(Path page) throws IOException {
        for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(Files.readAllLines(target).stream()
                                .filter(line -> line.matches("#+ .*"))
                                .map(DocsTest::anchor))
                        .as(link.group())
                        .containsOnlyOnce(link.group(2));
            }
        }
    }

    @Test
    void theRecipesNameFilesThatAreThere() throws IOException {
        List<String> named = FILE.matcher(Files.readString(Path.of("../docs/develop/architecture.md")))
                .results()
                .map(file -> file.group(1))
                .toList();
        try (Stream<Path> all = Files.walk(Path.of(".."))) {
            List<Path> files = all.toList();
            assertThat(named).isNotEmpty().allMatch(name -> files.stream().anyMatch(file -> file.endsWith(name)));
        }
    }

    private static String anchor(String heading) {
        return heading.replaceFirst("#+ ", "")
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\w -]", "")
                .replace(' ', '-');
    }

    private static String run(String script) {
        List<String> arguments = new ArrayList<>(
                List.of("run", "-e", script, "--config", emptyConfig().toString()));
        sources.locations().forEach((name, url) -> arguments.addAll(List.of("--source", name + "=" + url)));
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Main.run(
                Terminal.of(InputStream.nullInputStream(), printed, printed, Map.of()),
                arguments.toArray(String[]::new));
        return printed.toString(StandardCharsets.UTF_8);
    }

    /** In a folder of its own, so that what one example stores reaches no other. */
    private static Path emptyConfig() {
        try {
            return Files.writeString(
                    Files.createTempDirectory(folders, "example").resolve("mullion.yaml"), "data_dir: data\n");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
