package dev.mullion.engine.stored.rollup.refresh;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.store.StoreTable;
import dev.mullion.engine.stored.rollup.state.Rollup;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import dev.mullion.engine.stored.rollup.state.RollupRegistry;
import java.util.OptionalLong;

/** A table of the source {@code rollups}. A plan over one finds the rows when it runs, so it does not age. */
public sealed interface RollupTable extends StoreTable permits StoredRollup, LiveRollup {
    RollupDefinition definition();

    long rows();

    @Override
    default String source() {
        return RollupDefinition.SOURCE;
    }

    @Override
    default String schema() {
        return RollupDefinition.SOURCE;
    }

    @Override
    default OptionalLong rowEstimate() {
        return OptionalLong.of(rows());
    }

    /** The rollup as it is now, if a plan made for the definition can read it. */
    static Rollup loaded(RollupRegistry registry, RollupDefinition definition) {
        Rollup rollup = registry.current(definition);
        if (!rollup.contents().loaded()) {
            throw ErrorCode.BUSY.error(
                    "rollup " + rollup.name() + " has not been loaded yet; if its load was cut short, REFRESH it");
        }
        if (!rollup.definition().equals(definition)) {
            throw ErrorCode.BUSY.error(
                    "the types of rollup " + rollup.name() + " have just changed; run the query again");
        }
        return rollup;
    }
}
