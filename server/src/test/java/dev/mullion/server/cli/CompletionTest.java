package dev.mullion.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Types a line and Tab into an interactive bash, whose {@code mullion} only prints its arguments. */
@Timeout(60)
@EnabledOnOs(OS.LINUX)
class CompletionTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void writeScript() throws IOException {
        try (OutputStream script = Files.newOutputStream(folder.resolve("completion"))) {
            Terminal terminal = Terminal.of(InputStream.nullInputStream(), script, System.err, Map.of());
            assertThat(Main.run(terminal, "completion")).isZero();
        }
        Files.writeString(folder.resolve("rc"), "source ./completion; mullion() { echo \"$@\"; }");
        Files.createFile(folder.resolve("shop.yaml"));
        Files.createFile(folder.resolve("report.sql"));
    }

    @ParameterizedTest
    @CsvSource({
        "ha, hash-password",
        "demo --o, demo --once",
        "run --format c, run --format csv",
        "capabilities --format m, capabilities --format markdown",
        "serve --config sh, serve --config shop.yaml",
        "run rep, run report.sql",
        "shell --source s=sh, shell --source s=shop.yaml"
    })
    void tabCompletes(String typed, String completed) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("bash", "--rcfile", "rc", "-i")
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().putAll(Map.of("HOME", folder.toString(), "INPUTRC", "/dev/null", "TERM", "dumb"));
        Process bash = builder.start();
        try (OutputStream keys = bash.getOutputStream()) {
            keys.write(("mullion " + typed + "\t\n").getBytes(StandardCharsets.UTF_8));
        }
        assertThat(new String(bash.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .endsWith(completed + "\n");
        assertThat(bash.waitFor()).isZero();
    }
}
