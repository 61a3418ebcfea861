package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.DefaultSchema;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.parse.CommandOption;
import dev.mullion.engine.language.parse.ContinuousCommand;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.session.Caller;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.plan.Column;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A continuous query as the store keeps it.
 *
 * @param id its name as a writer at the sink, so that a later query of the same name starts anew
 * @param columns the sink's columns, in the order of the query's
 * @param settings those of its maker's that decide what its text means
 * @param starts where each APPENDS begins, as {@link Ticks}
 */
record StoredContinuousQuery(
        String id,
        String name,
        String query,
        TableName sink,
        List<String> columns,
        Map<String, String> options,
        Map<String, String> settings,
        List<Long> starts,
        boolean paused) {
    /** Among the settings, though no SET changes it. */
    private static final String DATABASE = "database";

    static Map<String, String> settingsOf(Settings maker) {
        Map<String, String> kept = new HashMap<>(Map.of(DATABASE, maker.home().database()));
        Stream.of(
                        Settings.TIME_ZONE,
                        Settings.CATALOG,
                        Settings.SCHEMA,
                        Settings.SEARCH_PATH,
                        Settings.NON_FINITE,
                        Settings.COMPATIBILITY)
                .forEach(setting -> kept.put(setting.key(), maker.get(setting).toString()));
        return kept;
    }

    /** The server itself, with the maker's settings. */
    Caller caller(Engine engine) {
        Settings all = Settings.DEFAULTS;
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            all = setting.getKey().equals(DATABASE) ? all : all.with(setting.getKey(), setting.getValue());
        }
        DefaultSchema home = all.home();
        all = all.at(new DefaultSchema(home.source(), home.schema(), settings.getOrDefault(DATABASE, ""), home.path()));
        return new Caller(User.OPERATOR, all, engine.catalog(), List.of());
    }

    Statement.Query parsed() {
        Statement statement = Script.parse(query).get(0);
        return statement instanceof ContinuousCommand.Select select ? select.query() : (Statement.Query) statement;
    }

    /** The sink's table for a result of these types. Decimals get every digit, since a file's types grow with it. */
    Sink.Target target(List<RelDataType> types) {
        if (types.size() != columns.size()) {
            throw ErrorCode.TYPE_MISMATCH.error(
                    "the query gives " + types.size() + " columns, and " + columns.size() + " are written to " + sink);
        }
        List<Column> written = new ArrayList<>();
        for (RelDataType type : types) {
            RelDataType wide =
                    Kind.of(type) == Kind.DECIMAL ? Types.decimal(Types.MAX_PRECISION, type.getScale()) : type;
            written.add(new Column(columns.get(written.size()), wide, true));
        }
        return new Sink.Target(sink.schema(), sink.table(), written);
    }

    /** Whether it was told to replace the sink's rows, whoever wrote them. */
    boolean recomputes() {
        return ContinuousOptions.of(options, Duration.ZERO).onLate() == ContinuousOptions.OnLate.RECOMPUTE;
    }

    /** With some options changed; {@code none} takes one away. */
    StoredContinuousQuery with(List<CommandOption> changes) {
        Map<String, String> changed = new HashMap<>(options);
        for (CommandOption change : changes) {
            changed.put(change.key(), change.value());
            changed.remove(change.key(), "none");
            try {
                ContinuousOptions.check(change.key());
                ContinuousOptions.of(changed, Duration.ZERO);
            } catch (MullionException invalid) {
                throw invalid.at(change.position());
            }
        }
        return new StoredContinuousQuery(id, name, query, sink, columns, changed, settings, starts, paused);
    }

    StoredContinuousQuery withPaused(boolean pause) {
        return new StoredContinuousQuery(id, name, query, sink, columns, options, settings, starts, pause);
    }
}
