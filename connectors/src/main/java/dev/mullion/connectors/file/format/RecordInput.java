package dev.mullion.connectors.file.format;

import dev.mullion.connectors.config.FileConfig.Format;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The bytes of one file or page. They can be read any number of times. */
public interface RecordInput {
    /** Its path or URL, for messages. Holds no secret. */
    String label();

    Format format();

    /** The encoding that came with the bytes. The {@code encoding} option and a byte-order mark overrule it. */
    default Optional<Charset> charset() {
        return Optional.empty();
    }

    default List<KeyFolders.Value> folders() {
        return List.of();
    }

    /** Present for a file, which can also be read out of order. */
    default Optional<Path> wholeFile() {
        return Optional.empty();
    }

    InputStream open() throws IOException;
}
