package dev.mullion.engine.run;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.plan.place.Remote;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/** Computes the part of a plan that no source took. */
interface Executor extends AutoCloseable {
    /**
     * Starts a plan whose leaves are {@link Remote}s and inline rows.
     *
     * @param spooled the fragments to read to their end, one at a time, before any other is opened
     */
    BatchStream run(RelNode plan, Set<Remote> spooled, Run run);

    @Override
    void close();
}
