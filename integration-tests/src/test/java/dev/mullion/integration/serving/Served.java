package dev.mullion.integration.serving;

import dev.mullion.engine.language.parse.ControlCommand;
import dev.mullion.engine.session.Engine;
import dev.mullion.integration.database.LocalProcess;
import dev.mullion.server.access.PasswordHash;
import dev.mullion.server.config.Config;
import dev.mullion.server.console.Operations;
import dev.mullion.server.endpoint.Endpoint;
import dev.mullion.server.serve.Reloader;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.condition.OS;

/**
 * A server on a config file, in this JVM or, with {@code -Dmullion.test.launcher=bin/mullion}, as a process. In a
 * config, {@code HASH(word)} stands for the hash of that password. Each user's password is their name and "-secret".
 */
public final class Served implements AutoCloseable {
    private static final Pattern HASH = Pattern.compile("HASH\\((.+?)\\)");
    private static final Map<String, String> HASHES = new ConcurrentHashMap<>();

    private final Path file;
    private final Optional<String> launcher;
    private final int port = LocalProcess.freePort();
    private Runnable stop = () -> {};
    private Process process;
    private Engine engine;

    public Served(Path folder, String config) throws IOException {
        this(folder, config, Optional.ofNullable(System.getProperty("mullion.test.launcher")));
    }

    Served(Path folder, String config, Optional<String> launcher) throws IOException {
        this.file = Files.createTempDirectory(folder, "server").resolve("mullion.yaml");
        this.launcher = launcher;
        write(config);
        start();
    }

    /** Always in this JVM, so that a test can reach its {@link #engine}. */
    public static Served inProcess(Path folder, String config) throws IOException {
        return new Served(folder, config, Optional.empty());
    }

    void write(String config) throws IOException {
        Files.writeString(
                file,
                HASH.matcher(config)
                        .replaceAll(found -> HASHES.computeIfAbsent(
                                found.group(1),
                                password -> PasswordHash.of(password, PasswordHash.FEWEST_ITERATIONS)
                                        .text())));
    }

    /** Starts it, always on the same port. */
    void start() throws IOException {
        if (launcher.isPresent()) {
            launch(launcher.get());
            return;
        }
        Config config = Config.load(file, Map.of());
        engine = config.openEngine();
        Endpoint endpoint = Endpoint.start(engine, config.server().withPort(port));
        Operations.mount(engine, endpoint);
        engine.handle(
                ControlCommand.Reload.class, new Reloader(() -> Config.load(file, Map.of()), config, engine, endpoint));
        stop = () -> {
            endpoint.close();
            engine.close();
        };
    }

    private void launch(String command) throws IOException {
        // Under nohup a process inherits an ignored SIGHUP, which no JVM takes back.
        List<String> words =
                new ArrayList<>(OS.LINUX.isCurrentOs() ? List.of("env", "--default-signal=HUP") : List.of());
        words.addAll(List.of(command, "serve", "--config", file.toString(), "--port", String.valueOf(port)));
        ProcessBuilder builder = new ProcessBuilder(words);
        builder.environment().put("MULLION_BUILD", "never");
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        // A killed server leaves its spill folder behind.
        builder.environment()
                .merge("JAVA_OPTS", "-Djava.io.tmpdir=" + file.getParent(), (given, more) -> given + " " + more);
        Process started = builder.redirectError(logFile().toFile()).start();
        process = started;
        stop = () -> started.destroyForcibly().onExit().join();
        BufferedReader out = started.inputReader(StandardCharsets.UTF_8);
        if (out.readLine() == null) {
            throw new IllegalStateException("the server did not start: " + log());
        }
    }

    public Engine engine() {
        return engine;
    }

    Process process() {
        return process;
    }

    /** What the process has written to standard error. */
    String log() throws IOException {
        return Files.readString(logFile());
    }

    private Path logFile() {
        return file.resolveSibling("server.log");
    }

    int port() {
        return port;
    }

    public String httpUrl() {
        return "http://127.0.0.1:" + port;
    }

    /** For PostgreSQL's JDBC driver. */
    public String postgresUrl(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database;
    }

    static String jdbcUrl(String httpUrl) {
        return "jdbc:avatica:remote:url=" + httpUrl + ";serialization=protobuf";
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(jdbcUrl(httpUrl()));
    }

    public Connection connect(String user) throws SQLException {
        return connect(user, user + "-secret");
    }

    Connection connect(String user, String password) throws SQLException {
        return DriverManager.getConnection(jdbcUrl(httpUrl()), user, password);
    }

    /** A connection by PostgreSQL's protocol, or else by Avatica's. */
    public Connection connect(String user, boolean postgres) throws SQLException {
        return postgres ? DriverManager.getConnection(postgresUrl("mullion"), user, user + "-secret") : connect(user);
    }

    /** Stops it with no drain. */
    @Override
    public void close() {
        stop.run();
    }
}
