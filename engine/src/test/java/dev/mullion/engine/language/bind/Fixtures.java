package dev.mullion.engine.language.bind;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.function.ParameterValue;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.value.DecimalScales;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.type.Values;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Three small tables, as definitions over VALUES, and ways to bind and run a query over them. */
public final class Fixtures {
    static final List<Statement.Definition> TABLES = List.of(
            define("emp", """
                    SELECT * FROM (VALUES (1, 'Ann', 10, 100), (2, 'Bob', 10, 200), (3, 'Cy', 20, 200),
                      (4, 'Di', 20, NULL), (5, 'Eve', NULL, 400)) t(id, name, dept, pay)"""),
            define("dept", "SELECT * FROM (VALUES (10, 'Sales'), (20, 'Labs'), (30, 'Legal')) t(id, title)"),
            define("sale", """
                    SELECT * FROM (VALUES (DATE '2026-01-01', 100), (DATE '2026-01-01', 200),
                      (DATE '2026-01-02', 300), (DATE '2026-02-02', 400)) t(sold, amount)"""));

    private Fixtures() {}

    static Statement.Query parse(String sql) {
        return (Statement.Query) Script.parse(sql).get(0);
    }

    static Statement.Definition define(String name, String sql) {
        Statement.Query query = parse(sql);
        return new Statement.Definition(sql, query.position(), new Name(name, false), query.body());
    }

    /** Binds as when preparing, with no values for parameters. */
    public static BoundQuery bind(String sql) {
        return bind(sql, List.of(), TABLES);
    }

    static BoundQuery bind(String sql, List<Source> sources, List<Statement.Definition> definitions) {
        return Binder.bind(
                parse(sql),
                new BindContext(
                        new Catalog(sources),
                        definitions,
                        awaited(sql),
                        ZoneOffset.UTC,
                        Instant.EPOCH,
                        false,
                        DecimalScales.UNTRIED,
                        Compatibility.MULLION),
                Optional.empty());
    }

    /** The labels and then each row, with bars between values; or the message of the failure. */
    static String answer(Engine engine, String sql, Object... parameters) {
        Session session = engine.openSession();
        TABLES.forEach(table -> session.execute(table, List.of(), new QueryScope()));
        try {
            return text((Result.Rows) session.execute(sql, Arrays.asList(parameters), new QueryScope()));
        } catch (MullionException failure) {
            return failure.getMessage();
        }
    }

    static Engine openEngine() {
        return new Engine(List.of(), Limits.defaults(), Settings.DEFAULTS);
    }

    private static String text(Result.Rows rows) {
        StringJoiner lines = new StringJoiner("\n");
        lines.add(rows.columns().stream().map(ResultColumn::label).collect(Collectors.joining(" | ")));
        try (BatchStream stream = rows.stream()) {
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    lines.add(batch.row(row).stream()
                            .map(value -> value == null ? "NULL" : Values.text(value))
                            .collect(Collectors.joining(" | ")));
                }
            }
        }
        return lines.toString();
    }

    /** What stands for the parameters of a query that is only being prepared. */
    public static List<Object> awaited(String sql) {
        return Collections.nCopies(parse(sql).parameters(), new ParameterValue.Awaited(Optional.empty()));
    }
}
