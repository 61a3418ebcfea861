package dev.mullion.server.console;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.probe.Verdict;
import dev.mullion.engine.admin.report.Capabilities;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.server.observe.Health;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The capability report for a page, with what the latest probe of each source found. Thread-safe. */
final class CapabilityMatrix {
    private record Probe(Source source, Instant when, Map<Feature, Verdict> verdicts) {}

    private final Engine engine;
    private final Health health;
    private final Map<String, Probe> probes = new ConcurrentHashMap<>();
    private final Set<String> probing = ConcurrentHashMap.newKeySet();

    CapabilityMatrix(Engine engine, Health health) {
        this.engine = engine;
        this.health = health;
    }

    ObjectNode of(User user) {
        ObjectNode json = JsonAnswers.object();
        ArrayNode features = json.putArray("features");
        Feature.all()
                .forEach(feature -> features.addObject().put("id", feature.id()).put("title", feature.title()));
        ArrayNode columns = json.putArray("columns");
        Catalog catalog = engine.catalog();
        List<Health.Report> reports = health.of(user);
        if (reports.isEmpty()) {
            Capabilities.ofEveryDialect().forEach(dialect -> columns.add(column(dialect)));
        }
        for (Health.Report report : reports) {
            columns.add(report.description()
                    .map(found -> column(Overviews.source(catalog, report.source()), found, user))
                    .orElseGet(() -> JsonAnswers.object()
                            .put("name", report.source())
                            .put("silent", report.status() == Health.Status.SILENT)
                            .put("error", report.error().orElse(null))));
        }
        return json;
    }

    ObjectNode probe(String name, User user) {
        Source source = Overviews.source(engine.catalog(), name);
        if (!probing.add(name)) {
            throw ErrorCode.BUSY.error("source " + name + " is being probed already");
        }
        try {
            probes.put(name, new Probe(source, Instant.now(), engine.probe(source)));
        } finally {
            probing.remove(name);
        }
        return column(source, source.describe(), user);
    }

    private ObjectNode column(Source source, SourceDescription found, User user) {
        // A reload may have given the name to another server.
        Optional<Probe> probe = Optional.ofNullable(probes.get(source.name()))
                .filter(last -> last.source().equals(source));
        Pushdown setting = engine.caller(user).settings().pushdown();
        ObjectNode json = column(Capabilities.of(
                        source,
                        found,
                        setting,
                        probe.map(Probe::verdicts).orElseGet(() -> engine.firstVerdicts(source))))
                .put("probing", probing.contains(source.name()));
        probe.ifPresent(last -> json.put("probed", last.when().toEpochMilli()));
        return json;
    }

    private static ObjectNode column(Capabilities report) {
        ObjectNode json = JsonAnswers.object()
                .put("name", report.name())
                .put("product", report.product())
                .put("source", report.source().isPresent())
                .put("filter_above_window", report.profile().filterAboveWindow())
                .put("verified", report.profile().dialect().isVerified());
        ArrayNode cells = json.putArray("cells");
        for (Feature feature : Feature.all()) {
            ObjectNode cell =
                    cells.addObject().put("support", report.support(feature)).put("reason", report.reason(feature));
            report.minimumVersion(feature).ifPresent(version -> cell.put("since", version.toString()));
            if (report.verdicts().containsKey(feature)) {
                report.verification(feature).ifPresent(verdict -> cell.put("probe", verdict));
                report.detail(feature).ifPresent(detail -> cell.put("detail", detail));
            }
        }
        return json;
    }
}
