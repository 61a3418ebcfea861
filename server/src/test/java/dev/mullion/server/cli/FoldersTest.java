package dev.mullion.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.server.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FoldersTest {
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

    private List<String> problems(String yaml) throws IOException {
        return Folders.problems(Config.load(Files.writeString(folder.resolve("mullion.yaml"), yaml), Map.of()));
    }
}
