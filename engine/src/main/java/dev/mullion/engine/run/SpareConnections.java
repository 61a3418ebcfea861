package dev.mullion.engine.run;

import dev.mullion.engine.source.ParallelReads;
import dev.mullion.engine.source.SourceConvention;

/** Connections that a running query may use beyond those it was admitted with. It never waits for them. */
interface SpareConnections {
    /** Borrows at most so many, perhaps none. */
    int borrow(SourceConvention source, int wanted, ParallelReads when);

    void giveBack(SourceConvention source, int count);
}
