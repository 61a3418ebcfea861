package dev.mullion.server.observe;

import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.control.QueryRecord;
import dev.mullion.engine.admin.control.QueryRecord.State;
import dev.mullion.engine.session.Engine;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The server in Prometheus's text format. What names a source or comes from a system table is made for each reader, so
 * it holds only what they may see. Thread-safe.
 */
public final class Metrics implements AutoCloseable {
    public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private static final Duration[] BUCKETS = LongStream.of(1, 5, 25, 100, 250, 1_000, 5_000, 30_000, 120_000, 600_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final Engine engine;
    private final Health health;
    private final Tallies tallies;
    private final PrometheusMeterRegistry shared = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final JvmGcMetrics collections = new JvmGcMetrics();
    private final Map<State, Counter> ended = new EnumMap<>(State.class);
    private final Timer duration;
    private final Counter rows;

    public Metrics(Engine engine, Health health, Tallies tallies) {
        this.engine = engine;
        this.health = health;
        this.tallies = tallies;
        Stream.of(
                        collections,
                        new JvmMemoryMetrics(),
                        new JvmThreadMetrics(),
                        new ProcessorMetrics(),
                        new UptimeMetrics(),
                        new FileDescriptorMetrics())
                .forEach(binder -> binder.bindTo(shared));
        for (State state : State.values()) {
            if (state.ended()) {
                ended.put(
                        state,
                        Counter.builder("mullion.queries")
                                .description("Statements that have ended")
                                .tag("state", state.word())
                                .register(shared));
            } else {
                Gauge.builder(
                                "mullion.queries.active",
                                () -> engine.queries().running().stream()
                                        .filter(query -> query.state() == state)
                                        .count())
                        .description("Statements that have not ended")
                        .tag("state", state.word())
                        .register(shared);
            }
        }
        duration = Timer.builder("mullion.query.duration")
                .description("From a statement's arrival to its end")
                .serviceLevelObjectives(BUCKETS)
                .register(shared);
        rows = Counter.builder("mullion.query.rows")
                .description("Rows given by statements that have ended")
                .register(shared);
        engine.queries().listen(this::count);
    }

    public String scrape(User reader) {
        PrometheusMeterRegistry own = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try {
            List<Health.Report> reports = health.of(reader);
            List<QueryRecord> running = engine.queries().running();
            reports.forEach(report -> addSource(report, running, own));
            engine.systemTables().forEach(table -> TableGauges.add(table, reader, own));
            return own.scrape() + shared.scrape();
        } finally {
            own.close();
        }
    }

    @Override
    public void close() {
        collections.close();
        shared.close();
    }

    private void count(QueryRecord query) {
        Objects.requireNonNull(ended.get(query.state())).increment();
        duration.record(query.elapsed());
        rows.increment((double) query.rows());
        query.error()
                .ifPresent(error -> Counter.builder("mullion.query.errors")
                        .description("Statements that failed or were cancelled")
                        .tag("code", error.code().name())
                        .register(shared)
                        .increment());
    }

    private void addSource(Health.Report report, List<QueryRecord> running, MeterRegistry registry) {
        String source = report.source();
        if (report.status() != Health.Status.UNCHECKED) {
            Gauge.builder("mullion.source.up", () -> report.status().isTrouble() ? 0 : 1)
                    .description("Whether the source answers")
                    .tag("source", source)
                    .register(registry);
            Gauge.builder("mullion.source.ping.seconds", () -> report.took().toNanos() / 1e9)
                    .description("How long the latest check of the source took")
                    .tag("source", source)
                    .register(registry);
        }
        Gauge.builder(
                        "mullion.source.active.queries",
                        () -> running.stream()
                                .filter(query -> query.sources().contains(source))
                                .count())
                .description("Statements that read the source and have not ended")
                .tag("source", source)
                .register(registry);
        FunctionCounter.builder(
                        "mullion.source.queries", tallies, all -> all.of(source).queries())
                .description("Statements that read the source and have ended")
                .tag("source", source)
                .register(registry);
        FunctionCounter.builder(
                        "mullion.source.failed.queries",
                        tallies,
                        all -> all.of(source).failed())
                .description("Statements that failed because the source or its data did")
                .tag("source", source)
                .register(registry);
        FunctionCounter.builder(
                        "mullion.source.query.seconds",
                        tallies,
                        all -> all.of(source).time().toNanos() / 1e9)
                .description("The whole time of the statements that read the source")
                .tag("source", source)
                .register(registry);
    }
}
