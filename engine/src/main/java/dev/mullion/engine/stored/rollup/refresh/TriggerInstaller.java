package dev.mullion.engine.stored.rollup.refresh;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.ChangeLog;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.stored.rollup.state.Rollup;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import dev.mullion.engine.stored.rollup.state.RollupOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Installs and removes a rollup's triggers. The caller holds the rollup's turn. */
public record TriggerInstaller(RollupQueries queries) {
    /** Puts triggers on the raw table, or fails, and on each other table that can have them. */
    public Rollup start(Rollup before, RollupOptions options, QueryScope scope) {
        TableName raw = before.definition().raw();
        ChangeLog.of(queries.requireSource(raw));
        List<TableName> tables = before.definition().tables().stream()
                .filter(table -> !table.source().equals(RollupDefinition.SOURCE))
                .filter(table -> attempt(() -> ChangeLog.of(queries.requireSource(table))))
                .toList();
        // First, so that a crash leaves no trigger that nothing owns.
        Rollup rollup = save(before, options, tables);
        try {
            install(rollup, raw);
        } catch (MullionException failure) {
            stop(rollup, before.options().withTriggers(false), scope);
            throw failure;
        }
        List<TableName> watched = new ArrayList<>(List.of(raw));
        for (TableName table : tables.subList(1, tables.size())) {
            if (attempt(() -> install(rollup, table))) {
                watched.add(table);
            } else {
                ChangeLog.of(queries.requireSource(table)).remove(rollup.watch(table));
            }
        }
        return save(rollup, options, watched);
    }

    /** Removes the triggers. A source that is down fails this; one that the config no longer lets be written does not. */
    public Rollup stop(Rollup rollup, RollupOptions options, QueryScope scope) {
        for (TableName table : rollup.watched()) {
            try {
                ChangeLog.of(queries.requireSource(table)).remove(rollup.watch(table));
            } catch (MullionException failure) {
                if (failure.code() != ErrorCode.READ_ONLY
                        && queries.source(table).isPresent()) {
                    throw failure;
                }
                scope.warn("the triggers on " + table + ", whose names hold " + rollup.id() + ", were left there: "
                        + failure.detail());
            }
        }
        return save(rollup, options, List.of());
    }

    private void install(Rollup rollup, TableName table) {
        ChangeLog.of(queries.requireSource(table))
                .install(
                        rollup.watch(table),
                        rollup.watchedColumn(table),
                        rollup.definition().grain().shortest());
    }

    /** Forgetting what the logs said makes the next refresh a full one, as changes may have passed unseen. */
    private Rollup save(Rollup rollup, RollupOptions options, List<TableName> watched) {
        return queries.registry().update(rollup, (now, transaction) -> {
            Map<String, String> notes = new HashMap<>(now.contents().notes());
            notes.keySet().removeIf(key -> key.startsWith(RefreshBacklog.LOG));
            String gap = watched.isEmpty()
                    ? now.definition().raw() + " has no triggers"
                    : "it has not been refreshed since its triggers were installed";
            return now.with(options, watched).with(now.contents().withNotes(notes, gap));
        });
    }

    /** A table that cannot have triggers is followed by its fingerprint. */
    private static boolean attempt(Runnable work) {
        try {
            work.run();
            return true;
        } catch (MullionException failure) {
            LoggerFactory.getLogger(TriggerInstaller.class)
                    .debug("A joined table gets no triggers: {}", failure.detail());
            return false;
        }
    }
}
