package dev.mullion.plan;

import java.util.List;

/**
 * A table whose schema is found by reading it. A query may follow paths into its columns, name a field that it does
 * not have, and replace one that it has.
 */
public interface DocumentTable extends SourceTable {

    /** Whether no value but null has been seen at the end of these names. */
    boolean holdsOnlyNulls(List<String> path);

    /** Whether a nested value of the wrong type reads as NULL rather than failing the query. */
    boolean misfitAsNull();

    /** The table for a query that wants every field. A read of all its columns then fails, and learns, if it meets another. */
    default DocumentTable whole() {
        return this;
    }
}
