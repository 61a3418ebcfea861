package dev.mullion.engine.run;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;

/** The executor, as the operators here use it. */
public interface Host {
    /** Starts a plan that holds none of our operators. */
    BatchStream run(RelNode plan, QueryScope scope);

    /** A leaf through which the executor reads the rows that we compute for a part of a plan. */
    RelNode leaf(RelNode part, Function<QueryScope, BatchStream> rows);
}
