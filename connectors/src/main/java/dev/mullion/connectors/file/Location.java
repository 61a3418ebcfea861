package dev.mullion.connectors.file;

import dev.mullion.connectors.file.format.RecordReader;
import dev.mullion.engine.error.ErrorCode;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A file, a folder or a glob.
 *
 * @param root the file or folder; for a glob, the folder before its first wildcard
 * @param label the root as the config spells it
 * @param glob the pattern below the root; empty when there is none
 * @param sheet present where it is one sheet of a workbook
 */
record Location(Path root, String label, String glob, Optional<String> sheet) {
    Location(Path root, String label, String glob) {
        this(root, label, glob, Optional.empty());
    }

    /** A path that exists is taken as it is, even if its name has wildcards. */
    static Location of(Path base, String written) {
        try {
            int wildcard = IntStream.range(0, written.length())
                    .filter(at -> "*?[{".indexOf(written.charAt(at)) >= 0)
                    .findFirst()
                    .orElse(-1);
            if (wildcard < 0 || Files.exists(base.resolve(written))) {
                return new Location(base.resolve(written), written, "");
            }
            int cut = written.lastIndexOf('/', wildcard) + 1;
            return new Location(
                    base.resolve(written.substring(0, cut)), written.substring(0, cut), written.substring(cut));
        } catch (InvalidPathException invalid) {
            throw ErrorCode.CONFIG.error(
                    written + " cannot be a path under this system's locale: " + invalid.getReason());
        }
    }

    boolean isFolder() {
        return glob.isEmpty() && Files.isDirectory(root);
    }

    Location at(Optional<String> other) {
        return new Location(root, label, glob, other);
    }

    Location child(Path path) {
        return new Location(path, labelOf(path), "");
    }

    String labelOf(Path path) {
        String below = root.relativize(path).toString();
        return below.isEmpty() || label.isEmpty() || label.endsWith("/") ? label + below : label + "/" + below;
    }

    /** What a folder directly holds, but for hidden entries. */
    List<Path> entries() {
        try (Stream<Path> entries = Files.list(root)) {
            return entries.filter(entry -> !isHidden(entry)).sorted().toList();
        } catch (IOException failure) {
            throw RecordReader.unreadable(label, failure);
        }
    }

    /** The file itself, the files that the glob matches, or those at any depth in the folder that pass the test. */
    List<Path> files(Predicate<Path> inFolder) {
        if (glob.isEmpty() && !isFolder()) {
            return List.of(root);
        }
        int depth = glob.isEmpty() || glob.contains("**") ? Integer.MAX_VALUE : glob.split("/", -1).length;
        Predicate<Path> wanted = glob.isEmpty() ? inFolder : matcher();
        List<Path> found = new ArrayList<>();
        try {
            Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), depth, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                    return !folder.equals(root) && isHidden(folder)
                            ? FileVisitResult.SKIP_SUBTREE
                            : FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    if (!attributes.isDirectory() && !isHidden(file) && wanted.test(file)) {
                        found.add(file);
                    }
                    return FileVisitResult.CONTINUE;
                }
            });
        } catch (IOException failure) {
            throw RecordReader.unreadable(toString(), failure);
        }
        return found.stream().sorted().toList();
    }

    @Override
    public String toString() {
        return label + glob;
    }

    private Predicate<Path> matcher() {
        try {
            // Java's ** followed by a slash needs a folder; in shells it also matches none.
            String pattern = glob.contains("{") ? glob : glob.replace("**/", "{**/,}");
            PathMatcher matcher = root.getFileSystem().getPathMatcher("glob:" + pattern);
            return file -> matcher.matches(root.relativize(file));
        } catch (PatternSyntaxException invalid) {
            throw ErrorCode.CONFIG.error(this + " is neither a file nor a glob: " + invalid.getDescription());
        }
    }

    /** Dot files, an office program's lock files, and what Spark and Hadoop leave beside their output. */
    private static boolean isHidden(Path entry) {
        return String.valueOf(entry.getFileName())
                .matches("(?s)(\\.|~\\$|__MACOSX|_SUCCESS|_temporary|_(common_)?metadata).*");
    }
}
