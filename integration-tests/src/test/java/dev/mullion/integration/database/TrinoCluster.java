package dev.mullion.integration.database;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * A Trino coordinator and its workers on loopback, from local binaries, with only the plugins that its catalogs use. It
 * runs until this JVM exits.
 */
public final class TrinoCluster {
    private static final String LOOPBACK = "127.0.0.1";

    private static final Set<String> CONNECTORS = Set.of("memory", "postgresql", "mysql", "mariadb");

    /** What Trino's deployment guide asks for. */
    private static final List<String> JVM_OPTIONS = List.of(
            "-XX:+UseG1GC",
            "-XX:G1HeapRegionSize=32M",
            "-XX:+ExplicitGCInvokesConcurrent",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:ReservedCodeCacheSize=512M",
            "-XX:PerMethodRecompilationCutoff=10000",
            "-XX:PerBytecodeRecompilationCutoff=10000",
            "-Djdk.nio.maxCachedBufferSize=2000000",
            "-Dfile.encoding=UTF-8",
            "-Duser.timezone=UTC");

    private final Path home = home();
    private final int port = LocalProcess.freePort();
    private final Map<String, Map<String, String>> catalogs;
    private final int workerCount;
    private final String heap;
    private final List<LocalProcess> workers = new ArrayList<>();

    private TrinoCluster(Map<String, Map<String, String>> catalogs, int workerCount, String heap) {
        this.catalogs = catalogs;
        this.workerCount = workerCount;
        this.heap = heap;
    }

    /**
     * Returns when every node has started.
     *
     * @param catalogs the properties of each catalog, by its name; with none, they are {@linkplain #addCatalog added} later
     * @param workers how many beside the coordinator; with none, the coordinator does the work
     * @param heap of each node, such as {@code 2g}
     */
    public static TrinoCluster start(Map<String, Map<String, String>> catalogs, int workers, String heap) {
        TrinoCluster cluster = new TrinoCluster(catalogs, workers, heap);
        cluster.startNode(
                cluster.port,
                Map.of(
                        "coordinator",
                        "true",
                        "node-scheduler.include-coordinator",
                        String.valueOf(workers == 0),
                        "query-manager.required-workers",
                        String.valueOf(Math.max(1, workers)),
                        // By default it waits five minutes for a worker to come back.
                        "query.remote-task.max-error-duration",
                        "15s"));
        for (int worker = 0; worker < workers; worker++) {
            cluster.workers.add(cluster.startNode(LocalProcess.freePort(), Map.of("coordinator", "false")));
        }
        return cluster;
    }

    /** Where Trino is installed. Throws, saying how to install it, if it is not. */
    public static Path home() {
        return Tools.find("trino-server")
                .map(launcher -> launcher.getParent().getParent())
                // conda-forge puts a script in bin and the installation in opt.
                .map(folder ->
                        Files.isDirectory(folder.resolve("plugin")) ? folder : folder.resolve("opt/trino-server"))
                .orElseThrow(() -> Tools.missing(
                        "Trino",
                        "run micromamba create -p ${MULLION_TEST_TOOLS:-/opt/mullion-test}/trino -c conda-forge"
                                + " trino-server=434",
                        false));
    }

    /** A catalog on PostgreSQL, MySQL or MariaDB. In the last two, the database is a schema of the catalog. */
    public static Map<String, String> catalog(TestDatabase database) {
        String url = database.name().equals("postgresql")
                ? database.url()
                : database.url().replaceFirst("(//[^/]+)/[^?]*", "$1");
        return Map.of("connector.name", database.name(), "connection-url", url);
    }

    /** For Trino's own driver. */
    public String url() {
        return "jdbc:trino://" + LOOPBACK + ":" + port + "?user=mullion";
    }

    /** Makes a catalog on a cluster that started with none, and gives its name. */
    public static String addCatalog(String url, Map<String, String> properties) {
        String name = "catalog_" + UUID.randomUUID().toString().substring(0, 8);
        String others = properties.entrySet().stream()
                .filter(entry -> !entry.getKey().equals("connector.name"))
                .map(entry -> '"' + entry.getKey() + "\" = '" + entry.getValue().replace("'", "''") + "'")
                .collect(Collectors.joining(", "));
        Server.execute(
                url,
                "CREATE CATALOG " + name + " USING " + properties.get("connector.name")
                        + (others.isEmpty() ? "" : " WITH (" + others + ")"));
        return name;
    }

    /** Ends a worker's process at once. */
    public void killWorker(int index) {
        workers.get(index).kill();
    }

    private LocalProcess startNode(int nodePort, Map<String, String> role) {
        LocalProcess process = new LocalProcess("trino");
        Map<String, String> config = new HashMap<>(role);
        config.put("http-server.http.port", String.valueOf(nodePort));
        config.put("http-server.log.enabled", "false");
        config.put("discovery.uri", "http://" + LOOPBACK + ":" + port);
        if (catalogs.isEmpty()) {
            config.put("catalog.management", "dynamic");
        }
        config.put("node.environment", "test");
        config.put("node.bind-ip", LOOPBACK);
        config.put("node.internal-address", LOOPBACK);
        try {
            install(process.folder(), config);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        List<String> command = new ArrayList<>(List.of(java().toString(), "-Xmx" + heap));
        command.addAll(JVM_OPTIONS);
        if (workerCount > 0) {
            // Several nodes on one machine would spend most of a short test compiling.
            command.add("-XX:TieredStopAtLevel=1");
        }
        command.addAll(List.of(
                "-Dconfig=etc/config.properties", "-cp", home.resolve("lib") + "/*", "io.trino.server.TrinoServer"));
        process.start(() -> hasStarted(nodePort), command.toArray(String[]::new));
        return process;
    }

    /** Trino runs on few versions of Java, so the one installed with it comes first. */
    private Path java() {
        Path own = home.resolve("../../bin/java");
        return Files.isExecutable(own) ? own : Path.of(System.getProperty("java.home"), "bin", "java");
    }

    private void install(Path folder, Map<String, String> config) throws IOException {
        write(folder.resolve("etc/config.properties"), config);
        Path plugins = Files.createDirectory(folder.resolve("plugin"));
        Set<String> connectors = new HashSet<>(catalogs.isEmpty() ? CONNECTORS : Set.of());
        Files.createDirectories(folder.resolve("etc/catalog"));
        for (Map.Entry<String, Map<String, String>> catalog : catalogs.entrySet()) {
            write(folder.resolve("etc/catalog/" + catalog.getKey() + ".properties"), catalog.getValue());
            connectors.add(catalog.getValue().get("connector.name"));
        }
        for (String plugin : connectors) {
            Files.createSymbolicLink(
                    plugins.resolve(plugin), home.resolve("plugin").resolve(plugin));
        }
    }

    private static void write(Path file, Map<String, String> values) throws IOException {
        Properties properties = new Properties();
        properties.putAll(values);
        Files.createDirectories(file.getParent());
        try (OutputStream output = Files.newOutputStream(file)) {
            properties.store(output, null);
        }
    }

    private static boolean hasStarted(int nodePort) {
        try (InputStream reply = URI.create("http://" + LOOPBACK + ":" + nodePort + "/v1/info")
                .toURL()
                .openStream()) {
            return new String(reply.readAllBytes(), StandardCharsets.UTF_8).contains("\"starting\":false");
        } catch (IOException notYet) {
            return false;
        }
    }
}
