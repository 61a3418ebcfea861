package dev.mullion.integration.benchmark;

import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Says what a benchmark ran on. */
final class Machine {
    private static final double IDLE_LOAD = 0.15;
    private static final Duration GLANCE = Duration.ofMillis(100);
    private static final int MOST_GLANCES = 50;

    private Machine() {}

    /** A JVM goes on compiling after its query has ended, and that must not count against the next contender. */
    static void awaitIdle() {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        // Each reading is of the time since the last.
        system.getCpuLoad();
        int glances = 0;
        do {
            Uninterruptibles.sleepUninterruptibly(GLANCE);
        } while (system.getCpuLoad() > IDLE_LOAD && ++glances < MOST_GLANCES);
    }

    static String describe() {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        return String.format(
                Locale.ROOT,
                "%d cores (%s), %.0f GB, %s, Java %s; load average %.1f at the start.",
                system.getAvailableProcessors(),
                processor().orElse(system.getArch()),
                system.getTotalMemorySize() / 1e9,
                system.getName(),
                System.getProperty("java.version"),
                system.getSystemLoadAverage());
    }

    private static Optional<String> processor() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
            return lines.filter(line -> line.startsWith("model name"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst();
        } catch (IOException notLinux) {
            return Optional.empty();
        }
    }

    static String product(String url) {
        try (Connection connection = DriverManager.getConnection(url)) {
            DatabaseMetaData about = connection.getMetaData();
            return about.getDatabaseProductName() + " "
                    + about.getDatabaseProductVersion().replaceFirst(" .*", "");
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
