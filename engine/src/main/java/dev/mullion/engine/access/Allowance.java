package dev.mullion.engine.access;

import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one user may hold of a server at a time, where the config says.
 *
 * @param queries how many may run
 * @param bytes of the heap
 */
public record Allowance(Optional<Integer> queries, Optional<Long> bytes) {
    public static final Allowance USUAL = new Allowance(Optional.empty(), Optional.empty());

    /** This, with the other's figure for any that it lacks. */
    public Allowance or(Allowance other) {
        return new Allowance(queries.or(other::queries), bytes.or(other::bytes));
    }

    /** The greater of each figure. */
    public Allowance atLeast(Allowance other) {
        return new Allowance(
                Stream.concat(queries.stream(), other.queries.stream()).max(Comparator.naturalOrder()),
                Stream.concat(bytes.stream(), other.bytes.stream()).max(Comparator.naturalOrder()));
    }
}
