package dev.mullion.integration.database;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Hides every server under {@code -Dmullion.test.servers=hidden}, and notes which test classes ask for one: each leaves
 * a file of its name in {@code target/server-use/shown} or {@code hidden}. JUnit applies it to all tests, so CI can run
 * those classes again without their servers and needs no list of them.
 */
public final class ServerUse implements AfterAllCallback {
    /** A JVM runs one test class at a time. */
    private static final AtomicBoolean ASKED = new AtomicBoolean();

    static boolean isHidden() {
        return "hidden".equals(System.getProperty("mullion.test.servers"));
    }

    /** The running test wants a server, whether or not an earlier one has started it. */
    static void note() {
        ASKED.set(true);
    }

    /** Fails a test that has found a server's program by some way that cannot be hidden. */
    static void requireShown(String server) {
        if (isHidden()) {
            throw new IllegalStateException(server + " was started while servers are hidden; find it through Tools");
        }
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        Class<?> tests = context.getRequiredTestClass();
        if (tests.getEnclosingClass() == null && ASKED.getAndSet(false)) {
            Path folder = Files.createDirectories(Path.of("target", "server-use", isHidden() ? "hidden" : "shown"));
            Files.writeString(folder.resolve(tests.getName()), "");
        }
    }
}
