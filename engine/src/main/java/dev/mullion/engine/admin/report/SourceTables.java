package dev.mullion.engine.admin.report;

import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.probe.FirstUseProbe;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The tables {@code system.sources} and {@code system.capabilities}. A source that is down is a row that says so. */
public final class SourceTables {
    private SourceTables() {}

    /** The two tables, given the configured sources that each user sees. */
    public static List<SystemTable> of(
            Function<User, List<Source>> sources, Function<User, Pushdown> setting, FirstUseProbe probes) {
        return List.of(
                new SystemTable(
                        "sources",
                        texts(List.of("name", "dialect", "product", "status", "error")),
                        user -> sourceRows(sources.apply(user))),
                new SystemTable(
                        "capabilities",
                        texts(Capabilities.FIELDS),
                        user -> capabilityRows(sources.apply(user), setting.apply(user), probes)));
    }

    private static List<Column> texts(List<String> names) {
        return Each.map(names, name -> new Column(name, Types.TEXT, true));
    }

    private static List<List<@Nullable Object>> sourceRows(List<Source> sources) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Source source : sources) {
            try {
                SourceDescription found = source.describe();
                // A description may be remembered from before an outage.
                String status = source.ping() ? "up" : "unchecked";
                rows.add(Arrays.<@Nullable Object>asList(
                        source.name(), found.profile().dialect().name(), found.product(), status, null));
            } catch (MullionException failure) {
                rows.add(Arrays.<@Nullable Object>asList(source.name(), null, null, "down", failure.detail()));
            }
        }
        return rows;
    }

    private static List<List<@Nullable Object>> capabilityRows(
            List<Source> sources, Pushdown setting, FirstUseProbe probes) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        if (sources.isEmpty()) {
            Capabilities.ofEveryDialect().forEach(dialect -> rows.addAll(dialect.entries()));
        }
        for (Source source : sources) {
            try {
                rows.addAll(Capabilities.of(source, setting, probes.verdicts(source))
                        .entries());
            } catch (MullionException failure) {
                rows.add(Arrays.<@Nullable Object>asList(
                        source.name(), null, null, null, "unknown", failure.detail(), null, null, null));
            }
        }
        return rows;
    }
}
