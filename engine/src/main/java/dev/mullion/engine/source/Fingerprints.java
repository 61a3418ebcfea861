package dev.mullion.engine.source;

import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.Optional;

/** A source that can hash its rows, so that a sum over a bucket tells whether anything in it changed. */
public interface Fingerprints extends Source {
    /**
     * The table with only two columns: one of its own, and a BIGINT hash of some others. Empty if it cannot hash.
     *
     * @param kept an index of {@link SourceTable#columns}, as each of the hashed is
     */
    Optional<SourceTable> hashed(SourceTable table, int kept, List<Integer> hashed);

    /** Whether it is sent a timestamp's bucket of a fixed width, and finds that faster than the start of a unit. */
    boolean binsFaster();
}
