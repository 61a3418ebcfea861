package dev.mullion.dialects.capability;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/**
 * How a Trino cluster reads a database. Its connector runs our SQL, but on a session that we did not set up, and with
 * its own mapping of types.
 */
public interface ClusterRelay {
    /**
     * Something that the connector's session must have.
     *
     * @param test a predicate in the database's SQL
     * @param concerns the operators whose answer depends on it
     * @param lack what is wrong if the test fails and how to mend it, to follow the catalog's name
     */
    record Need(String test, Predicate<RelNode> concerns, String lack) {}

    /** The names of the connectors that can reach the database. */
    Set<String> connectors();

    /** The dialect of that session. */
    Dialect dialect();

    /** The session's needs, given the name of the database that Mullion's own connections are in, if that is known. */
    List<Need> needs(Optional<String> database);

    /** A column, in the database's SQL, in a form that the connector carries without loss. */
    String send(String column, RelDataType type);

    /** What {@link #send} gave, in Trino's SQL, as a value that casts exactly to the type. */
    String receive(String column, RelDataType type);
}
