package dev.mullion.integration.serving;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.plan.Each;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;

/** Loads a real server process, then checks that it gives back what it took. Arguments: the launcher, and minutes. */
public final class Soak {
    private static final Duration LONGEST_WARM_UP = Duration.ofMinutes(1);
    private static final Duration LONGEST_REST = Duration.ofMinutes(2);
    private static final long HEAP_SLACK_MB = 24;
    private static final long RESIDENT_SLACK_MB = 200;
    private static final long THREAD_SLACK = 4;

    private final Served server;
    private final TestDatabase database;

    private record Usage(long heapMb, long residentMb, long threads, long connections) {
        boolean isBackAt(Usage baseline) {
            return heapMb <= baseline.heapMb + HEAP_SLACK_MB
                    && residentMb <= baseline.residentMb + RESIDENT_SLACK_MB
                    && threads <= baseline.threads + THREAD_SLACK
                    && connections <= baseline.connections;
        }

        void print(String when) {
            System.out.printf(
                    Locale.ROOT,
                    "%-10s live heap %4d MB, resident %5d MB, %4d threads, %3d source connections%n",
                    when,
                    heapMb,
                    residentMb,
                    threads,
                    connections);
        }
    }

    private Soak(Served server, TestDatabase database) {
        this.server = server;
        this.database = database;
    }

    public static void main(String[] arguments) throws Exception {
        // The driver shares 25 sockets among all the connections of a JVM.
        System.setProperty("avatica.pooled.connections.per.route", String.valueOf(Workload.CLIENTS));
        Duration length = Duration.ofSeconds((long) (60 * Double.parseDouble(arguments[1])));
        Path folder = Files.createTempDirectory("mullion-soak-");
        TestDatabase database = TestDatabases.create("postgresql");
        boolean passed;
        try (Served server = new Served(folder, Workload.prepare(database, folder), Optional.of(arguments[0]))) {
            Runtime.getRuntime().addShutdownHook(new Thread(server::close));
            passed = new Soak(server, database).run(length);
        } finally {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        System.out.println(passed ? "PASSED" : "FAILED");
        System.exit(passed ? 0 : 1);
    }

    private boolean run(Duration length) throws Exception {
        usage().print("at start");
        Workload warmUp = load(Collections.min(List.of(length.dividedBy(4), LONGEST_WARM_UP)));
        rest(() -> Sql.sessions(database, "true") == 0);
        Usage baseline = usage();
        baseline.print("baseline");

        Duration before = processorTime();
        Workload workload = load(length);
        Duration spent = processorTime().minus(before);
        usage().print("at the end");
        System.out.println("peak       resident "
                + (Long.parseLong(output(
                                        "grep",
                                        "VmHWM",
                                        "/proc/" + server.process().pid() + "/status")
                                .replaceAll("\\D", ""))
                        >> 10)
                + " MB");
        rest(() -> usage().isBackAt(baseline));
        Usage rested = usage();
        rested.print("rested");

        List<String> faults = new ArrayList<>(warmUp.faults());
        faults.addAll(workload.faults());
        server.log()
                .lines()
                .filter(line -> line.matches("(WARN|ERROR|Exception).*"))
                .forEach(faults::add);
        System.out.printf(
                Locale.ROOT,
                "%d clients for %d s, with %d s of the server's CPU: %,d right answers with %,d rows, %,d busy, %,d wrong or failed%n%s%n",
                Workload.CLIENTS,
                length.toSeconds(),
                spent.toSeconds(),
                workload.done().values().stream().mapToLong(count -> count).sum(),
                workload.rowsChecked(),
                workload.busy(),
                faults.size(),
                workload.done());
        faults.stream().distinct().limit(20).forEach(System.out::println);
        return faults.isEmpty() && workload.done().size() == Workload.Step.values().length && rested.isBackAt(baseline);
    }

    private Workload load(Duration length) throws Exception {
        long end = System.nanoTime() + length.toNanos();
        Workload workload = new Workload(server);
        List<Future<Integer>> careless = Each.index(
                3, number -> Sql.start(() -> workload.beCareless(number, () -> end - System.nanoTime() > 0)));
        workload.run(steps -> end - System.nanoTime() > 0);
        for (Future<Integer> user : careless) {
            System.out.println("A careless user was refused " + user.get() + " times");
        }
        return workload;
    }

    /** Idle threads and connections are kept for a while, in case they are wanted again. */
    private static void rest(Callable<Boolean> rested) throws Exception {
        long end = System.nanoTime() + LONGEST_REST.toNanos();
        do {
            Thread.sleep(15_000);
        } while (!rested.call() && end - System.nanoTime() > 0);
    }

    private Duration processorTime() {
        return server.process().info().totalCpuDuration().orElse(Duration.ZERO);
    }

    private Usage usage() throws Exception {
        String pid = String.valueOf(server.process().pid());
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        // The histogram collects the garbage first, and ends with its total.
        String histogram = output(jcmd, pid, "GC.class_histogram");
        return new Usage(
                Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) >> 20,
                Long.parseLong(output("ps", "-o", "rss=", "-p", pid)) >> 10,
                output(jcmd, pid, "Thread.print")
                        .lines()
                        .filter(line -> line.matches("\".*\" #\\d+.*"))
                        .count(),
                Sql.sessions(database, "true"));
    }

    private static String output(String... command) throws IOException {
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
    }
}
