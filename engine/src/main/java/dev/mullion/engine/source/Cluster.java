package dev.mullion.engine.source;

import dev.mullion.plan.SourceTable;
import dev.mullion.plan.StandIn;
import java.util.List;

/**
 * A second executor, which reads sources by itself. To placement and admission it is a source with no tables: the plans
 * that it is {@linkplain #offer offered} have {@link Input}s for leaves.
 */
public interface Cluster extends Source {
    /** No source can have this name. */
    String NAME = "the cluster";

    /** A part of a plan that a source has taken. */
    interface Input extends StandIn {
        Source source();
    }

    /** Under {@code executor = 'auto'}, the fewest rows that a part of a plan must read to be sent here. */
    long minRows();

    /** Whether it is configured to read the source. Does no I/O. */
    boolean reaches(Source source);

    /** Why it cannot read a source that it {@link #reaches}, or some parts of plans on it; none if it can. */
    List<String> lacks(Source source);

    @Override
    default String name() {
        return NAME;
    }

    @Override
    default Pushdown pushdown() {
        return Pushdown.AUTO;
    }

    @Override
    default String defaultSchema() {
        return "";
    }

    @Override
    default List<String> schemas() {
        return List.of();
    }

    @Override
    default List<String> tables(String schema) {
        return List.of();
    }

    @Override
    default SourceTable table(String schema, String name) {
        throw new IllegalArgumentException("the cluster has no tables");
    }
}
