package dev.mullion.server.shell;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jline.reader.impl.history.DefaultHistory;

/** A history that forgets what may hold a secret. */
final class SafeHistory extends DefaultHistory {
    /** A word for a secret, anywhere in a name, or a URL with a password in it. */
    private static final Pattern SECRET = Pattern.compile(
            "(?i)passw(?:or)?d|passphrase|pwd|secret|token|credential|(?:api|access|private)[_ -]?key|identified\\s+by"
                    + "|authorization|bearer\\s|://[^/\\s:]*+:[^\\s@]*+@");

    /** Makes the file if it is new, readable by its owner alone. Empty if that cannot be done. */
    static Optional<Path> prepare(Path file) {
        try {
            Files.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
            if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.createFile(
                        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            }
            return Optional.of(file);
        } catch (FileAlreadyExistsException exists) {
            return Optional.of(file).filter(Files::isRegularFile).filter(Files::isWritable);
        } catch (IOException unwritable) {
            return Optional.empty();
        }
    }

    @Override
    public void add(Instant time, String line) {
        if (!SECRET.matcher(line).find() && !Directive.isQuit(line)) {
            super.add(time, line);
        }
    }
}
