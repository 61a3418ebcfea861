package dev.mullion.server.console;

import dev.mullion.engine.access.User;
import dev.mullion.engine.session.Engine;
import dev.mullion.server.endpoint.Endpoint;
import dev.mullion.server.http.Reply;
import dev.mullion.server.observe.Health;
import dev.mullion.server.observe.Metrics;
import dev.mullion.server.observe.Tallies;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;

/** What a server offers its operators beside JDBC: the console, the metrics and the sources' health. */
public final class Operations implements AutoCloseable {
    private final Health health;
    private final Metrics metrics;
    private final Console console;

    private Operations(Engine engine, Endpoint endpoint) {
        Tallies tallies = new Tallies(engine.queries());
        health = new Health(engine);
        metrics = new Metrics(engine, health, tallies);
        console = new Console(engine, endpoint, health, tallies);
    }

    /** Serves them on the endpoint until the engine closes. */
    public static void mount(Engine engine, Endpoint endpoint) {
        Operations operations = engine.own(new Operations(engine, endpoint));
        endpoint.mount(Console.PATH, operations.console);
        endpoint.mount("/metrics", (request, visitor) -> operations.metrics(visitor.user()));
        endpoint.mount("/health", (request, visitor) -> operations.sources(request, visitor.user()));
    }

    @Override
    public void close() {
        console.close();
        metrics.close();
        health.close();
    }

    private Reply metrics(User user) {
        return new Reply(HttpStatus.OK_200, Metrics.CONTENT_TYPE, StandardCharsets.UTF_8.encode(metrics.scrape(user)));
    }

    private Reply sources(Request request, User user) {
        if (!Request.getPathInContext(request).equals("/health/sources")) {
            return Reply.text(HttpStatus.NOT_FOUND_404, "Nothing is served at this path.");
        }
        List<Health.Report> reports = health.of(user);
        boolean trouble = reports.stream().anyMatch(report -> report.status().isTrouble());
        return Reply.text(
                trouble ? HttpStatus.SERVICE_UNAVAILABLE_503 : HttpStatus.OK_200,
                reports.stream()
                        .map(report -> report.source() + " " + report.status().word())
                        .collect(Collectors.joining("\n")));
    }
}
