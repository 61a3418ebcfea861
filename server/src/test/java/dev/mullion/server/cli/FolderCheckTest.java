package dev.mullion.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.server.config.Config;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderCheckTest {
    @TempDir
    Path folder;

    @Test
    void aFolderThatCanBeMadeIsNoProblemAndIsNotMade() throws IOException {
        assertThat(problems("{data_dir: new/data, limits: {spill_dir: new/spill}}"))
                .isEmpty();
        assertThat(folder.resolve("new")).doesNotExist();
    }

    @Test
    void namesTheKeyAndWhatIsInTheWay() throws IOException {
        Path file = Files.createFile(folder.resolve("file"));
        assertThat(problems("{data_dir: file, limits: {spill_dir: file/spill}}"))
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("data_dir: " + file + " is not a folder"),
                        second -> assertThat(second).startsWith("limits.spill_dir: " + file + " is not a folder"));
    }

    @Test
    void aStatementThatNeedsTheFolderNamesItsKey() throws IOException {
        Files.createFile(folder.resolve("file"));
        assertThat(failureOf("data_dir: file", "CREATE VIEW v AS SELECT 1 AS a"))
                .contains("[STORE_FAILED]", "a file is in the way", "check data_dir")
                .doesNotContain("Exception");
        assertThat(failureOf(
                        "limits: {spill_dir: file/spill}", "SELECT COUNT(*) FROM (VALUES (1), (2)) t(a) GROUP BY a"))
                .contains("[CONFIG]", "set limits.spill_dir")
                .doesNotContain("Exception");
    }

    private String failureOf(String yaml, String statement) throws IOException {
        Path config = Files.writeString(folder.resolve("mullion.yaml"), yaml);
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = Terminal.of(InputStream.nullInputStream(), OutputStream.nullOutputStream(), err, Map.of());
        assertThat(Main.run(terminal, "run", "--config", config.toString(), "-e", statement))
                .isNotZero();
        return err.toString(StandardCharsets.UTF_8);
    }

    private List<String> problems(String yaml) throws IOException {
        return FolderCheck.problems(Config.load(Files.writeString(folder.resolve("mullion.yaml"), yaml), Map.of()));
    }
}
