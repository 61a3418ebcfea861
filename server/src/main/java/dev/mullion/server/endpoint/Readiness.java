package dev.mullion.server.endpoint;

import dev.mullion.engine.session.Engine;
import dev.mullion.server.client.Clients;
import dev.mullion.server.http.Reply;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpStatus;

/** What /health answers. A source that is down is not the server's fault, and another server would do no better. */
record Readiness(Engine engine, Clients clients) {
    private static final double FULL = 0.9;

    Reply reply() {
        return problem()
                .map(why -> Reply.text(HttpStatus.SERVICE_UNAVAILABLE_503, why))
                .orElseGet(() -> Reply.text(HttpStatus.OK_200, "ok"));
    }

    private Optional<String> problem() {
        if (clients.isDraining()) {
            return Optional.of("stopping");
        }
        return isHeapFull()
                ? Optional.of("the Java heap is full")
                : engine.spill().problem();
    }

    /** Whether what lives long filled its part of the heap even after the last collection, and still does. */
    static boolean isHeapFull() {
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
                .anyMatch(pool -> Stream.of(pool.getCollectionUsage(), pool.getUsage())
                        .allMatch(usage ->
                                usage != null && usage.getMax() > 0 && usage.getUsed() > FULL * usage.getMax()));
    }
}
