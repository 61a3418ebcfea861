package dev.mullion.integration.database;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** Servers in Docker. Testcontainers removes them when the JVM exits. */
public final class Containers {
    private static final Supplier<Boolean> AVAILABLE = Suppliers.memoize(
            () -> clientReachesEngine() && DockerClientFactory.instance().isDockerAvailable());

    private Containers() {}

    public static boolean areAvailable() {
        ServerUse.note();
        return !ServerUse.isHidden() && AVAILABLE.get();
    }

    /**
     * Starts an image and gives the {@code host:port} of its server.
     *
     * @param ready a pattern for the line of its log that says it is ready
     * @param times how often that line comes; many images start their server once to set it up, and then again
     */
    public static String start(String image, int port, Map<String, String> environment, String ready, int times) {
        ServerUse.requireShown(image);
        GenericContainer<?> container = new GenericContainer<>(image);
        container.withEnv(environment).withExposedPorts(port);
        // Db2 sets kernel parameters as it starts.
        container.withPrivilegedMode(image.contains("/db2"));
        container.waitingFor(
                Wait.forLogMessage("(?s).*" + ready + ".*", times).withStartupTimeout(Duration.ofMinutes(15)));
        container.start();
        return container.getHost() + ":" + container.getMappedPort(port);
    }

    /** Docker's own client says no at once, where Testcontainers takes seconds. */
    private static boolean clientReachesEngine() {
        try {
            Process client = new ProcessBuilder("docker", "version")
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            boolean answered = client.waitFor(10, TimeUnit.SECONDS) && client.exitValue() == 0;
            client.destroy();
            return answered;
        } catch (IOException noClient) {
            return System.getenv("DOCKER_HOST") != null;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
