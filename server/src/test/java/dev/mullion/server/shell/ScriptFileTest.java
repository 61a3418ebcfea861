package dev.mullion.server.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptFileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aByteOrderMarkIsNoPartOfTheScript(String charset) throws IOException {
        Path file = Files.writeString(folder.resolve("marked.sql"), "\uFEFFπ a (R)", Charset.forName(charset));
        assertThat(ScriptFile.read(file.toString())).isEqualTo("π a (R)");
    }

    @Test
    void eachFaultHasItsOwnWords() throws IOException {
        Path latin = Files.write(folder.resolve("latin.sql"), new byte[] {'\'', (byte) 0xE9, '\''});
        assertThatThrownBy(() -> ScriptFile.read(latin.toString())).hasMessageContaining("is not UTF-8");
        assertThatThrownBy(() -> ScriptFile.read(folder.resolve("gone.sql").toString()))
                .hasMessageContaining("there is no file");
        assertThatThrownBy(() -> ScriptFile.read(folder.toString())).hasMessageContaining("is it a file");
    }
}
