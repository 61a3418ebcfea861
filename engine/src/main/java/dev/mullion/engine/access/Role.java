package dev.mullion.engine.access;

import java.util.List;

/**
 * What may be read, within which limits, and where tables may be made.
 *
 * @param name empty for the grants that a user has of their own
 */
public record Role(String name, List<Grant> grants, List<Policy> policies, List<Grant> writes) {
    public Role {
        grants = List.copyOf(grants);
        policies = List.copyOf(policies);
        writes = List.copyOf(writes);
    }
}
