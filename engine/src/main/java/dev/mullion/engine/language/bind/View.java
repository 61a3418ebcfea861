package dev.mullion.engine.language.bind;

import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlNode;

/** A table that stands for a query, which is bound in its place. */
public interface View extends SourceTable {
    /** A column of the view, and the label that it had in the query when the view was made. */
    record Label(String inQuery, String name) {}

    /**
     * The query as one reader runs it.
     *
     * @param tables finds the table that a name in the query means
     * @param sealed whether the reader may learn nothing of it but its rows
     */
    record Body(
            SqlNode query,
            List<Label> labels,
            Function<List<Name>, SourceTable> tables,
            boolean sealed,
            Compatibility compatibility) {}

    /** Readies the query for a statement that has this catalog. */
    Body open(Catalog catalog);
}
