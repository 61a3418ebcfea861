package dev.mullion.engine.bind;

import dev.mullion.dialects.plan.Table;
import dev.mullion.engine.source.Catalog;
import dev.mullion.engine.source.Name;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlNode;

/** A table that stands for a query, which is bound in its place. */
public interface View extends Table {
    /** A column of the view, and the label that it had in the query when the view was made. */
    record Label(String inQuery, String name) {}

    /**
     * The query as one reader runs it.
     *
     * @param tables finds the table that a name in the query means
     * @param sealed whether the reader may learn nothing of it but its rows
     */
    record Body(SqlNode query, List<Label> labels, Function<List<Name>, Table> tables, boolean sealed) {}

    /** Readies the query for a statement that has this catalog. */
    Body open(Catalog catalog);
}
