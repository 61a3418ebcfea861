package dev.mullion.integration.database;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A server that runs from local binaries in a temporary folder. Both are gone when the JVM has exited. */
public final class LocalProcess {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final String name;
    private final Path folder;
    private final List<String> prefix = new ArrayList<>();
    private final List<Process> started = new CopyOnWriteArrayList<>();

    public LocalProcess(String name) {
        this.name = name;
        try {
            folder = Files.createTempDirectory("mullion-" + name + "-");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    }

    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public Path folder() {
        return folder;
    }

    /** For a server that refuses to run as root: if we are root, the commands from now on run as {@code nobody}. */
    public void avoidRoot() {
        if (System.getProperty("user.name").equals("root")) {
            run("chown", "-R", "nobody", folder.toString());
            prefix.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
        }
    }

    /** Runs a command to its end. */
    public void run(String... command) {
        Process process = launch(command);
        await(() -> !process.isAlive());
        if (process.exitValue() != 0) {
            throw failed(command[0] + " failed");
        }
    }

    /** Starts the server, and waits until it is ready. */
    public void start(BooleanSupplier ready, String... command) {
        ServerUse.requireShown(name);
        Process process = launch(command);
        await(() -> !process.isAlive() || ready.getAsBoolean());
        if (!process.isAlive()) {
            throw failed("it stopped while starting");
        }
    }

    private Process launch(String... command) {
        try {
            Process process = new ProcessBuilder(
                            Stream.concat(prefix.stream(), Stream.of(command)).toList())
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log().toFile()))
                    .start();
            started.add(process);
            return process;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void await(BooleanSupplier done) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!done.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw failed("it was not ready in time");
            }
            try {
                TimeUnit.MILLISECONDS.sleep(100);
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                throw failed("the wait was interrupted");
            }
        }
    }

    private Path log() {
        return folder.resolve("process.log");
    }

    private IllegalStateException failed(String what) {
        try {
            return new IllegalStateException("cannot start " + name + ": " + what + "\n" + Files.readString(log()));
        } catch (IOException noLog) {
            return new IllegalStateException("cannot start " + name + ": " + what, noLog);
        }
    }

    /** Ends the server at once, and keeps its folder. */
    public void kill() {
        for (Process process : started) {
            if (process.isAlive()) {
                List<ProcessHandle> children = process.descendants().toList();
                process.destroyForcibly().onExit().join();
                children.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    /** The data is thrown away, so nothing is gained by waiting for a clean shutdown. */
    private void stop() {
        kill();
        delete(folder.toFile());
    }

    private static void delete(File file) {
        File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        Stream.of(Objects.requireNonNullElse(children, new File[0])).forEach(LocalProcess::delete);
        if (!file.delete() && file.exists()) {
            System.err.println("Could not remove " + file);
        }
    }
}
