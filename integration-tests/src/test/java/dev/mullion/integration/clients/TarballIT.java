package dev.mullion.integration.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.server.config.Config;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The tarball, unpacked into a path with a space. Under root it is run by a user who cannot write there. */
@Timeout(300)
@EnabledOnOs(OS.LINUX)
class TarballIT {
    private static final String VERSION = System.getProperty("mullion.version");

    @TempDir
    static Path folder;

    private static Path home;

    @BeforeAll
    static void unpack() throws IOException, InterruptedException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path apps = Files.createDirectory(folder.resolve("my apps"));
        Path tarball =
                Path.of("../server/target/mullion-" + VERSION + ".tar.gz").toAbsolutePath();
        assertThat(Launched.run(Launched.builder(folder, List.of("tar", "xzf", tarball.toString(), "-C", "my apps"))))
                .isEqualTo(new Launched(0, "", ""));
        home = apps.resolve("mullion-" + VERSION);
        assertThat(namesIn(apps)).containsExactly("mullion-" + VERSION);
    }

    @Test
    void runsTheDemoAndTellsItsVersion() throws Exception {
        Launched demo = Launched.run(mullion("demo", "--once"));
        assertThat(demo.err()).isEmpty();
        assertThat(demo.status()).isZero();
        assertThat(demo.out()).contains("(12 rows)", "(4 rows)", "jdbc:avatica:remote:");
        assertThat(namesIn(home.resolve("lib"))).allMatch(name -> name.endsWith(".jar"));
        assertThat(Launched.run(mullion("--version"))).isEqualTo(new Launched(0, "mullion " + VERSION + "\n", ""));
    }

    @Test
    void theExampleConfigWorksAsItIs() throws Exception {
        Launched check = Launched.run(mullion("check", "--config", home + "/etc/mullion.yaml"));
        assertThat(check.status()).as(check.err()).isZero();
        assertThat(check.out()).contains("shop", "web");
    }

    @Test
    void listsTheLicenceOfEveryJarAndOfNoOther() throws IOException {
        List<String> listed = Files.readAllLines(home.resolve("licenses/README.md")).stream()
                .filter(line -> line.startsWith("| `"))
                .flatMap(row -> Pattern.compile("`([^`]+)`")
                        .matcher(row.substring(0, row.indexOf(" |")))
                        .results())
                .map(name -> name.group(1))
                .toList();
        assertThat(Stream.concat(namesIn(home.resolve("lib")).stream(), namesIn(home.resolve("client")).stream())
                        .filter(name -> name.endsWith(".jar") && !name.startsWith("mullion-"))
                        .map(name -> name.replaceFirst("-\\d+\\..*", ""))
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(listed);
        assertThat(home.resolve("licenses/mysql-connector-j/LICENSE")).content().contains("Universal FOSS Exception");
        assertThat(home.resolve("licenses/calcite-core/META-INF/NOTICE")).isNotEmptyFile();
        assertThat(home.resolve("licenses/avatica/META-INF/NOTICE")).isNotEmptyFile();
    }

    @Test
    void holdsWhatTheUnitTheDockerfileAndTheDocsName() throws IOException {
        for (Path file : List.of(
                home.resolve("service/mullion.service"),
                home.resolve("docs/operate/deployment.md"),
                Path.of("../server/Dockerfile"))) {
            assertThat(Pattern.compile("/opt/mullion/([\\w./-]*\\w)")
                            .matcher(Files.readString(file))
                            .results()
                            .map(path -> home.resolve(path.group(1))))
                    .isNotEmpty()
                    .allMatch(Files::exists);
        }
        assertThat(home.resolve("completion/mullion"))
                .content()
                .startsWith("#!")
                .contains("hash-password");
    }

    @Test
    void systemdWaitsLongerThanTheServerDrains() throws IOException {
        String seconds = lineAfter("TimeoutStopSec=", home.resolve("service/mullion.service"));
        assertThat(Config.load(home.resolve("service/mullion.yaml"), Map.of())
                        .server()
                        .drainTimeout())
                .isLessThan(Duration.ofSeconds(Long.parseLong(seconds)));
    }

    @Test
    void theImagesHealthCheckTellsWhetherTheServerIsUp() throws Exception {
        String[] check =
                new ObjectMapper().readValue(lineAfter("    CMD ", Path.of("../server/Dockerfile")), String[].class);
        Process server = mullion("serve", "--config", home + "/etc/mullion.yaml", "--port", "0")
                .start();
        ProcessBuilder checking;
        try {
            String port = server.inputReader(StandardCharsets.UTF_8).readLine().replaceFirst(".*:(\\d+);.*", "$1");
            checking = Launched.builder(
                    folder,
                    Stream.of(check).map(word -> word.replace("8765", port)).toList());
            assertThat(Launched.run(checking)).isEqualTo(new Launched(0, "", ""));
        } finally {
            server.destroy();
            server.waitFor();
        }
        assertThat(Launched.run(checking).status()).isEqualTo(1);
    }

    private static String lineAfter(String start, Path file) throws IOException {
        return Files.readAllLines(file).stream()
                .filter(line -> line.startsWith(start))
                .findFirst()
                .orElseThrow()
                .substring(start.length());
    }

    private static ProcessBuilder mullion(String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        if (Files.getAttribute(folder, "unix:uid").equals(0)) {
            command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        command.add(home.resolve("bin/mullion").toString());
        command.addAll(List.of(arguments));
        ProcessBuilder builder = Launched.builder(folder, command);
        builder.environment().remove("MULLION_BUILD");
        builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        return builder;
    }

    private static List<String> namesIn(Path parent) throws IOException {
        try (Stream<Path> files = Files.list(parent)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }
}
