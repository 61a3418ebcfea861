package dev.mullion.plan;

import java.util.List;
import java.util.Optional;

/**
 * A table whose schema is found by reading it. A query may follow paths into its columns, name a field that it does
 * not have, and replace one that it has.
 */
public interface DocumentTable extends SourceTable {

    /** Whether no value but null has been seen at the end of these names. */
    boolean holdsOnlyNulls(List<String> path);

    /** Whether a nested value of the wrong type reads as NULL rather than failing the query. */
    boolean misfitAsNull();

    /**
     * Looks through all documents for a field that the schema lacks; may block. A table whose schema came from all of
     * its documents has nothing to find.
     *
     * @param parents the names, as stored, of the objects around the field; arrays between them have no name
     * @param exactCase whether the name's case counts
     * @return the table with a schema that has the field, or nothing if no document has it
     */
    default Optional<DocumentTable> withField(List<String> parents, String name, boolean exactCase) {
        return Optional.empty();
    }

    /** The table for a query that wants every field. A read of all its columns then fails, and learns, if it meets another. */
    default DocumentTable whole() {
        return this;
    }
}
