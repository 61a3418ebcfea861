package dev.mullion.server.console;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.control.QueryRecord;
import dev.mullion.engine.admin.report.SystemTable;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Types;
import dev.mullion.server.observe.Health;
import dev.mullion.server.observe.Tallies;
import java.lang.management.ManagementFactory;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the pages show of the server. None of it is a query, so the console works while the server is full. */
record Overviews(Engine engine, Health health, Tallies tallies) {
    private static final int MAX_ROWS = 10_000;
    private static final int MAX_ENDED_QUERIES = 200;
    private static final Set<String> WITH_OWN_PAGE = Set.of("sources", "capabilities", "queries");

    ObjectNode server(User user) {
        ObjectNode json = JsonAnswers.object()
                .put("user", user.name())
                .put("admin", user.admin())
                .put("login", !user.equals(User.OPERATOR))
                .put("zone", engine.caller(user).settings().timeZone().getId())
                .put("version", Overviews.class.getPackage().getImplementationVersion());
        engine.catalog().as(user).configured().stream().map(Source::name).forEach(json.putArray("sources")::add);
        engine.catalog().as(user).names().forEach(json.putArray("browsable")::add);
        ArrayNode tables = json.putArray("tables");
        plainTables().map(SystemTable::name).forEach(tables::add);
        return json;
    }

    ObjectNode sources(User user) {
        ObjectNode json = JsonAnswers.object();
        ArrayNode sources = json.putArray("sources");
        List<Health.Report> reports = health.of(user);
        List<QueryRecord> running = engine.queries().running();
        long queued = running.stream()
                .filter(query -> query.state() == QueryRecord.State.QUEUED)
                .count();
        Runtime runtime = Runtime.getRuntime();
        json.putObject("server")
                .put("running", running.size() - queued)
                .put("queued", queued)
                .put("heap_used", runtime.totalMemory() - runtime.freeMemory())
                .put("heap_max", runtime.maxMemory())
                .put("uptime_millis", ManagementFactory.getRuntimeMXBean().getUptime());
        for (Health.Report report : reports) {
            Tallies.Tally tally = tallies.of(report.source());
            ObjectNode source = sources.addObject()
                    .put("name", report.source())
                    .put("status", report.status().word())
                    .put("millis", JsonAnswers.millis(report.took()))
                    .put("error", report.error().orElse(null))
                    .put(
                            "active",
                            running.stream()
                                    .filter(query -> query.sources().contains(report.source()))
                                    .count())
                    .put("queries", tally.queries())
                    .put("failed", tally.failed())
                    .put("total_millis", JsonAnswers.millis(tally.time()));
            report.description()
                    .ifPresent(found -> source.put("product", found.product())
                            .put("dialect", found.profile().dialect().name())
                            .put("verified", found.profile().dialect().isVerified()));
        }
        return json;
    }

    /** The tables of one source. */
    ObjectNode tables(User user, String name) {
        Catalog catalog = engine.catalog().as(user);
        SourceSchema source = catalog.schema(source(catalog, name).name());
        ObjectNode json = JsonAnswers.object().put("default_schema", source.defaultSchemaName());
        ArrayNode tables = json.putArray("tables");
        source.tableNames()
                .forEach(table -> tables.addArray().add(table.schema()).add(table.table()));
        return json;
    }

    ObjectNode columns(User user, String source, String schema, String table) {
        ObjectNode json = JsonAnswers.object();
        ArrayNode columns = json.putArray("columns");
        engine.catalog()
                .as(user)
                .resolve(Each.map(List.of(source, schema, table), name -> new Name(name, true)))
                .columns()
                .forEach(column ->
                        columns.addObject().put("name", column.name()).put("type", Types.shortName(column.type())));
        return json;
    }

