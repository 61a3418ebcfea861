package dev.mullion.engine.stored.rollup.state;

import dev.mullion.engine.source.ChangeLog;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.Ticks;
import java.util.List;
import java.util.Optional;

/**
 * One rollup at one moment. The store holds it as JSON, so a change to it or to its parts is a change of format.
 *
 * @param watched the tables on which triggers may have been installed
 * @param error why its last refresh or export failed; empty if it did not
 */
public record Rollup(
        RollupDefinition definition,
        RollupOptions options,
        List<TableName> watched,
        RollupContents contents,
        StaleTimes dirt,
        List<Export> exports,
        String error) {
    public static Rollup unloaded(RollupDefinition definition, RollupOptions options) {
        return new Rollup(definition, options, List.of(), RollupContents.UNLOADED, StaleTimes.ALL, List.of(), "");
    }

    public String id() {
        return definition.id();
    }

    public String name() {
        return definition.name();
    }

    public boolean reads(Rollup other) {
        return definition.tables().contains(other.definition.asTable());
    }

    /** The buckets that are never computed again. */
    public TickRanges frozen() {
        return options.freezeAfter()
                .filter(age -> contents.loaded())
                .map(age -> TickRanges.before(definition.grain().floor(Ticks.before(definition.now(), age))))
                .orElse(TickRanges.NONE);
    }

    /** What it means to this rollup that those buckets of one it reads have changed. */
    public StaleTimes dirtFrom(Rollup below, TickRanges changed) {
        RollupDefinition other = below.definition;
        if (changed.isEmpty()) {
            return StaleTimes.NONE;
        }
        return definition.raw().equals(other.asTable())
                        && definition.time().equals(other.labels().get(other.bucket()))
                ? StaleTimes.witnessing(definition.grain().touched(other.asValues(changed)))
                : StaleTimes.ALL;
    }

    /** The log of one of its {@link #watched} tables. */
    public ChangeLog.Watch watch(TableName table) {
        return new ChangeLog.Watch(id() + "_" + definition.tables().indexOf(table), table.schema(), table.table());
    }

    /** The column that a table's log follows: the raw table's time, and none of any other. */
    public Optional<String> watchedColumn(TableName table) {
        return table.equals(definition.raw()) ? Optional.of(definition.time()) : Optional.empty();
    }

    public Rollup with(RollupDefinition changed) {
        return new Rollup(changed, options, watched, contents, dirt, exports, error);
    }

    public Rollup with(RollupOptions changed, List<TableName> nowWatched) {
        return new Rollup(definition, changed, nowWatched, contents, dirt, exports, error);
    }

    public Rollup with(RollupContents changed) {
        return new Rollup(definition, options, watched, changed, dirt, exports, error);
    }

    public Rollup with(StaleTimes changed) {
        return new Rollup(definition, options, watched, contents, changed, exports, error);
    }

    public Rollup withExports(List<Export> changed) {
        return new Rollup(definition, options, watched, contents, dirt, changed, error);
    }

    Rollup withError(String message) {
        return new Rollup(definition, options, watched, contents, dirt, exports, message);
    }
}
