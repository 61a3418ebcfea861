package dev.mullion.engine.rollup.refresh;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.rollup.state.Definition;
import dev.mullion.engine.rollup.state.Registry;
import dev.mullion.engine.rollup.state.Rollup;
import dev.mullion.engine.store.StoreTable;
import java.util.OptionalLong;

/** A table of the source {@code rollups}. A plan over one finds the rows when it runs, so it does not age. */
public sealed interface RollupTable extends StoreTable permits StoredRollup, LiveRollup {
    Definition definition();

    long rows();

    @Override
    default String source() {
        return Definition.SOURCE;
    }

    @Override
    default String schema() {
        return Definition.SOURCE;
    }

    @Override
    default OptionalLong rowEstimate() {
        return OptionalLong.of(rows());
    }

    /** The rollup as it is now, if a plan made for the definition can read it. */
    static Rollup loaded(Registry registry, Definition definition) {
        Rollup rollup = registry.current(definition);
        if (!rollup.contents().loaded()) {
            throw new MullionException(
                    ErrorCode.BUSY,
                    "rollup " + rollup.name() + " has not been loaded yet; if its load was cut short, REFRESH it");
        }
        if (!rollup.definition().equals(definition)) {
            throw new MullionException(
                    ErrorCode.BUSY, "the types of rollup " + rollup.name() + " have just changed; run the query again");
        }
        return rollup;
    }
}
