package dev.mullion.engine.duckdb;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/**
 * DuckDB's driver unpacks its native library into the temporary folder, and removes it only at an orderly exit. Linux
 * tells which file that is, and lets it be removed while it is in use.
 */
final class UnpackedLibrary {
    private static final Path MAPPED = Path.of("/proc/self/maps");
    private static final Pattern FILE = Pattern.compile("/.*/libduckdb_java\\d+\\.so$");
    private static final AtomicBoolean REMOVED = new AtomicBoolean();

    private UnpackedLibrary() {}

    /** For once the library is loaded. */
    static void remove() {
        if (!Files.exists(MAPPED) || REMOVED.getAndSet(true)) {
            return;
        }
        try {
            for (String line : Files.readAllLines(MAPPED, StandardCharsets.ISO_8859_1)) {
                Matcher file = FILE.matcher(line);
                if (file.find()) {
                    Files.deleteIfExists(Path.of(file.group()));
                }
            }
        } catch (IOException failure) {
            LoggerFactory.getLogger(UnpackedLibrary.class).debug("DuckDB's library stays until the exit", failure);
        }
    }
}
