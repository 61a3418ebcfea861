package dev.mullion.engine.run;

import dev.mullion.engine.source.ParallelReads;
import dev.mullion.engine.source.Source;

/** Connections that a running query may use beyond those it was admitted with. It never waits for them. */
interface SpareConnections {
    /** Borrows at most so many, perhaps none. */
    int borrow(Source source, int wanted, ParallelReads when);

    void giveBack(Source source, int count);
}
