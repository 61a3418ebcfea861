package dev.mullion.integration.benchmark;

import dev.mullion.integration.database.LocalProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code mullion serve} in a process of its own. */
final class ServedMullion implements AutoCloseable {
    private final Process process;
    private final String url;

    /**
     * @param javaOptions empty for the launcher's own
     * @param limits as after {@code limits:} in a config
     */
    ServedMullion(Map<String, String> sources, String javaOptions, String limits) {
        this("limits: " + limits, sources, javaOptions);
    }

    ServedMullion(String config) {
        this(config, Map.of(), "");
    }

    private ServedMullion(String config, Map<String, String> sources, String javaOptions) {
        Path folder = new LocalProcess("server").folder();
        List<String> command = new ArrayList<>(
                List.of(System.getProperty("mullion.launcher"), "serve", "--port", "0", "--config", "mullion.yaml"));
        sources.forEach((name, address) -> command.addAll(List.of("--source", name + "=" + address)));
        ProcessBuilder serve =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        serve.environment().put("MULLION_JAVA_OPTS", javaOptions);
        try {
            Files.writeString(folder.resolve("mullion.yaml"), config + "\n");
            process = serve.start();
            Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
            BufferedReader output = process.inputReader(StandardCharsets.UTF_8);
            url = awaitUrl(output);
            // A full pipe would stop the server.
            Thread reader = new Thread(() -> output.lines().forEach(line -> {}));
            reader.setDaemon(true);
            reader.start();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String awaitUrl(BufferedReader output) throws IOException {
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            Matcher found = Pattern.compile("jdbc:avatica:\\S+").matcher(line);
            if (found.find()) {
                return found.group();
            }
            System.err.println(line);
        }
        throw new IOException("the server did not start");
    }

    String url() {
        return url;
    }

    /** For PostgreSQL's driver. */
    String postgresUrl() {
        return url.replaceFirst(".*//([^;]+);.*", "jdbc:postgresql://$1/mullion");
    }

    @Override
    public void close() {
        process.toHandle().destroy();
        process.onExit().join();
    }
}
