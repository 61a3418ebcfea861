package dev.mullion.integration.database;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Finds servers' programs on this machine. */
public final class Tools {
    private Tools() {}

    /** The first program of this name under MULLION_TEST_TOOLS, on the PATH, or where Debian puts it. */
    public static Optional<Path> find(String program) {
        return all(program).findFirst();
    }

    /** Every program of this name, as the file that any link leads to. */
    public static Stream<Path> all(String program) {
        ServerUse.note();
        if (ServerUse.isHidden()) {
            return Stream.empty();
        }
        Path tools = Path.of(System.getenv().getOrDefault("MULLION_TEST_TOOLS", "/opt/mullion-test"));
        Stream<Path> path = Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(Path::of);
        return Stream.of(
                        binFolders(tools),
                        path,
                        binFolders(Path.of("/usr/lib/postgresql")),
                        Stream.of(Path.of("/usr/sbin")))
                .flatMap(folders -> folders)
                .map(folder -> folder.resolve(program))
                .filter(Files::isExecutable)
                .map(Tools::real);
    }

    /**
     * What to throw when a server cannot be had: it skips the test, with a line that says how to get it.
     *
     * @param required whether it fails the test instead under CI=true, unless servers are hidden
     */
    public static RuntimeException missing(String server, String how, boolean required) {
        String message = server + " is not available to the tests: " + how;
        if (required && !ServerUse.isHidden() && "true".equals(System.getenv("CI"))) {
            return new IllegalStateException(message);
        }
        System.err.println("Skipping tests. " + message);
        return new TestAbortedException(message);
    }

    private static Stream<Path> binFolders(Path parent) {
        File[] children = Objects.requireNonNullElse(parent.toFile().listFiles(), new File[0]);
        return Stream.of(children)
                .sorted(Comparator.reverseOrder())
                .map(child -> child.toPath().resolve("bin"));
    }

    private static Path real(Path program) {
        try {
            return program.toRealPath();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
