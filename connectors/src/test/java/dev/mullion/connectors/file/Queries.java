package dev.mullion.connectors.file;

import dev.mullion.connectors.Sources;
import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Settings;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** An engine over one source named {@code s}, which gives its answers as text. */
public final class Queries implements AutoCloseable {
    private final Engine engine;

    /**
     * An answer.
     *
     * @param rows each row's values, joined by bars
     */
    public record Answer(String columns, List<String> rows, List<String> warnings) {}

    public Queries(Path base, String location, Map<String, ?> options) {
        this(base, location, options, Limits.defaults());
    }

    public Queries(Path base, String location, Map<String, ?> options, Limits limits) {
        OptionMap keys = OptionMap.of(options);
        SourceConfig config = SourceConfig.read("s", location, base, keys);
        keys.rejectUnknownKeys();
        engine = new Engine(List.of(Sources.open(config)), limits, Settings.DEFAULTS);
    }

    public static Answer once(Path base, String location, Map<String, ?> options, String query) {
        try (Queries queries = new Queries(base, location, options)) {
            return queries.ask(query);
        }
    }

    public List<String> tables() {
        return List.copyOf(engine.catalog().schema("s").defaultSchema().names());
    }

    public List<String> rows(String query) {
        return ask(query).rows();
    }

    public Answer ask(String query) {
        return ask(query, new QueryScope());
    }

    public Answer ask(String query, QueryScope scope) {
        Result.Rows result = (Result.Rows) engine.openSession().execute(query, List.of(), scope);
        List<String> rows = new ArrayList<>();
        try (BatchStream stream = result.stream()) {
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    rows.add(batch.row(row).stream()
                            .map(value -> value == null ? "NULL" : Values.text(value))
                            .collect(Collectors.joining("|")));
                }
            }
        }
        String columns = result.columns().stream()
                .map(column -> column.label() + " " + Types.name(column.type()))
                .collect(Collectors.joining(", "));
        return new Answer(columns, rows, scope.warnings());
    }

    @Override
    public void close() {
        engine.close();
    }
}