    /** The rows of system.views, and by name why a view does not bind now. That asks its sources. */
    ObjectNode views(User user, QueryScope scope) {
        ObjectNode json = systemTable(user, Catalog.VIEWS);
        ObjectNode broken = json.putObject("broken");
        TableSchema views = engine.catalog().as(user).schema(Catalog.VIEWS).defaultSchema();
        for (String name : views.names()) {
            scope.check();
            try {
                views.table(name).ifPresent(SourceTable::columns);
            } catch (MullionException failure) {
                broken.set(name, JsonAnswers.error(failure));
            }
        }
        return json;
    }

    /** Those that have every word of the filter somewhere. Of the ended ones, the last to end come first. */
    ObjectNode queries(User user, String filter, boolean failedOnly) {
        Set<String> known =
                engine.catalog().as(user).sources().stream().map(Source::name).collect(Collectors.toSet());
        List<String> words = Splitter.on(' ').omitEmptyStrings().splitToList(filter.toLowerCase(Locale.ROOT));
        Map<Boolean, List<QueryRecord>> byEnded = engine.queries().list(user).stream()
                .filter(query -> words.isEmpty() || words.stream().allMatch(searched(query, known)::contains))
                .collect(Collectors.partitioningBy(query -> query.state().ended()));
        List<QueryRecord> ended = Each.filter(
                byEnded.getOrDefault(true, List.of()),
                query -> !failedOnly || query.error().isPresent());
        ObjectNode json = JsonAnswers.object().put("ended", ended.size());
        ArrayNode running = json.putArray("running");
        ArrayNode recent = json.putArray("recent");
        byEnded.getOrDefault(false, List.of()).forEach(query -> running.add(query(query, known)));
        ended.stream()
                .sorted(Comparator.comparing(
                                (QueryRecord query) -> query.started().plus(query.elapsed()))
                        .reversed())
                .limit(MAX_ENDED_QUERIES)
                .forEach(query -> recent.add(query(query, known)));
        return json;
    }

    ObjectNode systemTable(User user, String name) {
        SystemTable table = plainTables()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> ErrorCode.UNKNOWN_TABLE.error("there is no such page"));
        ResultGrid grid = new ResultGrid(
                Each.map(table.columns(), column -> new ResultColumn(column.name(), column.type())),
                engine.caller(user).settings().timeZone());
        List<List<@Nullable Object>> rows = table.rows().apply(user);
        rows.stream().limit(MAX_ROWS).forEach(grid::add);
        return grid.json().put("more", rows.size() > MAX_ROWS);
    }

    /** The error is the same for a source that does not exist and for one that was not granted. */
    static Source source(Catalog catalog, String name) {
        return Each.first(catalog.sources(), source -> source.name().equals(name))
                .orElseThrow(() -> ErrorCode.UNKNOWN_TABLE.error("there is no such source"));
    }

    private Stream<SystemTable> plainTables() {
        return engine.systemTables().stream().filter(table -> !WITH_OWN_PAGE.contains(table.name()));
    }

    private static String searched(QueryRecord query, Set<String> known) {
        return String.join(
                        "\n",
                        query.text(),
                        query.user(),
                        query.id(),
                        query.state().word(),
                        query.error().map(Throwable::getMessage).orElse(""),
                        String.join(" ", Each.filter(query.sources(), known::contains)))
                .toLowerCase(Locale.ROOT);
    }

    /** A published view reads sources that its reader may not know of. */
    private static ObjectNode query(QueryRecord query, Set<String> known) {
        ObjectNode json = JsonAnswers.object()
                .put("id", query.id())
                .put("user", query.user())
                .put("text", query.text())
                .put("state", query.state().word())
                .put("started", query.started().toEpochMilli())
                .put("millis", JsonAnswers.millis(query.elapsed()))
                .put("rows", query.rows());
        query.error().ifPresent(error -> json.set("error", JsonAnswers.error(error)));
        query.sources().stream().filter(known::contains).forEach(json.putArray("sources")::add);
        return json;
    }
}
