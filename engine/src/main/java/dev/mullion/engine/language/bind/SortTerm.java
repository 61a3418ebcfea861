package dev.mullion.engine.language.bind;

import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.plan.SortKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** An expression to sort by. */
record SortTerm(RexNode value, boolean descending, boolean nullsFirst) {
    /** Reads an item of ORDER BY, whose expression the function binds. */
    static SortTerm read(SqlNode item, Function<SqlNode, RexNode> binder, Compatibility compatibility) {
        boolean nullsFirst = item.getKind() == SqlKind.NULLS_FIRST;
        SqlNode directed = nullsFirst || item.getKind() == SqlKind.NULLS_LAST ? ((SqlCall) item).operand(0) : item;
        boolean descending = directed.getKind() == SqlKind.DESCENDING;
        SqlNode value = descending ? ((SqlCall) directed).operand(0) : directed;
        return new SortTerm(
                BindErrors.placed(value, () -> Functions.ordered(binder.apply(value), "ORDER BY")),
                descending,
                nullsFirst || (compatibility == Compatibility.POSTGRESQL && item.getKind() == SqlKind.DESCENDING));
    }

    SortTerm reversed() {
        return new SortTerm(value, !descending, !nullsFirst);
    }

    /** The terms as keys over the columns that the function gives them. A column's second mention decides nothing. */
    static List<SortKey> keys(List<SortTerm> terms, Function<RexNode, Integer> column) {
        Map<Integer, SortKey> keys = new LinkedHashMap<>();
        for (SortTerm term : terms) {
            int index = column.apply(term.value());
            keys.putIfAbsent(index, new SortKey(index, term.descending(), term.nullsFirst()));
        }
        return List.copyOf(keys.values());
    }

    SortTerm with(RexNode other) {
        return new SortTerm(other, descending, nullsFirst);
    }
}
