package dev.mullion.integration.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.server.demo.DemoSources;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** sqlline and the tarball's client driver, with no class of ours, against {@code bin/mullion serve}. */
@Timeout(300)
@EnabledOnOs({OS.LINUX, OS.MAC})
class SqllineIT {
    private static final List<String> SOURCES = List.of("duck", "h2", "lite");
    private static final List<String> MODES = List.of("auto", "always", "never");
    private static final String LAST_AVERAGES = """
            '11','104.5000000000000000'
            '10','20.0000000000000000'
            '12','310.5000000000000000'
            """;

    @TempDir
    Path folder;

    @Test
    void everySourceAndSettingGivesTheSameRollingAverage() throws Exception {
        try (DemoSources demo = DemoSources.create()) {
            List<String> command = new ArrayList<>(List.of(Launched.MULLION.toString(), "serve", "--port", "0"));
            demo.urls().forEach((name, url) -> command.addAll(List.of("--source", name + "=" + url)));
            Path log = folder.resolve("server.log");
            Process server = Launched.builder(folder, command)
                    .redirectError(log.toFile())
                    .start();
            try {
                String ready = server.inputReader(StandardCharsets.UTF_8).readLine();
                assertThat(ready).as(Files.readString(log)).contains("jdbc:avatica:remote:");
                String url = ready.substring(ready.indexOf("jdbc:"));
                for (String serialization : List.of("protobuf", "json")) {
                    Launched sqlline = sqlline(url.replace("protobuf", serialization));
                    assertThat(sqlline.status()).as(sqlline.err()).isZero();
                    assertThat(sqlline.out())
                            .startsWith(LAST_AVERAGES.repeat(SOURCES.size() * MODES.size()))
                            .contains("'h2','PUBLIC','names','TABLE'", "'ticks','price','3','DECIMAL','10'");
                }
            } finally {
                server.destroy();
                server.waitFor();
            }
            assertThat(Files.readString(log))
                    .matches(
                            "PostgreSQL URL: \\S+\npsql .+\nThe console is at \\S+\nStopping once the running queries have ended\\.\n");
        }
    }

    private static String jarsIn(String folder) {
        return Path.of(folder).toAbsolutePath() + File.separator + "*";
    }

    private Launched sqlline(String url) throws IOException, InterruptedException {
        StringBuilder script = new StringBuilder();
        for (String mode : MODES) {
            script.append("SET pushdown = '").append(mode).append("';\n");
            for (String source : SOURCES) {
                script.append("""
                        SELECT id, avg3
                        FROM (query { ROLLING AVG(price) OVER 3 ROWS SORT t PER ticker AS avg3 (%s.ticks) }) r
                        WHERE id >= 10 ORDER BY ticker;
                        """.formatted(source));
            }
        }
        Files.writeString(folder.resolve("script.sql"), script + "!tables\n!columns ticks\n");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Duser.home=" + folder,
                "-Duser.timezone=Europe/Berlin",
                "-cp",
                jarsIn("target/clients") + File.pathSeparator + jarsIn("../server/target/dist/client"),
                "sqlline.SqlLine"));
        command.addAll(List.of("-u", url, "-n", "", "-p", "", "--run=script.sql"));
        command.addAll(List.of("--silent=true", "--outputformat=csv", "--showHeader=false"));
        return Launched.run(Launched.builder(folder, command));
    }
}
