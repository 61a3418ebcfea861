package dev.mullion.integration.rollup;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.connectors.Sources;
import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.access.User;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.store.Store;
import dev.mullion.engine.stored.continuous.ContinuousQueries;
import dev.mullion.engine.stored.local.LocalTables;
import dev.mullion.engine.stored.rollup.Rollups;
import dev.mullion.engine.stored.saved.TableStatements;
import dev.mullion.engine.stored.view.ViewStatements;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An engine with rollups, continuous queries and a store in a folder. Rows are written as text: values parted by spaces, rows by commas. */
public final class Lab implements AutoCloseable {
    public static final Map<String, Object> WRITABLE = Map.of("writable", "true");

    public final Engine engine;
    public final List<String> warnings = new CopyOnWriteArrayList<>();

    public Lab(Path folder, SourceConfig... configs) {
        engine = new Engine(
                Stream.of(configs).map(Sources::open).toList(), Limits.defaults(), Settings.DEFAULTS, Store.in(folder));
        ViewStatements.addTo(engine);
        Rollups.addTo(engine);
        LocalTables local = LocalTables.addTo(engine);
        TableStatements.addTo(engine, local);
        ContinuousQueries.addTo(engine, local);
    }

    public static SourceConfig files(String name, Path folder, Map<String, ?> options) {
        return SourceConfig.read(name, folder.toString(), folder, OptionMap.of(options));
    }

    public String run(String script) {
        return run(User.OPERATOR, script);
    }

    public String run(User user, String script) {
        QueryScope scope = new QueryScope();
        List<String> lines = new ArrayList<>();
        if (engine.openSession(user).execute(script, List.of(), scope) instanceof Result.Rows result) {
            try (BatchStream rows = result.stream()) {
                for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                    for (int row = 0; row < batch.size(); row++) {
                        lines.add(batch.row(row).stream().map(Lab::text).collect(Collectors.joining(" ")));
                    }
                }
            }
        }
        warnings.addAll(scope.warnings());
        return String.join(", ", lines);
    }

    /** What REFRESH gives, without the times. */
    String refresh(String rest) {
        return run("REFRESH " + rest).replaceAll(" [\\d.]+(?=,|$)", "");
    }

    /** A query's rows with no help from a rollup. */
    String raw(String query) {
        return run("SET rollup_rewrite = 'never'; " + query);
    }

    public void refuses(String script, ErrorCode code, String words) {
        assertThatThrownBy(() -> run(script), script).hasMessageContainingAll("[" + code + "]", words);
    }

    @Override
    public void close() {
        engine.close();
    }

    private static String text(Object value) {
        if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
            return new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
        }
        return value == null
                ? "NULL"
                : Values.text(value).replace(":00:00", "h").replace("2026-", "");
    }
}
